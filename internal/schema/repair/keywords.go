package repair

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
	"github.com/flangeway/flangeway/internal/schema/keyword"
)

// This file puts the keywords of one subschema right. Most slips are a serialiser's: it writes
// a field that was never set, or cannot tell an empty object from an empty array.

func (r *repairer) keywords(v *value) {
	hasBlank := false
	for i := range v.Items {
		m := &v.Items[i]
		r.keyword(v, m)
		hasBlank = hasBlank || isBlank(m)
	}
	// These remove and add keywords, and so move the others.
	if hasBlank {
		r.dropUnset(v)
	}
	r.liftRequired(v)
	r.types(v)
	r.upgrade(v)
}

// isBlank reports whether a value is null, "", [] or {}.
func isBlank(v *value) bool { return v.Kind == jsonvalue.Null || v.Text == "" && len(v.Items) == 0 }

// dropUnset removes the keywords whose values only say that they are not given.
func (r *repairer) dropUnset(v *value) {
	constrains := slices.ContainsFunc(v.Items, func(m value) bool { return keyword.Constrains(m.Key) && !isBlank(&m) })
	count := len(v.Items)
	v.Items = slices.DeleteFunc(v.Items, func(m value) bool {
		switch {
		case !isBlank(&m):
			return false
		case m.Kind == jsonvalue.Null:
			isAnnotation := slices.Contains([]string{"title", "description", "examples", "$id", "$schema"}, m.Key)
			return m.Key != "const" && keyword.Constrains(m.Key) || keyword.HoldsDefinitions(m.Key) || isAnnotation
		case m.Kind == jsonvalue.String:
			return m.Key == "type" || m.Key == "format"
		case m.Key == "anyOf" || m.Key == "oneOf":
			return constrains // on its own, it could as well mean that there is no value
		}
		return m.Key == "type" && m.Kind == jsonvalue.Array || m.Key == "allOf" || m.Key == "prefixItems" || m.Key == "required" && m.Kind == jsonvalue.Object
	})
	r.changed = r.changed || len(v.Items) < count
}

// liftRequired moves a list of required properties out from among them. A list is no schema,
// so it cannot be a property of that name.
func (r *repairer) liftRequired(v *value) {
	properties := v.Get("properties")
	if !is(properties, jsonvalue.Object) || v.Get("required") != nil {
		return
	}
	i := slices.IndexFunc(properties.Items, func(m value) bool { return m.Key == "required" && m.Kind == jsonvalue.Array })
	if i < 0 {
		return
	}
	list := properties.Items[i]
	if slices.ContainsFunc(list.Items, func(name value) bool { return r.member(properties, name.Text) == nil }) {
		return
	}
	properties.Items = slices.Delete(properties.Items, i, i+1)
	r.add(v, "required", list)
}

// keyword repairs the value of one of v's keywords, and moves none of them.
func (r *repairer) keyword(v, m *value) {
	if m.Kind == jsonvalue.Null {
		return // it is about to be dropped
	}
	switch m.Key {
	case "required":
		// Another string, such as "true", could be a flag as well as a name.
		if m.Kind == jsonvalue.String && v.Get("properties") != nil && v.Get("properties").Get(m.Text) != nil {
			r.replace(m, newArray(m, *m))
		}
	case "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties":
		// Gemini's counts are 64-bit integers, which Protocol Buffers write as strings.
		if m.Kind == jsonvalue.String && isCount(m.Text) {
			m.Kind, r.changed = jsonvalue.Number, true
		}
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf":
		// Beside another type, it could be a year or a length.
		if m.Kind == jsonvalue.String && isNumber(m.Text) && isNumeric(textOf(v, "type")) {
			m.Kind, r.changed = jsonvalue.Number, true
		}
	case "uniqueItems":
		r.unquoteFlag(m)
	case "properties", "patternProperties", "$defs", "definitions", "dependentSchemas":
		r.emptyObject(m)
		for i := range m.Items {
			// The keyword type may have slipped in among the properties.
			if m.Kind == jsonvalue.Object && (m.Items[i].Key != "type" || m.Items[i].Text != "object") {
				r.subschema(&m.Items[i])
			}
		}
	case "dependencies", "dependentRequired":
		r.emptyObject(m)
		for i := range m.Items {
			if needed := &m.Items[i]; m.Kind == jsonvalue.Object && needed.Kind == jsonvalue.String {
				r.replace(needed, newArray(needed, *needed))
			}
		}
	case "items":
		// An empty list is also a tuple, whose other items are those of additionalItems.
		if m.Kind != jsonvalue.Array || v.Get("additionalItems") == nil && v.Get("unevaluatedItems") == nil {
			r.subschema(m)
		}
	case "additionalProperties", "additionalItems", "propertyNames", "unevaluatedProperties", "unevaluatedItems":
		r.unquoteFlag(m)
		r.subschema(m)
	case keyword.Ordering:
		r.order(v.Get("properties"), m)
	}
}

func isCount(text string) bool {
	return text == "0" || text != "" && text[0] != '0' && strings.Trim(text, "0123456789") == ""
}

func isNumber(text string) bool {
	return strings.Trim(text, "0123456789+-.eE") == "" && json.Valid([]byte(text))
}

func (r *repairer) unquoteFlag(v *value) {
	if v.Kind == jsonvalue.String && (v.Text == "true" || v.Text == "false") {
		v.Kind, r.changed = jsonvalue.Bool, true
	}
}

// emptyObject undoes the way in which PHP and Lua write an empty object.
func (r *repairer) emptyObject(v *value) {
	if isEmpty(v, jsonvalue.Array) {
		r.replace(v, newObject(v))
	}
}

// subschema makes a schema of what stands in the place of one: nothing, or a type's name.
func (r *repairer) subschema(v *value) {
	switch v.Kind {
	case jsonvalue.Null:
		r.replace(v, newObject(v))
	case jsonvalue.Array:
		r.emptyObject(v)
	case jsonvalue.String:
		if t, ok := r.readTypes(v, v.Text); ok {
			r.replace(v, t.schema(v))
		}
	}
}

// order declares the properties in the order of a list of names, so that a prompt shows
// them as they must be written, and a server that knows no such list keeps to it.
func (r *repairer) order(properties, names *value) {
	if !is(properties, jsonvalue.Object) || names.Kind != jsonvalue.Array {
		return
	}
	ranks := map[string]int{} // below 0, which the unlisted ones have
	for i, name := range slices.Backward(names.Items) {
		if name.Kind == jsonvalue.String {
			ranks[name.Text] = i - len(names.Items)
		}
	}
	byRank := func(a, b value) int { return cmp.Compare(ranks[a.Key], ranks[b.Key]) }
	if !slices.IsSortedFunc(properties.Items, byRank) {
		slices.SortStableFunc(properties.Items, byRank)
		r.changed = true
	}
}
