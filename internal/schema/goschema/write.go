package goschema

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"github.com/flangeway/flangeway/internal/schema"
)

// A Schema is that of a Go type.
type Schema struct {
	Text string // in draft 2020-12, and without whitespace

	warnings  []*schema.Error // each wraps an [*Error]
	unescaped []string
}

// Options returns o as it must be to compile the schema.
func (s *Schema) Options(o schema.Options) schema.Options {
	o.Draft, o.FormatsAnnotate, o.GoSpelling = schema.Draft2020, false, true
	o.Warnings, o.Unescaped = s.warnings, s.unescaped
	return o
}

// Write returns the schema of a type.
// An error is an [*Error], with the path of the field that is at fault.
//
// A schema speaks of values, so it cannot rule out the spellings that
// encoding/json refuses, such as 41.0 for an int. That is left to the grammar.
func Write(t *Type) (*Schema, error) { return newWriter(t).write() }

func newWriter(t *Type) *writer {
	w := &writer{
		root:    t,
		namer:   namer{map[*Type]string{}, map[string]bool{}},
		uses:    map[*Type]int{},
		defined: map[*Type]bool{},
		doubted: map[*Type]bool{},
	}
	w.count(t)
	return w
}

func (w *writer) write() (*Schema, error) {
	s, err := w.body(w.root, nil, rootPath(w.root))
	if err != nil {
		return nil, err
	}
	if len(w.definitions) > 0 {
		s = s.with("$defs", w.definitions.value())
	}
	return &Schema{encode(s.value()), w.warnings, w.unescaped}, nil
}

type writer struct {
	root *Type
	namer
	uses        map[*Type]int // how often the schema mentions a type that isShareable
	defined     map[*Type]bool
	definitions object
	doubted     map[*Type]bool
	warnings    []*schema.Error
	unescaped   []string // see [writer.forbidEscapes]
}

// isShareable reports whether a type is written once and referred to, if it is used
// twice. Other types are short, and in place a field's tag can reach their items.
func isShareable(t *Type) bool {
	if t.isEnum() || t.union != nil || t.Schema != nil {
		return true
	}
	if _, ok := known(t); ok || t.isOpaque() {
		return false
	}
	return t.Kind == reflect.Struct || t.Name != "" && holdsItself(t)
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
	types, isStated, settings, err := w.chooseTypes(t, settings, at)
	if err != nil {
		return nil, err
	}
	own, inner := partition(settings, types.subjects()...)
	if t.isBytes() && t.isPlain() {
		own, inner = nil, settings // they would speak of the base64, not of the bytes
	}
	if !t.isContainer() || isShareable(t) {
		for _, misfits := range byOrigin(inner) {
			if err := w.refuse(misfits[0], at, fmt.Errorf("%s does not apply to %s", misfits[0].word, t.Text)); err != nil {
				return nil, err
			}
		}
		inner = nil
	}
	switch {
	case t.isOpaque():
		s, err = w.read(t, at)
	case w.uses[t] > 1:
		s, err = w.reference(t, at)
	default:
		s, err = w.body(t, inner, at)
	}
	if err != nil {
		return nil, err
	}
	if isStated || !slices.Equal(types, typesOf(t)) {
		s = s.ofTypes(types...)
	}
	s, own, err = w.narrow(t, s, types.sole(), own, at)
	if err == nil && t.isOpaque() && !isStated && !sets(own, "format", "pattern", "enum") {
		err = errOpaque(t, at)
	}
	w.forbidEscapes(t, s)
	return s, err
}

// narrow constrains a type's schema, and also returns the settings that are in force.
func (w *writer) narrow(t *Type, s object, jsonType string, settings []setting, at path) (object, []setting, error) {
	definition, isDefined := w.definitions.get(w.names[t])
	narrowed := func(settings []setting) (object, error) {
		// A reference hides what the settings might contradict.
		if isDefined {
			if _, err := constrain(definition.Items, jsonType, settings); err != nil {
				return nil, err
			}
		}
		return constrain(s, jsonType, settings)
	}
	settings = w.admit(settings, at, func(settings []setting) error {
		_, err := narrowed(settings)
		return err
	})
	result, err := narrowed(settings)
	if err != nil {
		return nil, nil, at.errorf("%w", err)
	}
	return result, settings, nil
}

func errOpaque(t *Type, at path) error {
	return at.errorf("%s has its own %s, so it needs a schema that says what that reads: "+
		"a tag with format=, pattern=, enum= or type=, the option TypeSchema, or a method JSONSchema", t.Text, readerName(t))
}

// forbidEscapes notes the patterns and formats in the schema of a type that gets its strings
// as they are spelt. Many an UnmarshalJSON only strips the quotes. A type with a schema of its
// own answers for that itself.
func (w *writer) forbidEscapes(t *Type, s object) {
	if !t.ReadsJSON || t.Schema != nil && !t.isGiven {
		return
	}
	for _, v := range s {
		if v.Key == "pattern" || v.Key == "format" {
			w.unescaped = append(w.unescaped, v.Text)
		}
		w.forbidEscapes(t, v.Items)
	}
}

func (w *writer) reference(t *Type, at path) (object, error) {
	if t == w.root {
		return object{}.with("$ref", text("#")), nil
	}
	name := w.name(t)
	if !w.defined[t] {
		w.defined[t] = true
		at.pointer = ""
		s, err := w.body(t, nil, at.under("$defs", name))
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
func (w *writer) declared(t *Type, settings []setting, at path) (s object, err error) {
	defer func() { w.forbidEscapes(t, s) }()
	base, isKnown := known(t)
	doc := t.Doc
	switch {
	case isKnown:
		doc = "" // it is about Go, and not about the value
	case t.Err != nil:
		err = at.errorf("%w", t.Err)
	case t.isOpaque():
		err = errOpaque(t, at)
	case t.hasReader():
		base, err = w.read(t, at)
	default:
		w.doubtType(t, at)
		base, err = w.byKind(t, settings, at)
	}
	if err != nil {
		return nil, err
	}
	if t.Schema == nil {
		return base.described(doc), nil
	}
	own, err := supplied(t)
	if t.isDecimal() {
		base = base.ofTypes(typesOf(t)...)
	}
	if err == nil && t.isGiven {
		err = checkGiven(t, base, own)
	}
	if err != nil {
		return nil, at.errorf("%w", err)
	}
	if s = combine(base, own, w.name(t)); own.has("description") {
		return s, nil
	}
	return s.described(doc), nil
}

// read returns all that encoding/json would pass to a type's method to unmarshal.
func (w *writer) read(t *Type, at path) (object, error) {
	w.doubtType(t, at)
	switch {
	case t.Name == "":
		return nil, at.errorf("%s needs a name, because encoding/json does not always use the methods of a type without one", t.Text)
	case t.ReadsJSON:
		return nil, nil
	}
	return ofType("string"), nil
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
		flags, settings := partition(settings, presence)
		s, err := w.value(target, settings, at)
		if nullable, _ := flag(flags, "nullable", true); !nullable {
			return s, err
		}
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
	_, settings = descend(settings)
	items, err := w.value(t.Elem, settings, at.item().under("items"))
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
	ofKeys, settings := descend(settings)
	keys, err := w.keys(t.Key, ofKeys, at.key().under("propertyNames"))
	if err != nil {
		return nil, err
	}
	values, err := w.value(t.Elem, settings, at.item().under("additionalProperties"))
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
func (w *writer) keys(t *Type, settings []setting, at path) (object, error) {
	narrowed := t.Schema != nil && !t.hasReader()
	isText := t.ReadsText || t.Kind == reflect.String && !t.ReadsJSON
	if !isText {
		for _, rule := range byOrigin(settings) {
			w.warn(at, unenforced(rule[0].origin, errNoKeyword))
		}
		settings = nil
	}
	switch {
	case t.allowed != nil && t.ReadsJSON && !t.ReadsText:
		return nil, at.errorf("the values of %s are those of its UnmarshalJSON, which does not read a key", t.Text)
	case t.Err != nil, t.ReadsText, t.Kind == reflect.String && (narrowed || t.isEnum() || settings != nil):
		return w.value(t, settings, at)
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
	if err := w.checkKeyless(t, at, map[*Type]bool{}); err != nil {
		return nil, err
	}
	var all []property
	var properties object
	var required []string
	for _, m := range members(t) {
		p, err := w.property(m, at.member(m))
		if err != nil {
			return nil, err
		}
		all, properties = append(all, p), properties.with(p.key, p.schema.value())
		if p.required {
			required = append(required, p.key)
		}
	}
	s := ofType("object").with("properties", properties.value())
	if len(required) > 0 {
		s = s.with("required", textArray(required))
	}
	return w.withSiblings(s.with("additionalProperties", boolean(false)), all)
}
