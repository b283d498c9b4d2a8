package goschema

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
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
	text    string
	place   string // the last one on the way
	pointer string // of the value's schema
}

func rootPath(t *Type) path {
	if t = t.direct(); t.Kind == reflect.Struct {
		return path{text: cmp.Or(t.Name, "struct"), place: t.Place}
	}
	return path{text: cmp.Or(t.Name, t.Text), place: t.Place}
}

func (p path) field(name, place string) path {
	return path{p.text + "." + name, cmp.Or(place, p.place), p.pointer}
}

func (p path) member(m member) path {
	return p.field(strings.Join(m.names, "."), m.Place).under("properties", m.key)
}

// under returns the path of the same value, whose schema lies under some keys.
func (p path) under(keys ...string) path {
	for _, key := range keys {
		p.pointer += "/" + jsonvalue.PointerToken(key)
	}
	return p
}

func (p path) variant(t *Type) path {
	return path{p.text + ".(" + cmp.Or(t.Name, "struct") + ")", p.place, p.pointer}
}

func (p path) item() path { return path{p.text + "[]", p.place, p.pointer} }

func (p path) key() path { return path{p.text + "[key]", p.place, p.pointer} }

func (p path) errorf(format string, args ...any) error {
	return &Error{p.place, p.text, fmt.Errorf(format, args...)}
}
