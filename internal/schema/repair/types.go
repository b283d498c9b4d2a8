package repair

import (
	"slices"
	"strings"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
	"github.com/flangeway/flangeway/internal/schema/keyword"
)

// This file reads the names of types as Gemini and programming languages have them, and
// Python's ways to combine them, such as Optional[list[int]].

// typeNames maps names in lower case to those of the standard, or to "" for any type.
var typeNames = map[string]string{
	"null": "null", "none": "null", "nonetype": "null",
	"boolean": "boolean", "bool": "boolean",
	"integer": "integer", "int": "integer", "long": "integer", "int32": "integer", "int64": "integer", "bigint": "integer",
	"number": "number", "float": "number", "double": "number", "float32": "number", "float64": "number",
	"string": "string", "str": "string",
	"array": "array", "list": "array", "tuple": "array", "sequence": "array", "set": "array", "arraylist": "array",
	"object": "object", "dict": "object", "mapping": "object", "map": "object", "hashmap": "object",
	"any": "", "type_unspecified": "",
}

// typeFormats has the types that JSON writes as strings, with their formats.
var typeFormats = map[string]string{"date": "date", "datetime": "date-time", "date-time": "date-time", "uuid": "uuid"}

// longestType bounds the recursion into a type's arguments.
const longestType = 200

// A union is what a type's name says, in the standard's words.
type union struct {
	names    []string // nil for any type
	keywords []value  // that say more of one of them
}

// types repairs v's keyword type.
func (r *repairer) types(v *value) {
	written := v.Get("type")
	if written == nil || isStandard(written) {
		return
	}
	parts := []string{written.Text}
	if written.Kind == jsonvalue.Array {
		parts = nil
		for _, item := range written.Items {
			parts = append(parts, item.Text) // which for null is its name
		}
	}
	u, ok := r.readTypes(written, parts...)
	if !ok || slices.ContainsFunc(u.keywords, func(m value) bool { return v.Get(m.Key) != nil }) {
		return
	}
	if written.Text == "INTEGER" || written.Text == "NUMBER" {
		unquoteNumbers(v.Get("enum"))
	}
	i := slices.IndexFunc(v.Items, func(m value) bool { return m.Key == "type" })
	v.Items, r.changed = slices.Replace(v.Items, i, i+1, u.schema(written).Items...), true
}

// readTypes is parseUnion within the budget, since a short name can stand for several subschemas.
func (r *repairer) readTypes(at *value, names ...string) (union, bool) {
	for _, name := range names {
		if !r.spend(at, min(len(name), longestType)) {
			return union{}, false
		}
	}
	return parseUnion(at, names)
}

func isStandard(types *value) bool {
	if types.Kind == jsonvalue.Array {
		return !slices.ContainsFunc(types.Items, func(item value) bool { return item.Kind != jsonvalue.String || !keyword.IsType(item.Text) })
	}
	return keyword.IsType(types.Text)
}

func isNumeric(name string) bool {
	standard := typeNames[strings.ToLower(name)]
	return standard == "integer" || standard == "number"
}

// unquoteNumbers repairs one of Gemini's enums, which hold only strings whatever their type is.
func unquoteNumbers(enum *value) {
	if enum == nil {
		return
	}
	for i, item := range enum.Items {
		if isNumber(item.Text) {
			enum.Items[i].Kind = jsonvalue.Number
		}
	}
}

// nullBranches reads {"type": null} among alternatives as the type null. Elsewhere it is a
// keyword that was not set, but here that would make the other alternatives pointless.
func (r *repairer) nullBranches(list *value) {
	if list.Key != "anyOf" && list.Key != "oneOf" {
		return
	}
	for _, branch := range list.Items {
		if t := branch.Get("type"); len(branch.Items) == 1 && is(t, jsonvalue.Null) {
			r.replace(t, newString(t, "null"))
		}
	}
}

// schema returns the union as a subschema in the place of at.
func (u union) schema(at *value) value {
	var names []value
	for _, name := range u.names {
		names = append(names, newString(at, name))
	}
	switch len(names) {
	case 0:
		return newObject(at)
	case 1:
		return newObject(at, append([]value{named("type", names[0])}, u.keywords...)...)
	}
	return newObject(at, append([]value{named("type", newArray(at, names...))}, u.keywords...)...)
}

// parseUnion reports false for a part that is no type, and for two that may say different things of one kind of value.
func parseUnion(at *value, parts []string) (u union, ok bool) {
	isAny := false
	for _, part := range parts {
		next, ok := parseType(at, part)
		if !ok {
			return union{}, false
		}
		for _, name := range next.names {
			if !slices.Contains(u.names, name) {
				u.names = append(u.names, name)
			} else if name != "null" && len(u.keywords)+len(next.keywords) > 0 {
				return union{}, false
			}
		}
		u.keywords = append(u.keywords, next.keywords...)
		isAny = isAny || next.names == nil
	}
	if isAny {
		return union{}, true
	}
	return u, true
}

func parseType(at *value, text string) (u union, ok bool) {
	if len(text) > longestType {
		return union{}, false
	}
	if parts := splitOutsideBrackets(text, '|'); len(parts) > 1 {
		return parseUnion(at, parts)
	}
	if item, ok := strings.CutSuffix(strings.TrimSpace(text), "[]"); ok { // as TypeScript and Java have it
		held, ok := parseType(at, item)
		return union{[]string{"array"}, []value{named("items", held.schema(at))}}, ok
	}
	name, rest, isGeneric := strings.Cut(strings.TrimSpace(text), "[")
	name = strings.TrimPrefix(strings.ToLower(name), "typing.")
	var arguments []string
	if isGeneric {
		if rest, ok = strings.CutSuffix(rest, "]"); !ok {
			return union{}, false
		}
		arguments = splitOutsideBrackets(rest, ',')
	}
	switch {
	case name == "optional" && len(arguments) == 1:
		return parseUnion(at, append(arguments, "null"))
	case name == "union" && isGeneric:
		return parseUnion(at, arguments)
	case typeFormats[name] != "" && !isGeneric:
		return union{[]string{"string"}, []value{named("format", newString(at, typeFormats[name]))}}, true
	}
	standard, ok := typeNames[name]
	if !ok || standard == "" {
		return union{}, ok && !isGeneric
	}
	u.names = []string{standard}
	if name == "set" {
		u.keywords = []value{named("uniqueItems", newBool(at, "true"))}
	}
	var key string // that says what the container holds
	switch {
	case !isGeneric:
		return u, true
	case standard == "array" && name != "tuple" && len(arguments) == 1:
		key = "items"
	case standard == "object" && len(arguments) == 2 && strings.TrimSpace(arguments[0]) == "str":
		key = "additionalProperties"
	default:
		return union{}, false
	}
	held, ok := parseType(at, arguments[len(arguments)-1])
	u.keywords = append(u.keywords, named(key, held.schema(at)))
	return u, ok
}

func splitOutsideBrackets(text string, separator byte) (parts []string) {
	start, depth := 0, 0
	for i := range len(text) {
		switch b := text[i]; {
		case b == '[':
			depth++
		case b == ']':
			depth--
		case b == separator && depth == 0:
			parts, start = append(parts, text[start:i]), i+1
		}
	}
	return append(parts, text[start:])
}
