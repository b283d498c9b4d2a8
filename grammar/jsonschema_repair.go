package grammar

import (
	"errors"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
	"github.com/flangeway/flangeway/internal/schema/repair"
)

// Every document of every schema passes through this file on its way to the compiler.

// readDocument parses and repairs a text that the budget has read. It also returns the text
// of the result, which is what a server is sent and a model is shown.
func readDocument(uri, fragment, text string, budget *machine.Budget) (_ schema.Document, repaired string, err error) {
	d, err := schema.Parse(text, budget)
	if err != nil {
		return d, "", err
	}
	root, changed, err := repair.Schema(d.Root, fragment, budget)
	if err == nil && !changed {
		return d, text, nil
	}
	// The repair has changed the tree, and places are those of the text. It has been parsed once, so this cannot fail.
	d.Root = root
	d.Written, _ = jsonvalue.Parse(text)
	if e, ok := errors.AsType[*repair.Error](err); ok {
		return d, "", &schema.Error{Document: uri, Pointer: d.Written.PointerTo(e.At.Offset), Keyword: e.At.Key, Err: e.Err}
	}
	return d, jsonvalue.Write(root), nil
}

// loadDocuments makes a user's loader into the compiler's, and notes what it loads in origin.
func loadDocuments(load func(string) ([]byte, error), budget *machine.Budget, origin *machine.Source) schema.Loader {
	loaded := map[string]schema.Document{} // since reading may start twice
	return func(uri, fragment string) (schema.Document, error) {
		if d, ok := loaded[uri]; ok {
			return d, nil
		}
		data, err := load(uri)
		if tooLarge := budget.Read(len(data)); err == nil {
			err = tooLarge
		}
		if err != nil {
			return schema.Document{}, err
		}
		d, text, err := readDocument(uri, fragment, string(data), budget)
		if err == nil {
			loaded[uri] = d
			origin.Loaded = append(origin.Loaded, machine.Document{URI: uri, Text: text})
		}
		return d, err
	}
}
