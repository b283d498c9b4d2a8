package files

import (
	"encoding/json"
	"strings"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// Spelling returns a value as it is written in the source that it was parsed from.
func Spelling(source string, v *jsonvalue.Value) string {
	// The tree does not say where a value ends. It has been parsed once, so this cannot fail.
	var raw json.RawMessage
	_ = json.NewDecoder(strings.NewReader(source[v.Offset:])).Decode(&raw)
	return string(raw)
}
