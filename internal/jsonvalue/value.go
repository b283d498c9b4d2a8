// Package jsonvalue parses JSON into a tree that keeps what encoding/json
// drops: the order of keys, the digits of numbers, and each value's place.
package jsonvalue

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// A Kind is one of JSON's six types.
type Kind uint8

// The kinds of value.
const (
	Null Kind = iota
	Bool
	Number
	String
	Array
	Object
)

// String returns the kind's name in JSON Schema.
func (k Kind) String() string {
	return [...]string{"null", "boolean", "number", "string", "array", "object"}[k]
}

// A Value is a parsed JSON value.
type Value struct {
	Key    string  // the name of the member, if the value is in an object
	Text   string  // a string's content; the spelling of any other scalar
	Items  []Value // an array's items or an object's members, in order
	Offset int32   // where the value starts in the source
	Kind   Kind
	Lossy  bool // Key or Text has U+FFFD in the place of half a surrogate pair
}

// Get returns an object's member, or nil.
func (v *Value) Get(key string) *Value {
	if v.Kind == Object {
		for i := range v.Items {
			if v.Items[i].Key == key {
				return &v.Items[i]
			}
		}
	}
	return nil
}

// IsTrue reports whether v is the literal true.
func (v *Value) IsTrue() bool { return v.Kind == Bool && v.Text == "true" }

// A SyntaxError says where and why a text is not JSON.
type SyntaxError struct {
	Line, Column int
	Reason       string
	Repeated     []string // the keys and indexes that lead to a repeated key, if that is the fault

	limit error
}

// Unwrap returns the limit that was passed, if any.
func (e *SyntaxError) Unwrap() error { return e.limit }

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Reason)
}

// A ValueError is a fault in well-formed JSON, on the line where a value starts.
type ValueError struct {
	Line int
	Err  error
}

// ErrorAt places err at v, which was parsed from source.
func (v *Value) ErrorAt(source string, err error) *ValueError {
	line, _ := Position(source, int(v.Offset))
	return &ValueError{line, err}
}

func (e *ValueError) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }

// Unwrap returns e.Err.
func (e *ValueError) Unwrap() error { return e.Err }

// Position turns a byte offset into a line and a column in characters, both
// counted from 1.
func Position(source string, offset int) (line, column int) {
	before := source[:offset]
	start := strings.LastIndexByte(before, '\n') + 1
	return strings.Count(before, "\n") + 1, utf8.RuneCountInString(before[start:]) + 1
}

var pointerEscaper = strings.NewReplacer("~", "~0", "/", "~1")

// PointerToken escapes a key for use in a JSON Pointer.
func PointerToken(key string) string { return pointerEscaper.Replace(key) }
