// Package portable makes one document of a JSON Schema and those that it has loaded, for a reader
// that has no loader. See [Bundle].
package portable

import (
	"iter"
	"slices"
	"strconv"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// Walk calls visit, which may change it, for a schema and each subschema that is an object.
func Walk(v *jsonvalue.Value, visit func(schema *jsonvalue.Value)) {
	if v.Kind == jsonvalue.Object {
		visit(v)
	}
	for _, sub := range subschemas(v) {
		Walk(sub, visit)
	}
}

// IsDynamic reports whether a schema has a reference whose target depends on the way to it.
func IsDynamic(root *jsonvalue.Value) (found bool) {
	Walk(root, func(v *jsonvalue.Value) {
		found = found || v.Get("$dynamicRef") != nil || v.Get("$recursiveRef") != nil
	})
	return found
}

// subschemas yields the values in v that may be schemas or lists of them, each with its JSON Pointer from v.
func subschemas(v *jsonvalue.Value) iter.Seq2[string, *jsonvalue.Value] {
	return func(yield func(string, *jsonvalue.Value) bool) {
		for i := range v.Items {
			switch m := &v.Items[i]; m.Key {
			case "enum", "const", "default", "examples", "dependentRequired":
			case "properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions":
				for j := range m.Items {
					if !yield(step(v, i)+step(m, j), &m.Items[j]) {
						return
					}
				}
			default:
				if !yield(step(v, i), m) {
					return
				}
			}
		}
	}
}

// step returns the JSON Pointer of v's ith item.
func step(v *jsonvalue.Value, i int) string {
	if v.Kind == jsonvalue.Array {
		return "/" + strconv.Itoa(i)
	}
	return "/" + jsonvalue.PointerToken(v.Items[i].Key)
}

func clone(v jsonvalue.Value) jsonvalue.Value {
	v.Items = slices.Clone(v.Items)
	for i, item := range v.Items {
		v.Items[i] = clone(item)
	}
	return v
}

// freeName returns a name for a new definition of root.
func freeName(root *jsonvalue.Value, name string) string {
	for defs := root.Get("$defs"); defs != nil && defs.Get(name) != nil; {
		name += "_"
	}
	return name
}

func define(root *jsonvalue.Value, name string, schema jsonvalue.Value) {
	if root.Get("$defs") == nil {
		root.Items = append(slices.Clip(root.Items), jsonvalue.Value{Key: "$defs", Kind: jsonvalue.Object})
	}
	defs := root.Get("$defs")
	schema.Key = name
	defs.Items = append(slices.Clip(defs.Items), schema)
}
