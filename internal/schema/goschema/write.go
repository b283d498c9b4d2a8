package goschema

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// Write returns the schema of a type, in draft 2020-12 and without whitespace.
// An error is an [*Error], with the path of the field that is at fault.
//
// A schema speaks of values, so it cannot rule out the spellings that
// encoding/json refuses, such as 41.0 for an int. That is left to the grammar.
func Write(t *Type) (string, error) { return newWriter(t).write() }

func newWriter(t *Type) *writer {
	w := &writer{
		root:    t,
		namer:   namer{map[*Type]string{}, map[string]bool{}},
		uses:    map[*Type]int{},
		defined: map[*Type]bool{},
	}
	w.count(t)
	return w
}

func (w *writer) write() (string, error) {
	s, err := w.body(w.root, nil, rootPath(w.root))
	if err != nil {
		return "", err
	}
	if len(w.definitions) > 0 {
		s = s.with("$defs", w.definitions.value())
	}
	return encode(s.value()), nil
}

type writer struct {
	root *Type
	namer
	uses        map[*Type]int // how often the schema mentions a type that isShareable
	defined     map[*Type]bool
	definitions object
}

// isShareable reports whether a type is written once and referred to, if it is used
// twice. Other types are short, and in place a field's tag can reach their items.
func isShareable(t *Type) bool {
	if t.isEnum() || t.union != nil {
		return true
	}
	if _, ok := standard(t); ok {
		return false
	}
	return t.Kind == reflect.Struct || t.Schema != nil || t.Name != "" && holdsItself(t)
}

// holdsItself reports whether t is recursive with no struct on the way.
func holdsItself(t *Type) bool {
	var seen []*Type
	for e := t.Elem; e != nil && !slices.Contains(seen, e); e = e.Elem {
		seen = append(seen, e)
	}
	return slices.Contains(seen, t)
}

// count visits the types in the way that writing them will.
func (w *writer) count(t *Type) {
	if isShareable(t) {
		if w.uses[t]++; w.uses[t] > 1 {
			return
		}
	}
	w.countParts(t)
}

func (w *writer) countParts(t *Type) {
	if t.hasReader() {
		return
	}
	if t.union != nil {
		// A variant is written in place, since its other uses have no discriminator in front.
		for _, v := range t.union.variants {
			w.countParts(v.record)
		}
	}
	for _, m := range members(t) {
		w.count(m.Type)
	}
	for _, inner := range []*Type{t.Key, t.Elem} {
		if inner != nil {
			w.count(inner)
		}
	}
}

// value returns the schema for one use of a type. A setting that does not fit a
// container passes on to its items.
func (w *writer) value(t *Type, settings []setting, at path) (s object, err error) {
	if t.Kind == reflect.Pointer || t.Err != nil {
		return w.body(t, settings, at)
	}
	t = t.under(settings)
	jsonType := typeOf(t)
	own, inner := partition(settings, subjects[jsonType]...)
	if t.isBytes() && t.isPlain() {
		own, inner = nil, settings // they would speak of the base64, not of the bytes
	}
	if len(inner) > 0 && (!t.isContainer() || isShareable(t)) {
		return nil, at.errorf("%s does not apply to %s", inner[0].word, t.Text)
	}
	if w.uses[t] > 1 {
		s, err = w.reference(t, at)
	} else {
		s, err = w.body(t, inner, at)
	}
	if err != nil {
		return nil, err
	}
	// A reference hides what the settings might contradict.
	if definition, ok := w.definitions.get(w.names[t]); ok {
		if _, err := constrain(definition.Items, jsonType, own); err != nil {
			return nil, at.errorf("%w", err)
		}
	}
	if s, err = constrain(s, jsonType, own); err != nil {
		return nil, at.errorf("%w", err)
	}
	return s, nil
}

func (w *writer) reference(t *Type, at path) (object, error) {
	if t == w.root {
		return object{}.with("$ref", text("#")), nil
	}
	name := w.name(t)
	if !w.defined[t] {
		w.defined[t] = true
		s, err := w.body(t, nil, at)
		if err != nil {
			return nil, err
		}
		w.definitions = w.definitions.with(name, s.value())
	}
	return object{}.with("$ref", text("#/$defs/"+name)), nil
}

// body spells a type out. The settings are for what it holds or points to.
func (w *writer) body(t *Type, settings []setting, at path) (object, error) {
	s, err := w.declared(t, settings, at)
	if err != nil || t.allowed == nil {
		return s, err
	}
	return s.narrow("enum", array(t.allowed...)), nil
}

// declared is [writer.body] as far as the type's kind and methods go.
func (w *writer) declared(t *Type, settings []setting, at path) (object, error) {
	if s, ok := standard(t); ok {
		return s, nil
	}
	var base object
	var err error
	switch {
	case t.Err != nil:
		err = at.errorf("%w", t.Err)
	case !t.hasReader():
		base, err = w.byKind(t, settings, at)
	case t.Schema == nil && t.allowed == nil:
		err = at.errorf("%s has its own %s, so it needs a method JSONSchema to say what that reads", t.Text, readerName(t))
	case t.Name == "":
		err = at.errorf("%s needs a name, because encoding/json does not always use the methods of a type without one", t.Text)
	case !t.ReadsJSON:
		base = ofType("string")
	}
	if err != nil {
		return nil, err
	}
	if t.Schema == nil {
		return base.described(t.Doc), nil
	}
	own, err := supplied(t)
	if err != nil {
		return nil, at.errorf("%w", err)
	}
	s := combine(base, own, w.name(t))
	if own.has("description") {
		return s, nil
	}
	return s.described(t.Doc), nil
}

func readerName(t *Type) string {
	if t.ReadsJSON {
		return "UnmarshalJSON"
	}
	return "UnmarshalText"
}

func (w *writer) byKind(t *Type, settings []setting, at path) (object, error) {
	switch {
	case isScalar(t.Kind):
		return t.scalar(), nil
	case t.isBytes():
		return matching(base64Pattern).with("contentEncoding", text("base64")), nil
	case t.Kind == reflect.Slice, t.Kind == reflect.Array:
		return w.list(t, settings, at)
	case t.Kind == reflect.Map:
		return w.table(t, settings, at)
	case t.Kind == reflect.Struct:
		return w.record(t, at)
	case t.union != nil:
		return w.alternatives(t.union, at)
	case t.Kind == reflect.Interface && !t.HasMethods:
		return nil, nil
	case t.Kind == reflect.Pointer:
		target, err := pointee(t, at)
		if err != nil {
			return nil, err
		}
		s, err := w.value(target, settings, at)
		return s.orNull(), err
	}
	return nil, at.errorf(`encoding/json cannot read into %s; a field with the tag json:"-" is skipped`, t.Text)
}

// pointee returns the type behind any number of pointers.
func pointee(t *Type, at path) (*Type, error) {
	for ; t.Kind == reflect.Pointer; t = t.Elem {
		if t.Name != "" && holdsItself(t) {
			return nil, at.errorf("the named pointer type %s leads back to itself", t.Text)
		}
		if t.Name != "" && t.Elem.hasReader() {
			return nil, at.errorf("the named pointer type %s hides the %s of %s", t.Text, readerName(t.Elem), t.Elem.Text)
		}
	}
	return t, nil
}

func (w *writer) list(t *Type, settings []setting, at path) (object, error) {
	items, err := w.value(t.Elem, settings, at.item())
	if err != nil {
		return nil, err
	}
	s := ofType("array")
	if len(items) > 0 {
		s = s.with("items", items.value())
	}
	if t.Kind == reflect.Array {
		length := number(strconv.Itoa(t.Len))
		s = s.with("minItems", length).with("maxItems", length)
	}
	return s, nil
}

func (w *writer) table(t *Type, settings []setting, at path) (object, error) {
	keys, err := w.keys(t.Key, at.key())
	if err != nil {
		return nil, err
	}
	values, err := w.value(t.Elem, settings, at.item())
	if err != nil {
		return nil, err
	}
	s := ofType("object")
	if len(keys) > 0 {
		s = s.with("propertyNames", keys.value())
	}
	if len(values) > 0 {
		s = s.with("additionalProperties", values.value())
	}
	return s, nil
}

// keys returns the schema of a map's keys, which is empty if any string will do.
// A key's UnmarshalJSON counts only if it has UnmarshalText as well.
func (w *writer) keys(t *Type, at path) (object, error) {
	narrowed := t.Schema != nil && !t.hasReader()
	switch {
	case t.allowed != nil && t.ReadsJSON && !t.ReadsText:
		return nil, at.errorf("the values of %s are those of its UnmarshalJSON, which does not read a key", t.Text)
	case t.Err != nil, t.ReadsText, t.Kind == reflect.String && (narrowed || t.isEnum()):
		return w.value(t, nil, at)
	case t.Kind == reflect.String:
		return nil, nil
	case isInteger(t.Kind) && narrowed:
		return nil, at.errorf("the schema of %s describes a number, so it cannot apply to a key", t.Text)
	case isInteger(t.Kind) && t.isEnum():
		return quotedEnum(t.Kind, t.enum())
	case isInteger(t.Kind):
		return matching(integerPattern(integerRange(t.Kind))).without("type"), nil
	}
	return nil, at.errorf("encoding/json cannot read a key into %s", t.Text)
}

func (w *writer) record(t *Type, at path) (object, error) {
	if err := checkKeyless(t, at, map[*Type]bool{}); err != nil {
		return nil, err
	}
	var properties object
	var required []value
	for _, m := range members(t) {
		s, isRequired, err := w.property(m, at.field(strings.Join(m.names, "."), m.Place))
		if err != nil {
			return nil, err
		}
		properties = properties.with(m.key, s.value())
		if isRequired {
			required = append(required, text(m.key))
		}
	}
	s := ofType("object").with("properties", properties.value())
	if len(required) > 0 {
		s = s.with("required", array(required...))
	}
	return s.with("additionalProperties", boolean(false)), nil
}

// typeOf returns the JSON type of t's values, apart from a pointer's null, or ""
// if there are several.
func typeOf(t *Type) string {
	if s, ok := standard(t); ok {
		return typeName(s)
	}
	switch {
	case t.ReadsJSON && t.Schema != nil:
		s, _ := supplied(t) // writing the type reports the error
		return typeName(s)
	case t.ReadsJSON:
		return ""
	case t.ReadsText, t.isBytes():
		return "string"
	case isScalar(t.Kind):
		return typeName(scalar(t.Kind))
	case t.Kind == reflect.Slice, t.Kind == reflect.Array:
		return "array"
	case t.Kind == reflect.Map, t.Kind == reflect.Struct:
		return "object"
	}
	return ""
}

func typeName(s object) string {
	if name, _ := s.get("type"); name.Kind == jsonvalue.String {
		return name.Text
	}
	return ""
}
