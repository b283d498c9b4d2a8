package goschema

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// ErrSignature is the error of a method JSONSchema that cannot be called.
var ErrSignature = errors.New("it must take nothing and return the schema, or that and an error")

// Supply gives t its method JSONSchema, once its readers are known. A method that
// is inherited from an embedded field describes that field alone, unless the
// reading is handed over as well.
func (t *Type) Supply(method func() ([]byte, error), isInherited bool) {
	if t.hasReader() || !isInherited {
		t.Schema = method
	}
}

// A Given is a schema that an option gives to a type.
type Given struct {
	Type   reflect.Type
	Schema string
}

// Give gives t a schema, in place of its method JSONSchema and its constants.
func (t *Type) Give(schema string) error {
	if t.isGiven {
		return errors.New("it is given twice")
	}
	t.Schema, t.isGiven, t.Enum = func() ([]byte, error) { return []byte(schema), nil }, true, nil
	_, err := supplied(t)
	return err
}

// supplied returns the schema that a type's method or an option gives.
func supplied(t *Type) (own object, err error) {
	defer func() {
		if err != nil && !t.isGiven {
			err = fmt.Errorf("the method JSONSchema of %s: %w", t.Text, err)
		}
	}()
	source, err := t.Schema()
	if err != nil {
		return nil, err
	}
	v, err := jsonvalue.Parse(string(source))
	switch {
	case err != nil:
		return nil, err
	case v.IsTrue():
		return nil, nil
	case v.Kind != jsonvalue.Object:
		return nil, fmt.Errorf("found %s, expected an object", encode(*v))
	}
	own = v.Items
	if format, _ := own.get("format"); format.Text == "date" && t.is("time", "Time") {
		own = own.without("format").narrow("pattern", text(midnightPattern))
	}
	return own, nil
}

// checkGiven refuses an option's schema that allows nothing of what the type reads. Within a
// larger one, that would only make an optional key vanish.
func checkGiven(t *Type, base, own object) error {
	if typesByKind(t).intersect(own.types()) == nil {
		return fmt.Errorf("the schema that is given has the type %v, but %w", own.types(), readsOnly(t))
	}
	// Other faults are found in the whole schema, which may also load documents.
	_, err := schema.Compile(encode(combine(base.topLevel(), own, "given").value()), schema.Options{GoSpelling: true})
	if errors.Is(err, schema.ErrEmpty) {
		return fmt.Errorf("with what %s reads, %w the schema that is given", t.Text, schema.ErrEmpty)
	}
	return nil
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

// AnyOf returns a schema for what any of some valid ones allows. Each keeps its references.
func AnyOf(sources []string) string {
	var branches []value
	for i, source := range sources {
		document, _ := jsonvalue.Parse(source) // it has compiled
		if isDocument(*document) && !object(document.Items).has("$id") {
			*document = object(document.Items).withFirst("$id", text(fmt.Sprint("choice", i+1))).value()
		}
		branches = append(branches, *document)
	}
	return encode(object{}.with("anyOf", array(branches...)).value())
}

func isDocument(v value) bool {
	return object(v.Items).has("$schema", "$id", "$defs", "$ref", "$anchor", "$dynamicRef", "$dynamicAnchor") ||
		slices.ContainsFunc(v.Items, isDocument)
}

// leansOnNeighbours reports whether a keyword might change its meaning, or that of
// another, when it is moved into another schema.
func leansOnNeighbours(v value) bool {
	k, known := keywords[v.Key]
	isAlone := known && k.about >= annotation && !k.isInternal
	return !isAlone && v.Key != "const" && v.Key != "examples"
}
