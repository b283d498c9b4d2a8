package repair

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
	"github.com/flangeway/flangeway/internal/schema/keyword"
)

// This file finds a schema that was saved together with the object that carries it in a
// request to a model's API. As a schema, such a wrapper is malformed or allows everything.

// The keys that hold the schema, and those that lead to another wrapper, each in the order
// in which they are tried. Of a request with a response format and tools, the format is meant.
var (
	schemaKeys = []string{
		"schema", "parameters", "input_schema", "inputSchema", "json_schema",
		"responseSchema", "response_schema", "responseJsonSchema", "response_json_schema",
		"parametersJsonSchema", "parameters_json_schema",
		"jsonSchema", "requestedSchema", "guided_json",
	}
	wrapperKeys = []string{
		"response_format", "text", "output_config", "output_format", "format", "generationConfig", "generation_config",
		"function", "toolSpec", "tools", "functions", "functionDeclarations", "function_declarations", "result",
	}
	wrapperTypes = []string{"json_schema", "json_object", "function", "custom"}
)

// pointsInto reports whether a reference names a member of a document as it is written,
// which must then stay wrapped.
func pointsInto(document *value, fragment string) bool {
	pointer, ok := strings.CutPrefix(fragment, "/")
	first, _, _ := strings.Cut(pointer, "/")
	return ok && (document.Kind == jsonvalue.Array || document.Get(first) != nil)
}

// unwrap returns the schema in a document, which is the document itself unless that is a wrapper.
func unwrap(document *value) (*value, error) {
	inner, err := search(document, false)
	if inner == nil && err == nil {
		return document, nil
	}
	return inner, err
}

// search returns the schema in a wrapper, or nil if v is none. The key of an outer wrapper may have led to v.
func search(v *value, isInner bool) (*value, error) {
	switch {
	case v.Kind == jsonvalue.Array:
		return searchTools(v)
	case v.Kind != jsonvalue.Object:
		return nil, nil
	}
	kind := textOf(v, "type")
	isTyped := slices.Contains(wrapperTypes, kind)
	stray := firstConstraint(v)
	if stray != nil && !isTyped {
		return nil, nil
	}
	inner, err := searchMembers(v, isInner || isTyped)
	switch {
	case err != nil:
		return nil, err
	case inner != nil && stray != nil:
		return nil, &Error{stray, fmt.Errorf("it stands in the %q object around the schema; move it into the schema", kind)}
	case inner != nil:
		inheritDefinitions(inner, v)
		return inner, nil
	case !isTyped || stray != nil:
		return nil, nil
	case kind == "json_object":
		return new(newObject(v, named("type", newString(v, "object")))), nil
	case kind == "function" && isBareFunction(v):
		return noArguments(v), nil
	}
	return nil, &Error{v, fmt.Errorf(`this %q object has no schema under "schema", "parameters" or "input_schema"`, kind)}
}

func searchMembers(v *value, isWrapper bool) (*value, error) {
	for _, key := range schemaKeys {
		if held := v.Get(key); held != nil && (isWrapper || isLabelled(v, key)) {
			if inner, err := searchHeld(held); inner != nil || err != nil {
				return inner, err
			}
		}
	}
	for _, key := range wrapperKeys {
		if next := v.Get(key); next != nil {
			if inner, err := search(next, true); inner != nil || err != nil {
				return inner, err
			}
		}
	}
	// Ollama's format may be the schema itself. Outside a request, that is a likely name of a property.
	if format := v.Get("format"); is(format, jsonvalue.Object) && textOf(v, "model") != "" {
		return format, nil
	}
	if outputs := v.Get("structured_outputs"); outputs != nil && is(outputs.Get("json"), jsonvalue.Object) {
		return outputs.Get("json"), nil // as vLLM has it
	}
	return nil, nil
}

// searchHeld returns the schema for the value of one of the schemaKeys, or nil.
func searchHeld(held *value) (*value, error) {
	holdsArguments := held.Key == "parameters" || held.Key == "input_schema" || held.Key == "inputSchema"
	switch {
	case holdsArguments && (held.Kind == jsonvalue.Null || isEmpty(held, jsonvalue.Array)):
		return noArguments(held), nil
	case held.Kind == jsonvalue.Bool:
		return held, nil
	case held.Kind != jsonvalue.Object:
		return nil, nil
	case held.Key == "inputSchema" && len(held.Items) == 1 && is(held.Get("json"), jsonvalue.Object):
		return held.Get("json"), nil // as Bedrock has it
	}
	// OpenAI's json_schema is another wrapper, though people also put the schema itself there.
	inner, err := search(held, held.Key == "json_schema")
	isOnlyALabel := held.Key == "json_schema" && held.Get("name") != nil && firstConstraint(held) == nil
	if inner != nil || err != nil || isOnlyALabel {
		return inner, err
	}
	// Arguments are an object, whether their schema says so or not.
	if holdsArguments && held.Get("type") == nil && held.Get("$ref") == nil {
		held.Items = slices.Insert(held.Items, 0, named("type", newString(held, "object")))
	}
	return held, nil
}

func searchTools(list *value) (inner *value, err error) {
	for i := 0; i < len(list.Items) && inner == nil && err == nil; i++ {
		inner, err = search(&list.Items[i], false)
	}
	if (inner != nil || err != nil) && len(list.Items) > 1 {
		return nil, &Error{list, fmt.Errorf("this is a list of %d tools; keep only the one whose schema is meant", len(list.Items))}
	}
	return inner, err
}

// firstConstraint returns a member that makes an object a schema, whatever else it holds, or nil.
func firstConstraint(object *value) *value {
	for i := range object.Items {
		switch m := &object.Items[i]; {
		case m.Key == "type" && slices.Contains(wrapperTypes, m.Text), m.Key == "format" && m.Kind != jsonvalue.String:
			// Wrappers have these keys too.
		case keyword.Constrains(m.Key):
			return m
		}
	}
	return nil
}

// isLabelled tells a wrapper from a list of properties, one of which has a name such as "parameters".
func isLabelled(object *value, key string) bool {
	if is(object.Get("name"), jsonvalue.String) || is(object.Get("strict"), jsonvalue.Bool) {
		return true
	}
	if key != "schema" && key != "parameters" {
		return true // no property would have such a name
	}
	isSecondObject := func(m value) bool {
		return m.Kind == jsonvalue.Object && m.Key != key && !keyword.HoldsDefinitions(m.Key)
	}
	return key == "schema" && !slices.ContainsFunc(object.Items, isSecondObject)
}

// isBareFunction reports whether a tool leaves out its parameters, and does not have them under a wrong key.
func isBareFunction(tool *value) bool {
	if function := tool.Get("function"); function != nil {
		tool = function
	}
	return tool.Get("name") != nil && !slices.ContainsFunc(tool.Items, func(m value) bool {
		return !slices.Contains([]string{"type", "name", "description", "strict"}, m.Key)
	})
}

func noArguments(at *value) *value {
	return new(newObject(at,
		named("type", newString(at, "object")),
		named("properties", newObject(at)),
		named("additionalProperties", newBool(at, "false"))))
}

// inheritDefinitions gives a schema the definitions that were put beside it, in its wrapper.
func inheritDefinitions(schema, wrapper *value) {
	for _, m := range wrapper.Items {
		if keyword.HoldsDefinitions(m.Key) && schema.Kind == jsonvalue.Object && schema.Get(m.Key) == nil {
			schema.Items = append(schema.Items, m)
		}
	}
}
