package goschema

import (
	"bytes"
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
)

// Reflect describes a type. What encoding/json cannot read is no error yet,
// because it may lie in a field that is skipped.
func Reflect(t reflect.Type) *Type { return newMirror().describe(t) }

// A mirror holds the types that are described so far.
type mirror struct {
	types   map[reflect.Type]*Type
	answers map[reflect.Type]answer // of the methods JSONSchema that were called
}

func newMirror() mirror { return mirror{map[reflect.Type]*Type{}, map[reflect.Type]answer{}} }

// An answer is the result of a method JSONSchema.
type answer struct {
	source []byte
	err    error
}

// schema calls a type's method only once, so that one schema rests on one answer
// even if the method's answers change.
func (m mirror) schema(t reflect.Type) ([]byte, error) {
	a, ok := m.answers[t]
	if !ok {
		source, err := callSchema(t)
		a = answer{bytes.Clone(source), err} // the method may write to its slice again
		m.answers[t] = a
	}
	return a.source, a.err
}

func (m mirror) describe(rt reflect.Type) *Type {
	if t, ok := m.types[rt]; ok {
		return t
	}
	t := &Type{
		Kind:      rt.Kind(),
		Text:      rt.String(),
		ReadsJSON: reflect.PointerTo(rt).Implements(reflect.TypeFor[json.Unmarshaler]()),
		ReadsText: reflect.PointerTo(rt).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()),
	}
	m.types[rt] = t
	if rt.PkgPath() != "" {
		t.Package, t.Name = rt.PkgPath(), rt.Name()
	}
	if hasSchema(rt) {
		t.Supply(func() ([]byte, error) { return m.schema(rt) }, m.inheritsSchema(rt))
	}
	for method := range reflect.PointerTo(rt).Methods() {
		f := method.Type
		t.NoteMethod(method.Name, f.NumIn()-1, f.NumOut() > 0 && f.Out(0).Kind() == reflect.Slice)
	}
	switch t.Kind {
	case reflect.Pointer, reflect.Slice:
		t.Elem = m.describe(rt.Elem())
	case reflect.Array:
		t.Elem, t.Len = m.describe(rt.Elem()), rt.Len()
	case reflect.Map:
		t.Elem, t.Key = m.describe(rt.Elem()), m.describe(rt.Key())
	case reflect.Interface:
		t.HasMethods = rt.NumMethod() > 0
	case reflect.Struct:
		for f := range rt.Fields() {
			field := Field{Name: f.Name, Tag: f.Tag, Embedded: f.Anonymous, Exported: f.IsExported()}
			if field.Exported || field.Embedded {
				field.Type = m.describe(f.Type)
			}
			t.Fields = append(t.Fields, field)
		}
	}
	return t
}

func hasSchema(t reflect.Type) bool {
	_, ok := reflect.PointerTo(t).MethodByName("JSONSchema")
	return ok
}

// inheritsSchema reports whether the method of t is that of an embedded field.
// Reflection does not say who declared a method, so the results are compared.
// Through an embedded pointer, which is nil, an inherited method has none.
func (m mirror) inheritsSchema(t reflect.Type) bool {
	if t.Kind() != reflect.Struct {
		return false
	}
	for f := range t.Fields() {
		inner := f.Type
		if inner.Kind() == reflect.Pointer {
			inner = inner.Elem()
		}
		if f.Anonymous && hasSchema(inner) {
			ours, err := m.schema(t)
			theirs, _ := m.schema(inner)
			if err != nil || bytes.Equal(ours, theirs) {
				return true
			}
		}
	}
	return false
}

// callSchema calls JSONSchema on the zero value. A result that is not text is
// marshalled, which admits the methods that people write for other libraries.
func callSchema(t reflect.Type) (source []byte, err error) {
	defer func() {
		if r := recover(); r != nil {
			source, err = nil, fmt.Errorf("it panics on the zero value: %v", r)
		}
	}()
	method := reflect.New(t).MethodByName("JSONSchema")
	f := method.Type()
	mayFail := f.NumOut() == 2 && f.Out(1) == reflect.TypeFor[error]()
	if f.NumIn() != 0 || f.NumOut() != 1 && !mayFail {
		return nil, ErrSignature
	}
	results := method.Call(nil)
	if mayFail && !results[1].IsNil() {
		return nil, results[1].Interface().(error)
	}
	switch result := results[0].Interface().(type) {
	case string:
		return []byte(result), nil
	case []byte:
		return result, nil
	default:
		return json.Marshal(result)
	}
}
