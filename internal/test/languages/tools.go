package languages

import (
	"fmt"
	"strings"
)

// A parameter is a property of a tool's arguments. Its name and its value are phrases.
type parameter struct{ name, schema, value string }

// No two of these can get the same name.
var parameters = []parameter{
	{"${noun}_id", `{"type": "integer", "minimum": 1}`, "$count"},
	{"query", `{"type": "string", "description": "What to look for."}`, `"$remark"`},
	{"${noun}_note", `{"type": "string", "maxLength": 200}`, `"$remark"`},
	{"owner", `{"type": "string", "minLength": 1}`, `"$person"`},
	{"city", `{"type": "string"}`, `"$city"`},
	{"max_$measure", `{"type": "number", "minimum": 0, "maximum": 10000}`, "$decimal"},
	{"page_size", `{"type": "integer", "minimum": 1, "maximum": 100}`, "${digit}0"},
	{"include_$adjective", `{"type": "boolean"}`, "true"},
	{"${verb}_date", `{"type": "string", "format": "date"}`, `"202$digit-0$digit-1$digit"`},
	{"${noun}_code", `{"type": "string", "pattern": "^[A-Z]{2}-[0-9]+$"}`, `"QX-$count"`},
	{"order", `{"enum": ["ascending", "descending"]}`, `"descending"`},
	{"format", `{"type": "string", "enum": ["csv", "html", "json", "pdf"]}`, `"pdf"`},
	{"parent", `{"type": ["string", "null"]}`, "null"},
	{"${noun}_tags", `{"type": "array", "items": {"type": "string"}, "maxItems": 8}`, `["$adjective", "$noun"]`},
	{"${measure}_values", `{"type": "array", "items": {"type": "number"}, "minItems": 1}`, "[$decimal, $count, $decimal]"},
	{"labels", `{"type": "object", "additionalProperties": {"type": "string"}}`, `{"$noun": "$adjective"}`},
	{
		"location",
		`{"type": "object", "properties": {"lat": {"type": "number"}, "lon": {"type": "number"}}, "required": ["lat", "lon"]}`,
		`{"lat": $digit$digit.$count, "lon": -$digit.$count}`,
	},
	{
		"${noun}_filters",
		`{"type": "array", "items": {"type": "object", "properties": {"field": {"type": "string"}, "op": {"enum": ["eq", "lt", "gt"]},
		"value": {"anyOf": [{"type": "string"}, {"type": "number"}]}}, "required": ["field", "op", "value"], "additionalProperties": false}}`,
		`[{"field": "$measure", "op": "gt", "value": $count}, {"field": "city", "op": "eq", "value": "$city"}]`,
	},
}

// toolCalls is 128 tools, and replies that call one or two of them, some after a few words.
func toolCalls() Language {
	a := newAuthor(english)
	var tools, calls []string
	for taken := map[string]bool{}; len(tools) < 128; {
		if name := a.write("${verb}_$noun"); !taken[name] {
			taken[name] = true
			schema, arguments := a.signature()
			tools = append(tools, fmt.Sprintf(`{"name": %q, "parameters": %s}`, name, schema))
			calls = append(calls, BeforeArguments(name)+arguments+AfterArguments)
		}
	}
	a.book = phrasebook{"call": calls}
	var replies []string
	for range 16 {
		replies = append(replies, a.write("$call"), a.write("$paragraph\n$call"), a.write("$call\n$call"))
	}
	return Language{"tools", Tools, "[" + strings.Join(tools, ",\n") + "]", replies}
}

// signature returns the schema of a tool's arguments, and a phrase for arguments that fit it.
func (a author) signature() (schema, arguments string) {
	var properties, required, members []string
	for i, p := range a.Perm(len(parameters))[:1+a.IntN(6)] {
		name := `"` + a.write(parameters[p].name) + `"`
		properties = append(properties, name+": "+parameters[p].schema)
		needed := i == 0 || a.IntN(2) == 0
		if needed {
			required = append(required, name)
		}
		if needed || a.IntN(2) == 0 {
			members = append(members, name+": "+parameters[p].value)
		}
	}
	schema = fmt.Sprintf(`{"type": "object", "properties": {%s}, "required": [%s], "additionalProperties": %t}`,
		strings.Join(properties, ", "), strings.Join(required, ", "), a.IntN(4) == 0)
	return schema, "{" + strings.Join(members, ", ") + "}"
}

// BeforeArguments is a call of a tool, up to its arguments.
func BeforeArguments(name string) string {
	return "<tool_call>\n" + `{"name": "` + name + `", "arguments": `
}

// AfterArguments is the rest of a call.
const AfterArguments = "}\n</tool_call>"
