// Package keyword says which keywords JSON Schema has, and which of them hold subschemas.
package keyword

// The keywords of no draft that are enforced in all of them.
const (
	Quote    = "x-quote"          // ours
	Ordering = "propertyOrdering" // Gemini's
)

// Options is ours too. It holds a schema's options, and is read before the schema is.
const Options = "x-flangeway"

// Since returns the first draft in which a keyword constrains, by its number or its year,
// or 0 if it never does. Keywords that later drafts dropped keep their meaning.
func Since(keyword string) int {
	switch keyword {
	case "type", "enum", "nullable", "format", "$ref", "allOf", "anyOf", "oneOf", "not",
		"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf",
		"minLength", "maxLength", "pattern", Quote,
		"items", "additionalItems", "minItems", "maxItems", "uniqueItems",
		"properties", "patternProperties", "additionalProperties", "required", "minProperties", "maxProperties", "dependencies", Ordering:
		return 4
	case "const", "contains", "propertyNames":
		return 6
	case "if", "then", "else":
		return 7
	case "dependentRequired", "dependentSchemas", "minContains", "maxContains",
		"unevaluatedItems", "unevaluatedProperties", "$recursiveRef":
		return 2019
	case "prefixItems", "$dynamicRef":
		return 2020
	}
	return 0
}

// Constrains reports whether a keyword constrains in some draft.
func Constrains(keyword string) bool { return Since(keyword) != 0 }

// HoldsDefinitions reports whether a keyword's subschemas are there only to be referred to.
func HoldsDefinitions(keyword string) bool { return keyword == "$defs" || keyword == "definitions" }

// HoldsNamedSchemas reports whether a keyword's value maps names to subschemas.
func HoldsNamedSchemas(keyword string) bool {
	switch keyword {
	case "properties", "patternProperties", "dependencies", "dependentSchemas", "definitions", "$defs":
		return true
	}
	return false
}

// HoldsSchemas reports whether a keyword's value is a subschema or a list of them.
func HoldsSchemas(keyword string) bool {
	switch keyword {
	case "allOf", "anyOf", "oneOf", "not", "if", "then", "else", "items", "prefixItems", "additionalItems", "contains",
		"additionalProperties", "propertyNames", "unevaluatedItems", "unevaluatedProperties", "contentSchema":
		return true
	}
	return false
}

// IsType reports whether a name is one of those that the keyword type takes.
func IsType(name string) bool {
	switch name {
	case "null", "boolean", "integer", "number", "string", "array", "object":
		return true
	}
	return false
}
