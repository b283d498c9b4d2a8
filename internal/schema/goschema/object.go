package goschema

import (
	"math/big"
	"slices"
	"strconv"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

type value = jsonvalue.Value

// An object is a schema, or a table of schemas, whose keys keep their order.
type object []value

var null = value{Kind: jsonvalue.Null, Text: "null"}

func text(s string) value        { return value{Kind: jsonvalue.String, Text: s} }
func number(digits string) value { return value{Kind: jsonvalue.Number, Text: digits} }
func boolean(b bool) value       { return value{Kind: jsonvalue.Bool, Text: strconv.FormatBool(b)} }
func array(items ...value) value { return value{Kind: jsonvalue.Array, Items: items} }

func ofType(name string) object { return object{}.with("type", text(name)) }

func matching(pattern string) object { return ofType("string").with("pattern", text(pattern)) }

func formatted(name string) object { return ofType("string").with("format", text(name)) }

func textArray(texts []string) value {
	var items []value
	for _, s := range texts {
		items = append(items, text(s))
	}
	return array(items...)
}

func (o object) value() value { return value{Kind: jsonvalue.Object, Items: o} }

func (o object) get(key string) (value, bool) {
	if i := o.index(key); i >= 0 {
		return o[i], true
	}
	return value{}, false
}

func (o object) index(key string) int {
	return slices.IndexFunc(o, func(v value) bool { return v.Key == key })
}

func (o object) has(keys ...string) bool {
	return slices.ContainsFunc(o, func(v value) bool { return slices.Contains(keys, v.Key) })
}

// with returns a copy of o in which key has the value v.
func (o object) with(key string, v value) object {
	v.Key, o = key, slices.Clone(o)
	if i := o.index(key); i >= 0 {
		o[i] = v
		return o
	}
	return append(o, v)
}

// withFirst returns a copy of o that starts with key, whose value is v.
func (o object) withFirst(key string, v value) object {
	return append(object{}.with(key, v), o.without(key)...)
}

// without returns a copy of o that lacks keys.
func (o object) without(keys ...string) object {
	return slices.DeleteFunc(slices.Clone(o), func(v value) bool { return slices.Contains(keys, v.Key) })
}

// described returns o with a description, unless doc is empty.
func (o object) described(doc string) object {
	if doc == "" {
		return o
	}
	return o.with("description", text(doc))
}

// and returns a schema for what both o and other allow.
func (o object) and(other value) object {
	all, _ := o.get("allOf")
	return o.with("allOf", array(append(slices.Clip(all.Items), other)...))
}

// narrow adds a keyword whose meaning does not depend on its neighbours. What o
// says under the same keyword stays in force, unless it is only an annotation.
func (o object) narrow(key string, v value) object {
	old, ok := o.get(key)
	side := keywords[key].side
	switch {
	case !ok || keywords[key].about == annotation:
		return o.with(key, v)
	case encode(old) == encode(v):
		return o
	case side != 0:
		if order, ok := compare(v, old); ok && order == side {
			return o.with(key, v)
		} else if ok {
			return o
		}
	}
	return o.and(object{}.with(key, v).value())
}

// compare orders two numbers, if that is what a and b are.
func compare(a, b value) (order int, ok bool) {
	x, isX := new(big.Rat).SetString(encode(a))
	y, isY := new(big.Rat).SetString(encode(b))
	if !isX || !isY {
		return 0, false
	}
	return x.Cmp(y), true
}

// orNull returns a schema that also allows null.
func (o object) orNull() object {
	if len(o) == 0 {
		return o
	}
	name, _ := o.get("type")
	if name.Kind != jsonvalue.String || name.Text == "null" || o.has("$ref", "allOf", "anyOf", "oneOf", "not", "if", "const") {
		return object{}.with("anyOf", array(o.value(), ofType("null").value()))
	}
	if enum, ok := o.get("enum"); ok {
		o = o.with("enum", array(append(slices.Clip(enum.Items), null)...))
	}
	return o.with("type", array(name, text("null")))
}

func encode(v value) string { return jsonvalue.Write(&v) }
