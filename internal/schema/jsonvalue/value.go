// Package jsonvalue parses JSON into a tree that keeps what encoding/json
// drops: the order of keys, the digits of numbers, and each value's place.
package jsonvalue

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
