package translate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// This file writes shapes as a JSON Schema, with no logic but anyOf and no reference but to $defs.

// A schemaWriter writes one schema for one engine.
type schemaWriter struct {
	*engine
	shapes   *shapes
	document *value // the user's schema, for its annotations; may be nil
	forTool  bool   // the model reads the schema too
	strict   bool   // see strict.go

	texts           map[string][]value // by textKey
	targets         map[string]*value  // of the document's references
	annotationBytes int
	hasAnything     bool // some value was left free

	uses         map[*shape]int // counted by a first writing
	isCounting   bool
	written      map[*shape]*definition
	definitions  []value
	names, depth int
}

func newSchemaWriter(to Server, document *value, forTool bool) *schemaWriter {
	return &schemaWriter{
		engine: to.engine(), shapes: newShapes(), document: document, forTool: forTool, texts: map[string][]value{}, targets: map[string]*value{},
	}
}

// A definition is the schema of a shape. It has a name once something has to refer to it.
type definition struct {
	schema     value
	name       string
	isUnderWay bool
}

// write returns the schema of a whole text, which root makes from those of its parts.
func (w *schemaWriter) write(root func() value) (whole value) {
	w.uses, w.annotationBytes = map[*shape]int{}, 0
	for _, w.isCounting = range []bool{true, false} {
		w.written, w.definitions, w.names = map[*shape]*definition{}, nil, 0
		whole = root()
	}
	if w.definitions != nil {
		whole = with(whole, "$defs", value{Kind: jsonvalue.Object, Items: w.definitions})
	}
	return whole
}

// values returns the schema of some values, or a reference to it. Their source may be nil.
func (w *schemaWriter) values(values schema.Values, source *value) value {
	s := w.shapes.of(values)
	if s == nil || w.depth >= w.mostDepth && len(s.Arrays)+len(s.Objects) > 0 {
		return w.anything()
	}
	if w.isCounting {
		w.uses[s]++
	}
	d := w.written[s]
	if d == nil {
		d = &definition{isUnderWay: true}
		w.written[s] = d
		w.depth++
		d.schema = w.shape(s, source)
		w.depth--
		if d.isUnderWay = false; d.name != "" || w.needsName(s, &d.schema) {
			w.definitions = append(w.definitions, keyed(w.name(d), d.schema))
		}
	}
	if d.isUnderWay || d.name != "" {
		return with(object(), "$ref", text("#/$defs/"+w.name(d)))
	}
	return d.schema
}

// needsName reports whether a schema is too large to be repeated, or too deep for vLLM to take within others.
func (w *schemaWriter) needsName(s *shape, written *value) bool {
	if w.isCounting {
		return true // so that counting repeats nothing
	}
	const deepest = 40
	largest := 12
	if w.forTool {
		largest = 100 // chat templates follow no reference
	}
	size, height := measure(written)
	return w.uses[s] > 1 && size > largest || height > deepest
}

func (w *schemaWriter) name(d *definition) string {
	if d.name == "" {
		w.names++
		d.name = fmt.Sprint("d", w.names)
	}
	return d.name
}

func (w *schemaWriter) anything() value {
	w.hasAnything = true
	if w.isLlama { // to which {} is any object
		return with(object(), "type", list(text("object"), text("array"), text("string"), text("number"), text("boolean"), text("null")))
	}
	return object()
}

// shape writes a shape in place. Nil is any value.
func (w *schemaWriter) shape(s *shape, source *value) value {
	if s == nil {
		return w.anything()
	}
	var all []value
	for _, o := range s.Objects {
		all = append(all, w.object(o, len(s.Objects) > 1))
	}
	for _, a := range s.Arrays {
		all = append(all, w.array(a, source))
	}
	all = slices.Concat(all, w.strings(s), w.numbers(s))
	if s.True != s.False {
		all = append(all, with(typed("boolean"), "enum", list(truth(s.True))))
	} else if s.True {
		all = append(all, typed("boolean"))
	}
	if s.Null {
		all = append(all, typed("null"))
	}
	return w.either(all...)
}

// either joins alternatives, by a list of their types if no keyword could then be taken for another's.
func (w *schemaWriter) either(alternatives ...value) value {
	if len(alternatives) == 1 {
		return alternatives[0]
	}
	types, joined := list(), object()
	for _, a := range alternatives {
		name := a.Get("type")
		if name == nil || name.Kind != jsonvalue.String || a.Get("enum") != nil ||
			slices.ContainsFunc(types.Items, func(t value) bool { return family(t.Text) == family(name.Text) }) {
			return anyOf(alternatives...)
		}
		types.Items = append(types.Items, text(name.Text))
		joined.Items = append(joined.Items, a.Items[1:]...)
	}
	// Strict mode documents a list of types only for a scalar that may be null.
	if w.strict && (len(types.Items) > 2 || types.Items[1].Text != "null" || joined.Get("items") != nil || joined.Get("properties") != nil) {
		return anyOf(alternatives...)
	}
	joined.Items = slices.Insert(joined.Items, 0, keyed("type", types))
	return joined
}

func family(typeName string) string { return strings.Replace(typeName, "integer", "number", 1) }

func (w *schemaWriter) array(a schema.ArrayOutline, source *value) value {
	v := typed("array")
	// To llama.cpp a tuple has all its items, and no others.
	isWhole := a.Min == len(a.Prefix) && a.Max == a.Min
	if len(a.Prefix) > 0 && !w.tuples && !(w.isLlama && isWhole) {
		a = joinArrays(a)
	}
	if len(a.Prefix) > 0 {
		prefix := list()
		for _, item := range a.Prefix {
			prefix.Items = append(prefix.Items, keyed("", w.values(item, nil)))
		}
		v = with(v, "prefixItems", prefix)
	}
	switch items := w.part(source, "items"); {
	case len(a.Rest) > 0:
		v = with(v, "items", w.annotated(w.values(a.Rest, items), items))
	case len(a.Prefix) == 0:
		v = with(v, "items", typed("null")) // of which there may be none
	case w.tuples:
		v = with(v, "items", truth(false))
	}
	return w.counted(v, "Items", a.Min, a.Max)
}

// counted adds the keywords for a least and a greatest count, as far as the engine takes them.
func (w *schemaWriter) counted(v value, what string, lo, hi int) value {
	if lo > 0 {
		v = with(v, "min"+what, count(min(lo, w.mostCount)))
	}
	if hi <= w.mostCount {
		v = with(v, "max"+what, count(hi))
	}
	return v
}

func (w *schemaWriter) object(o schema.ObjectOutline, isOneOfMany bool) value {
	if w.strict && len(o.Others) > 0 {
		return w.entries(o)
	}
	if w.isLlama && troublesLlama(o) {
		o = asMap(o)
	}
	v, properties, required := typed("object"), object(), list()
	if isOneOfMany {
		v = w.annotated(v, o.Source)
	}
	for _, m := range o.Members {
		member := w.values(m.Value, m.Source)
		if s := w.shapes.of(m.Value); w.strict && !m.Required && s != nil && !s.Null {
			member = w.either(member, typed("null"))
		}
		properties.Items = append(properties.Items, keyed(m.Key, w.annotated(member, m.Source)))
		if m.Required || w.strict {
			required.Items = append(required.Items, text(m.Key))
		}
	}
	if len(o.Members) > 0 || w.needsMembers || w.forTool {
		v = with(v, "properties", properties)
	}
	if len(required.Items) > 0 || w.strict {
		v = with(v, "required", required)
	}
	return w.otherKeys(v, o)
}

func (w *schemaWriter) otherKeys(v value, o schema.ObjectOutline) value {
	if len(o.Others) == 0 {
		return with(v, "additionalProperties", truth(false))
	}
	if w.maps && len(o.Members) == 0 {
		v = w.counted(v, "Properties", o.Min, o.Max)
		if keys, ok := w.keyPattern(o.Keys); ok && v.Get("properties") == nil {
			v = with(v, "patternProperties", with(object(), keys, w.values(o.Others, nil)))
			return with(v, "additionalProperties", truth(false))
		}
	}
	if w.shapes.of(o.Others) == nil {
		return with(v, "additionalProperties", truth(true))
	}
	return with(v, "additionalProperties", w.values(o.Others, nil))
}

// troublesLlama reports whether llama.cpp cannot be told an object's known keys. It takes a property "$ref"
// for a reference. It tells other keys from known ones by two rules for each character, which it does not
// escape. And it refuses an object of more than 2,000 rules.
func troublesLlama(o schema.ObjectOutline) bool {
	const longestKey, mostRules = 100, 1900
	rules := 2 * len(o.Members)
	for _, m := range o.Members {
		isOdd := len(m.Key) > longestKey || strings.ContainsAny(jsonvalue.Spell(m.Key), `\]^`)
		if m.Key == "$ref" || m.Key == "*" || isOdd && len(o.Others) > 0 {
			return true
		}
	}
	if len(o.Others) > 0 {
		rules += 2 * countPrefixes(o.Members)
	}
	return rules > mostRules
}

func countPrefixes(members []schema.MemberOutline) int {
	prefixes := map[string]bool{}
	for _, m := range members {
		for i := range len(m.Key) {
			prefixes[m.Key[:i]] = true
		}
	}
	return len(prefixes)
}

// asMap returns an object that holds all of another, and has no known keys.
func asMap(o schema.ObjectOutline) schema.ObjectOutline {
	o.Others = slices.Clip(o.Others)
	for _, m := range o.Members {
		o.Others = append(o.Others, m.Value...)
	}
	o.Members = nil
	return o
}
