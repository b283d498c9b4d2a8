package lint

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
	"github.com/flangeway/flangeway/internal/schema/keyword"
)

// This file judges the keys that are no keywords.

// A fit reports whether a value could be that of some keyword.
type fit func(*value) bool

func ofKind(kinds ...jsonvalue.Kind) fit {
	return func(v *value) bool { return slices.Contains(kinds, v.Kind) }
}

var (
	aFlag    = ofKind(jsonvalue.Bool)
	aString  = ofKind(jsonvalue.String)
	aList    = ofKind(jsonvalue.Array)
	anObject = ofKind(jsonvalue.Object)
	aSchema  = ofKind(jsonvalue.Object, jsonvalue.Bool)
)

func aNumber(v *value) bool {
	return v.Kind == jsonvalue.Number || v.Kind == jsonvalue.String && isNumber(v.Text)
}

func isNumber(text string) bool {
	v, err := jsonvalue.Parse(text)
	return err == nil && v.Kind == jsonvalue.Number
}

func aBound(v *value) bool    { return aNumber(v) || aFlag(v) }
func someNames(v *value) bool { return isListOf(v, jsonvalue.String) }
func anItem(v *value) bool    { return looksLikeSchema(v) || keyword.IsType(v.Text) }
func aType(v *value) bool {
	return keyword.IsType(v.Text) || len(v.Items) > 0 && keyword.IsType(v.Items[0].Text)
}
func aReference(v *value) bool { return strings.Contains(v.Text, "#") }
func anyValue(*value) bool     { return true }

// fits has the keywords that a key may be a slip for.
var fits = map[string]fit{
	"type": aType, "enum": aList, "const": anyValue, "nullable": aFlag, "$ref": aReference,
	"allOf": aList, "anyOf": aList, "oneOf": aList, "not": anObject, "if": anObject, "then": anObject, "else": anObject,
	"minimum": aNumber, "maximum": aNumber, "exclusiveMinimum": aBound, "exclusiveMaximum": aBound, "multipleOf": aNumber,
	"minLength": aNumber, "maxLength": aNumber, "pattern": aString, "format": aString, keyword.Quote: aFlag,
	"items": anItem, "prefixItems": aList, "additionalItems": aSchema, "unevaluatedItems": aSchema, "uniqueItems": aFlag,
	"minItems": aNumber, "maxItems": aNumber, "contains": anObject, "minContains": aNumber, "maxContains": aNumber,
	"properties": anObject, "patternProperties": anObject, "propertyNames": anObject, "required": someNames,
	"additionalProperties": aSchema, "unevaluatedProperties": aSchema, "minProperties": aNumber, "maxProperties": aNumber,
	"dependencies": anObject, "dependentRequired": anObject, "dependentSchemas": anObject, keyword.Ordering: someNames,
}

// synonyms maps the folded words of other schema languages to keywords. Of several, the type chooses.
var synonyms = func() map[string][]string {
	table := map[string][]string{}
	for words, keywords := range map[string]string{
		"min":                                    "minimum minLength minItems minProperties",
		"max":                                    "maximum maxLength maxItems maxProperties",
		"minlen minsize mincount":                "minLength minItems minProperties",
		"maxlen maxsize maxcount":                "maxLength maxItems maxProperties",
		"minvalue ge gte inclusiveminimum":       "minimum",
		"maxvalue le lte inclusivemaximum":       "maximum",
		"gt minimumexclusive exclusivemin":       "exclusiveMinimum",
		"lt maximumexclusive exclusivemax":       "exclusiveMaximum",
		"divisibleby":                            "multipleOf",
		"regex regexp matches":                   "pattern",
		"unique":                                 "uniqueItems",
		"elements itemtype":                      "items",
		"fields props":                           "properties",
		"requiredproperties requiredfields":      "required",
		"allowadditionalproperties":              "additionalProperties",
		"types typ datatype":                     "type",
		"constant":                               "const",
		"enums enumvalues choices allowedvalues": "enum",
		"allowed values options":                 "enum",
	} {
		for word := range strings.FieldsSeq(words) {
			table[word] = strings.Fields(keywords)
		}
	}
	return table
}()

// byFold maps the folded keywords to the keywords.
var byFold = func() map[string]string {
	table := map[string]string{}
	for name := range fits {
		table[fold(name)] = name
	}
	return table
}()

var folds = slices.Sorted(maps.Keys(byFold))

// holdsData has the annotations whose values may look like anything, and so like a schema.
var holdsData = []string{
	"default", "example", "examples", "contentSchema", "definitions", "defs", "components", "xml", "externalDocs",
	"discriminator", "meta", "metadata", "options", "form", "ui", "uiSchema", "widget", "media", "links",
}

var (
	errMisplacedProperty = errors.New(`ignored, because it is no keyword; if it is a property, move it into "properties"`)
	errWrappedSchema     = errors.New("ignored, because it is no keyword; if this is the schema, give it alone, with the keywords beside it moved into it")
	errExtends           = errors.New(`ignored, because only draft 3 has this keyword; did you mean "allOf"?`)
)

func (s *subschema) unknown(m *value) error {
	if m.Kind == jsonvalue.Null || isSetAside(m.Key) {
		return nil
	}
	if meant := s.meant(m); meant != "" {
		return fmt.Errorf("ignored, because it is no keyword; did you mean %q?", meant)
	}
	switch {
	case !looksLikeSchema(m) || !s.allows(jsonvalue.Object) || slices.Contains(holdsData, m.Key) || strings.ContainsAny(m.Key, "$:@"):
		return nil
	case m.Key == "extends":
		return errExtends
	case slices.Contains([]string{"schema", "parameters", "input_schema", "inputSchema"}, m.Key) && !s.has("properties"):
		return errWrappedSchema
	}
	return errMisplacedProperty
}

// isSetAside reports whether a key is marked as an extension, or as a keyword that is switched off.
func isSetAside(key string) bool {
	return key == "" || strings.ContainsRune("_/#", rune(key[0])) || strings.HasPrefix(key, "x-") || strings.HasPrefix(key, "X-")
}

// meant returns the keyword that a member is a slip for, or "".
func (s *subschema) meant(m *value) string {
	word := fold(m.Key)
	candidates := synonyms[word]
	if name := nearestKeyword(word); name != "" && candidates == nil {
		// A misspelt keyword may be that of another type as well, as is max_length for a list.
		candidates = append([]string{name}, counterparts[name]...)
	}
	for _, name := range candidates {
		if kind, isTyped := kindOf[name]; isTyped && !s.allows(kind) || !fits[name](m) {
			continue
		}
		// Beside the keyword itself, the key is more likely a note for another tool.
		if s.has(name) || name == "enum" && s.has("oneOf", "anyOf", "const") {
			break
		}
		return name
	}
	return ""
}

// nearestKeyword returns the keyword that a folded word misspells, or "".
func nearestKeyword(word string) (name string) {
	if name, ok := byFold[word]; ok || word == "" {
		return name
	}
	least := 3
	for _, known := range folds {
		// Short words are close to many others, and few slips are in the first letter.
		allowed := min(len(known)/5, 2)
		if word[0] != known[0] || max(len(word)-len(known), len(known)-len(word)) > allowed {
			continue
		}
		if d := machine.EditDistance(word, known); d <= allowed && d < least {
			name, least = byFold[known], d
		}
	}
	return name
}
