// Package unwrap finds a JSON Schema that was saved together with the object that
// carries it in a request to a model's API.
package unwrap

import (
	"fmt"
	"slices"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// An Error is a wrapper that does not hold exactly one schema.
type Error struct {
	Pointer string
	Reason  string
}

func (e *Error) Error() string { return e.Reason }

// The keys that lead to another wrapper, and those that hold the schema. Of a request
// with a response format and tools, the format is meant.
var (
	wrapperKeys = []string{"response_format", "json_schema", "text", "output_config", "output_format", "format", "function", "tools", "functions"}
	schemaKeys  = []string{"schema", "parameters", "input_schema", "inputSchema"}
	types       = []string{"json_schema", "function", "custom"}
)

// keywords are those that make an object a schema, whatever else it holds.
var keywords = []string{
	"$schema", "$id", "$ref", "$dynamicRef", "$recursiveRef", "$defs", "definitions", "enum", "const",
	"allOf", "anyOf", "oneOf", "not", "if",
	"properties", "patternProperties", "additionalProperties", "unevaluatedProperties", "propertyNames", "required",
	"minProperties", "maxProperties", "dependencies", "dependentRequired", "dependentSchemas",
	"items", "prefixItems", "unevaluatedItems", "contains", "minItems", "maxItems", "uniqueItems",
	"pattern", "minLength", "maxLength", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf",
}

// Schema returns the JSON Pointer of the schema in a document. It is empty unless the
// document is a wrapper, which as a schema would be malformed or allow everything.
// The error is an [*Error].
func Schema(document *jsonvalue.Value) (pointer string, err error) {
	return search(document, "")
}

func search(v *jsonvalue.Value, at string) (pointer string, err error) {
	if v.Kind == jsonvalue.Array {
		return searchTools(v, at)
	}
	if v.Kind != jsonvalue.Object || isSchema(v) {
		return "", nil
	}
	for _, key := range schemaKeys {
		if inner := v.Get(key); inner != nil && (inner.Kind == jsonvalue.Object || inner.Kind == jsonvalue.Bool) && (at != "" || isLabelled(v)) {
			return at + "/" + key, nil
		}
	}
	for _, key := range wrapperKeys {
		if inner := v.Get(key); inner != nil {
			if pointer, err := search(inner, at+"/"+key); pointer != "" || err != nil {
				return pointer, err
			}
		}
	}
	if kind := v.Get("type"); kind != nil {
		return "", &Error{at, fmt.Sprintf(`this %q object has no schema under "schema", "parameters" or "input_schema"`, kind.Text)}
	}
	return "", nil
}

func searchTools(list *jsonvalue.Value, at string) (pointer string, err error) {
	for i := 0; i < len(list.Items) && pointer == "" && err == nil; i++ {
		pointer, err = search(&list.Items[i], fmt.Sprint(at, "/", i))
	}
	if (pointer != "" || err != nil) && len(list.Items) > 1 {
		return "", &Error{at, fmt.Sprintf("this is a list of %d tools; keep only the one whose schema is meant", len(list.Items))}
	}
	return pointer, err
}

func isSchema(object *jsonvalue.Value) bool {
	return slices.ContainsFunc(object.Items, func(m jsonvalue.Value) bool {
		switch m.Key {
		case "type":
			return !slices.Contains(types, m.Text)
		case "format":
			return m.Kind == jsonvalue.String
		}
		return slices.Contains(keywords, m.Key)
	})
}

// isLabelled tells a wrapper from an object that only has a member such as "parameters".
func isLabelled(object *jsonvalue.Value) bool {
	return slices.ContainsFunc(object.Items, func(m jsonvalue.Value) bool {
		return m.Key == "name" && m.Kind == jsonvalue.String || m.Key == "strict" && m.Kind == jsonvalue.Bool ||
			m.Key == "type" || m.Key == "input_schema" || m.Key == "inputSchema"
	})
}
