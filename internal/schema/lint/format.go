package lint

import (
	"errors"
	"fmt"
	"iter"
	"slices"
)

// harmlessFormats are those of OpenAPI, Gemini and schemars that say how a value is stored or shown, and not what it is.
var harmlessFormats = []string{"int32", "int64", "uint", "uint32", "uint64", "float", "double", "password", "binary", "enum"}

var formatSynonyms = map[string]string{"url": "uri", "guid": "uuid", "ipaddress": "ipv4", "timestamp": "date-time"}

var errUnknownFormat = errors.New("unknown format, so it is only an annotation")

// Format returns the warning for a format that is not among the known ones, or nil if it is harmless.
func Format(name string, known iter.Seq[string]) error {
	if slices.Contains(harmlessFormats, name) {
		return nil
	}
	word := fold(name)
	meant := formatSynonyms[word]
	for format := range known {
		if fold(format) == word {
			meant = format
		}
	}
	if meant == "" {
		return errUnknownFormat
	}
	return fmt.Errorf("%w; did you mean %q?", errUnknownFormat, meant)
}
