package goschema

import (
	"errors"
	"fmt"
	"slices"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// ErrSignature is the error of a method JSONSchema that cannot be called.
var ErrSignature = errors.New("it must take nothing and return only the schema")

// Supply gives t its method JSONSchema, once its readers are known. A method that
// is inherited from an embedded field describes that field alone, unless the
// reading is handed over as well.
func (t *Type) Supply(method func() ([]byte, error), isInherited bool) {
	if t.hasReader() || !isInherited {
		t.Schema = method
	}
}

// supplied returns the schema that a type's method gives.
func supplied(t *Type) (object, error) {
	source, err := t.Schema()
	if err != nil {
		return nil, fmt.Errorf("the method JSONSchema of %s: %w", t.Text, err)
	}
	v, err := jsonvalue.Parse(string(source))
	switch {
	case err != nil:
		return nil, fmt.Errorf("the method JSONSchema of %s: %w", t.Text, err)
	case v.Kind == jsonvalue.Object:
		return v.Items, nil
	case v.IsTrue():
		return nil, nil
	}
	return nil, fmt.Errorf("the method JSONSchema of %s: found %s, expected an object", t.Text, encode(*v))
}

// combine returns a schema for what both base, which is all that encoding/json
// would read, and a supplied schema allow. If the supplied one is a document of
// its own, id keeps its references pointing into itself.
func combine(base, own object, id string) object {
	switch {
	case isDocument(own.value()):
		if !own.has("$id") {
			own = slices.Concat(object{}.with("$id", text(id)), own)
		}
	case len(base) == 0:
		return own
	case !slices.ContainsFunc(own, leansOnNeighbours):
		for _, v := range own {
			base = base.narrow(v.Key, v)
		}
		return base
	}
	return base.and(own.value())
}

func isDocument(v value) bool {
	return object(v.Items).has("$schema", "$id", "$defs", "$ref", "$anchor", "$dynamicRef", "$dynamicAnchor") ||
		slices.ContainsFunc(v.Items, isDocument)
}

// leansOnNeighbours reports whether a keyword might change its meaning, or that of
// another, when it is moved into another schema.
func leansOnNeighbours(v value) bool {
	k, known := keywords[v.Key]
	return k.about == presence || !known && v.Key != "type" && v.Key != "const" && v.Key != "examples"
}
