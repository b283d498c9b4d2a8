package schema

import "strings"

// A Draft is a version of JSON Schema. Later ones are greater.
type Draft int

// The drafts that can be read.
const (
	Draft4    Draft = 4
	Draft6    Draft = 6
	Draft7    Draft = 7
	Draft2019 Draft = 2019
	Draft2020 Draft = 2020
)

// tooOld stands for the drafts that are recognised only to be refused.
const tooOld Draft = 3

var draftByPath = map[string]Draft{
	"draft-00": tooOld, "draft-01": tooOld, "draft-02": tooOld, "draft-03": tooOld,
	"draft-04": Draft4, "draft-05": Draft4, "draft-06": Draft6, "draft-07": Draft7,
	"draft/2019-09": Draft2019, "draft/2020-12": Draft2020,
}

// draftOf recognises a standard meta-schema, however its scheme and end are spelt.
func draftOf(uri string) (Draft, bool) {
	_, path, _ := strings.Cut(uri, "json-schema.org/")
	draft, ok := draftByPath[path[:max(strings.LastIndexByte(path, '/'), 0)]]
	return draft, ok
}

// since returns the first draft in which a keyword constrains, or 0 if it never
// does. Keywords that later drafts dropped keep their meaning.
func since(keyword string) Draft {
	switch keyword {
	case "type", "enum", "nullable", "format", "$ref", "allOf", "anyOf", "oneOf", "not",
		"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf",
		"minLength", "maxLength", "pattern", quoteKeyword,
		"items", "additionalItems", "minItems", "maxItems", "uniqueItems",
		"properties", "patternProperties", "additionalProperties", "required", "minProperties", "maxProperties", "dependencies":
		return Draft4
	case "const", "contains", "propertyNames":
		return Draft6
	case "if", "then", "else":
		return Draft7
	case "dependentRequired", "dependentSchemas", "minContains", "maxContains",
		"unevaluatedItems", "unevaluatedProperties", "$recursiveRef":
		return Draft2019
	case "prefixItems", "$dynamicRef":
		return Draft2020
	}
	return 0
}

// holdsNamedSchemas reports whether a keyword's value maps names to subschemas.
func holdsNamedSchemas(keyword string) bool {
	switch keyword {
	case "properties", "patternProperties", "dependencies", "dependentSchemas", "definitions", "$defs":
		return true
	}
	return false
}

// holdsSchemas reports whether a keyword's value is a subschema or a list of them.
func holdsSchemas(keyword string) bool {
	switch keyword {
	case "allOf", "anyOf", "oneOf", "not", "if", "then", "else", "items", "prefixItems", "additionalItems", "contains",
		"additionalProperties", "propertyNames", "unevaluatedItems", "unevaluatedProperties", "contentSchema":
		return true
	}
	return false
}
