package grammarfile

import (
	"fmt"
	"net/url"

	"github.com/flangeway/flangeway/cmd/flangeway/internal/files"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
	"github.com/flangeway/flangeway/internal/schema/repair"
)

// A document is one file of a schema. Its text is JSON, on the lines of the file as it was saved.
type document struct {
	files.File
	uri  string
	root *jsonvalue.Value
}

// readDocument takes a file of JSON or YAML.
func readDocument(uri string, f files.File) (document, error) {
	root, err := jsonvalue.Parse(f.Text)
	if err != nil && isYAML(f) {
		if f.Text, err = yamlAsJSON(f); err != nil {
			return document{}, err
		}
		root, err = jsonvalue.Parse(f.Text)
	}
	return document{f, uri, root}, files.Locate(f.Name, 1, err)
}

// fault places an error at a JSON Pointer into the document.
func (d document) fault(pointer string, err error) error {
	if pointer != "" {
		err = fmt.Errorf("%s: %w", pointer, err)
	}
	line, _ := jsonvalue.Position(d.Text, int(d.root.Follow(pointer).Offset))
	return files.At(d.Name, line).Wrap(err)
}

// id returns the URI that the schema gives itself, or nil.
func (d document) id() *url.URL {
	root, err := jsonvalue.Parse(repair.Text(d.Text)) // for the schema may be in a wrapper
	if err != nil {
		return nil
	}
	for _, keyword := range []string{"$id", "id"} {
		if v := root.Get(keyword); v != nil {
			id, _ := url.Parse(v.Text)
			return id
		}
	}
	return nil
}
