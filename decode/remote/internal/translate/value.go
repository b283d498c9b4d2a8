package translate

import (
	"slices"
	"strconv"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// This file builds the JSON of a schema.

type value = jsonvalue.Value

func text(s string) value       { return value{Kind: jsonvalue.String, Text: s} }
func number(s string) value     { return value{Kind: jsonvalue.Number, Text: s} }
func count(n int) value         { return number(strconv.Itoa(n)) }
func truth(b bool) value        { return value{Kind: jsonvalue.Bool, Text: strconv.FormatBool(b)} }
func list(items ...value) value { return value{Kind: jsonvalue.Array, Items: items} }
func object() value             { return value{Kind: jsonvalue.Object} }

// with returns a copy of an object with one more member.
func with(o value, key string, v value) value {
	v.Key = key
	o.Items = append(slices.Clip(o.Items), v)
	return o
}

func keyed(key string, v value) value {
	v.Key = key
	return v
}

func typed(name string) value { return with(object(), "type", text(name)) }

func anyOf(alternatives ...value) value {
	for i := range alternatives {
		alternatives[i].Key = ""
	}
	return with(object(), "anyOf", list(alternatives...))
}

// closedObject is the schema of the objects with exactly some members.
func closedObject(members ...value) value {
	properties, required := object(), list()
	for _, m := range members {
		properties.Items, required.Items = append(properties.Items, m), append(required.Items, text(m.Key))
	}
	return with(with(with(typed("object"), "properties", properties), "required", required), "additionalProperties", truth(false))
}

// measure returns how many values v has, and how deep they lie.
func measure(v *value) (size, height int) {
	size = 1 + (len(v.Key)+len(v.Text))/32
	for i := range v.Items {
		s, h := measure(&v.Items[i])
		size, height = size+s, max(height, h+1)
	}
	return size, height
}
