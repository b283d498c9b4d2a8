package goschema

import (
	"fmt"
	"slices"

	"github.com/flangeway/flangeway/internal/schema"
)

// A doubt is a warning that has no place yet.
type doubt struct {
	tag string // the key of the tag that it is about, if any
	err error
}

func unenforced(o origin, reason error) doubt {
	return doubt{o.tag, fmt.Errorf("%s is not enforced: %w", o.rule, reason)}
}

func (w *writer) warn(at path, doubts ...doubt) {
	for _, d := range doubts {
		w.warnings = append(w.warnings, &schema.Error{Pointer: at.pointer, Keyword: d.tag, Err: at.errorf("%w", d.err)})
	}
}

// Hooks has the methods by which a type shapes its schema for invopop/jsonschema, swaggest or
// huma, each with the number of its parameters. They are never called: most take those libraries'
// own types, and from source code none could be run.
var Hooks = map[string]int{
	"JSONSchemaExtend": 1, "JSONSchemaAlias": 0, "JSONSchemaProperty": 1,
	"PrepareJSONSchema": 1, "JSONSchemaBytes": 0, "Enum": 0, "NamedEnum": 0,
	"JSONSchemaAllOf": 0, "JSONSchemaAnyOf": 0, "JSONSchemaOneOf": 0, "JSONSchemaNot": 0, "JSONSchemaIf": 0,
	"Schema": 1, "TransformSchema": 2,
}

// NoteMethod tells t of one of its methods, which may be one of the [Hooks].
func (t *Type) NoteMethod(name string, parameters int, returnsSlice bool) {
	// Protocol buffers give each enum a method Enum, which returns a pointer.
	if n, ok := Hooks[name]; ok && n == parameters && (name != "Enum" || returnsSlice) {
		t.hooks = append(t.hooks, name)
		slices.Sort(t.hooks)
	}
}

// doubtType warns of a type whose schema is probably not what its author has in mind.
func (w *writer) doubtType(t *Type, at path) {
	if t.Schema != nil || t.allowed != nil || w.doubted[t] {
		return
	}
	w.doubted[t] = true
	warn := func(format string, args ...any) { w.warn(at, doubt{err: fmt.Errorf(format, args...)}) }
	for _, name := range t.hooks {
		warn("the method %s of %s is not called, so what it adds is not enforced; give the type a method JSONSchema, or use the option TypeSchema", name, t.Text)
	}
	hasField := func(name string) bool {
		return slices.ContainsFunc(t.Fields, func(f Field) bool { return f.Name == name })
	}
	isHidden := func(f Field) bool { return !f.Exported && !f.Embedded && !f.isSkipped() && f.Name != "_" }
	switch {
	case t.hasReader() || len(members(t)) > 0:
	case hasField("wall") && hasField("ext") && hasField("loc"):
		warn("%s has none of the methods of time.Time, so it can only be {}; use time.Time, with format=date for a day", t.Text)
	case slices.ContainsFunc(t.Fields, isHidden):
		warn("%s has no exported field, so it can only be {}; export its fields, or give it a method UnmarshalText and a schema", t.Text)
	}
}
