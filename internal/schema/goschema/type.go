// Package goschema writes the JSON Schema of a Go type: the values that
// encoding/json reads into it, narrowed by its struct tags.
//
// The work has two halves. [Reflect] copies a type into a [Type], which holds
// only what the declarations say. [Write] applies every rule to that, so package
// gosource, which builds a Type from source code, gets the same schema.
//
// The tags of all libraries are first turned into settings, in tag.go.
//
// A [Codec] adds what is known only at run time, the values of an [Enum] and the
// variants of a [Union], and carries Go values to and from the JSON of its schema.
package goschema

import (
	"go/constant"
	"reflect"
)

// A Type describes a Go type. One Go type is one *Type, so a recursive type is a
// cycle of pointers.
type Type struct {
	Kind    reflect.Kind
	Package string // the import path; empty unless a declaration gave the type a name
	Name    string // with type arguments; empty if Package is
	Text    string // the type as a message spells it

	Elem       *Type   // of a pointer, slice, array or map
	Key        *Type   // of a map
	Len        int     // of an array
	Fields     []Field // of a struct
	HasMethods bool    // whether an interface asks for any

	ReadsJSON bool // a pointer to it has UnmarshalJSON
	ReadsText bool // a pointer to it has UnmarshalText

	// Schema returns the schema that the type supplies. It is nil if there is none.
	Schema func() ([]byte, error)

	isGiven bool     // the schema comes from an option, and not from a method
	hooks   []string // see [Type.NoteMethod]

	// Only a Codec tells these.
	allowed []value // the values of an Enum, which a tag can narrow but not replace
	union   *union

	// Only source code tells the rest.
	Place string           // of the declaration, as file:line
	Doc   string           // its comment
	Enum  []constant.Value // all the values of a string or an integer type that isPlain
	Err   error            // why the type is not known, which matters only if a schema needs it
}

// A Field is a struct's field as it was declared.
type Field struct {
	Name     string
	Type     *Type // may be nil if the field is neither exported nor embedded
	Tag      reflect.StructTag
	Embedded bool
	Exported bool

	Place, Doc string // as in a Type
}

func (f Field) isSkipped() bool { return f.Tag.Get("json") == "-" || f.Tag.Get(schemaTag) == "-" }

func (f Field) embedsStruct() bool { return f.Embedded && f.Type.direct().Kind == reflect.Struct }

// hasReader reports whether encoding/json leaves the reading to the type itself.
func (t *Type) hasReader() bool { return t.ReadsJSON || t.ReadsText }

// isPlain reports whether the type's kind says all about its values.
func (t *Type) isPlain() bool { return !t.hasReader() && t.Schema == nil }

// isOpaque reports whether only a field's tag can say what the type reads.
func (t *Type) isOpaque() bool {
	_, isKnown := known(t)
	return t.hasReader() && t.Schema == nil && t.allowed == nil && !isKnown
}

// isUnknown reports whether not even the type's kind is known.
func (t *Type) isUnknown() bool { return t.Kind == reflect.Invalid && t.Err != nil }

// isBytes reports whether the type is written in base64, which could not hold the
// bytes to a list of values.
func (t *Type) isBytes() bool {
	return t.Kind == reflect.Slice && t.Elem.Kind == reflect.Uint8 && t.Elem.isPlain() && t.Elem.allowed == nil
}

// isContainer reports whether the type is read as an array or object of t.Elem.
func (t *Type) isContainer() bool {
	return !t.hasReader() && !t.isBytes() && (t.Kind == reflect.Slice || t.Kind == reflect.Array || t.Kind == reflect.Map)
}

// direct returns the type behind one unnamed pointer, or t itself.
func (t *Type) direct() *Type {
	if t.Kind == reflect.Pointer && t.Name == "" {
		return t.Elem
	}
	return t
}

// behindPointers is [pointee] for a caller who leaves faults to be reported later. The
// type of an unexported field, which is nil, gives one of which nothing is known.
func behindPointers(t *Type) *Type {
	if t != nil {
		if target, err := pointee(t, path{}); err == nil {
			return target
		}
	}
	return &Type{Text: "the field"}
}

// innermost returns the type that a setting reaches if it fits no container on the way.
func innermost(t *Type) *Type {
	for t.isContainer() && !isShareable(t) {
		t = behindPointers(t.Elem)
	}
	return t
}
