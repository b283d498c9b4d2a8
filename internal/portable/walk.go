package portable

import (
	"slices"

	"github.com/flangeway/flangeway/internal/jsonvalue"
)

// Walk calls visit, which may change it, for a schema and each subschema that is an object.
func Walk(v *jsonvalue.Value, visit func(schema *jsonvalue.Value)) {
	if v.Kind == jsonvalue.Object {
		visit(v)
	}
	for i := range v.Items {
		switch m := &v.Items[i]; m.Key {
		case "enum", "const", "default", "examples":
		case "properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions":
			for j := range m.Items {
				Walk(&m.Items[j], visit)
			}
		default:
			Walk(m, visit)
		}
	}
}

// Remove takes a keyword out of a schema.
func Remove(schema *jsonvalue.Value, keyword string) {
	schema.Items = slices.DeleteFunc(schema.Items, func(m jsonvalue.Value) bool { return m.Key == keyword })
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
