package grammarfile

import (
	"errors"
	"fmt"
	"net/url"

	"github.com/flangeway/flangeway/cmd/flangeway/internal/files"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
	"github.com/flangeway/flangeway/internal/schema/unwrap"
)

// A document is one file of a schema.
type document struct {
	files.File
	uri     string
	pointer string // where the schema is in the file; empty unless it is wrapped
	root    *jsonvalue.Value
	schema  string // the text of root
}

// unwrap narrows the document to its schema, if it is a response format or a tool.
func (d *document) unwrap() error {
	pointer, err := unwrap.Schema(d.root)
	if e, ok := errors.AsType[*unwrap.Error](err); ok {
		return d.fault(e.Pointer, e)
	}
	if pointer != "" {
		d.pointer, d.root = pointer, d.root.Follow(pointer)
		d.schema = files.Spelling(d.Text, d.root)
	}
	return nil
}

// fault places an error at a JSON Pointer into the document's schema.
func (d document) fault(pointer string, err error) error {
	if d.pointer+pointer != "" {
		err = fmt.Errorf("%s: %w", d.pointer+pointer, err)
	}
	line, _ := jsonvalue.Position(d.Text, int(d.root.Follow(pointer).Offset))
	return files.At(d.Name, line).Wrap(err)
}

// id returns the URI that the schema gives itself, or nil.
func (d document) id() *url.URL {
	for _, keyword := range []string{"$id", "id"} {
		if v := d.root.Get(keyword); v != nil {
			id, _ := url.Parse(v.Text)
			return id
		}
	}
	return nil
}
