package goschema

import (
	"cmp"
	"fmt"
	"reflect"
)

// An Error says why a type has no schema.
type Error struct {
	Place string // of the field or the type, as file:line; empty without source code
	Path  string // from the root type, as in Order.Lines[].Price
	Err   error
}

func (e *Error) Error() string {
	if e.Place == "" {
		return fmt.Sprintf("%s: %v", e.Path, e.Err)
	}
	return fmt.Sprintf("%s: %s: %v", e.Place, e.Path, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }

// A path leads from the root type to a value.
type path struct {
	text  string
	place string // the last one on the way
}

func rootPath(t *Type) path {
	if t = t.direct(); t.Kind == reflect.Struct {
		return path{cmp.Or(t.Name, "struct"), t.Place}
	}
	return path{cmp.Or(t.Name, t.Text), t.Place}
}

func (p path) field(name, place string) path {
	return path{p.text + "." + name, cmp.Or(place, p.place)}
}

func (p path) variant(t *Type) path {
	return path{p.text + ".(" + cmp.Or(t.Name, "struct") + ")", p.place}
}

func (p path) item() path { return path{p.text + "[]", p.place} }

func (p path) key() path { return path{p.text + "[key]", p.place} }

func (p path) errorf(format string, args ...any) error {
	return &Error{p.place, p.text, fmt.Errorf(format, args...)}
}
