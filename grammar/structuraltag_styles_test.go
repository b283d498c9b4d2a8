package grammar_test

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
	"github.com/flangeway/flangeway/internal/test/fixture"
)

func styled(style, schema string, fields ...string) string {
	return fmt.Sprintf(`{"type": "json_schema", "style": %q, %s "json_schema": %s}`, style, strings.Join(fields, ""), schema)
}

// qwen writes keys and values in turn as Qwen3-Coder does.
func qwen(members ...string) (text string) {
	for i := 0; i < len(members); i += 2 {
		text += "<parameter=" + members[i] + ">" + members[i+1] + "</parameter>\n"
	}
	return text
}

const anyOrder = `"any_order": true,`

var styleMeanings = map[string]meaning{
	"a string's own schema": {
		styled("qwen_xml", `{"properties": {"a": {"type": "string", "pattern": "^x", "minLength": 2, "maxLength": 3}, "d": {"type": "string", "format": "date"}}}`),
		texts(qwen("a", "\nxyz\n"), qwen("a", `x"`, "d", "2024-02-29")), texts(qwen("a", "x"), qwen("a", "xyzw"), qwen("a", "yx"), qwen("d", "2023-02-29")),
	},
	"a string cannot hold its end": {
		styled("qwen_xml", `{"properties": {"a": {"type": "string", "pattern": "^[^]+$"}}, "required": ["a"]}`),
		texts(qwen("a", "</parameter")), texts(qwen("a", "x</parameter>y")),
	},
	"logic across keys": {
		styled("qwen_xml", `{"properties": {"k": {"enum": ["n", "b"]}, "v": {}}, "required": ["k", "v"],
			"if": {"properties": {"k": {"const": "n"}}}, "then": {"properties": {"v": {"$ref": "#/$defs/n"}}},
			"else": {"properties": {"v": {"type": "boolean"}}}, "$defs": {"n": {"type": "integer", "multipleOf": 3}}}`),
		texts(qwen("k", "n", "v", "6"), qwen("k", "b", "v", "true")), texts(qwen("k", "n", "v", "7"), qwen("k", "b", "v", "6")),
	},
	"JSON within": {
		styled("qwen_xml", `{"properties": {"a": {"type": "array", "uniqueItems": true}}}`),
		texts(qwen("a", ` [1, "</parameter>"] `)), texts(qwen("a", "[1, 1]"), qwen("a", "x")),
	},
	"a declared key is no other key": {
		styled("qwen_xml", `{"properties": {"n": {"type": "null"}}, "patternProperties": {"^x-": {"type": "integer"}}, "additionalProperties": {"type": "boolean"}}`),
		texts(qwen("n", "null", "x-1", "1", "m", "true")), texts(qwen("n", "true"), qwen("x-1", "true"), qwen("m", "1")),
	},
	"counts of keys": {
		styled("qwen_xml", `{"properties": {"a": {}, "b": {}, "c": {}}, "minProperties": 1, "maxProperties": 2}`),
		texts(qwen("b", ""), qwen("a", "", "c", "")), texts("", qwen("a", "", "b", "", "c", ""), qwen("c", "", "a", "")),
	},
	"any order": {
		styled("qwen_xml", `{"properties": {"a": {}, "b": {}, "c": {}}, "required": ["b"]}`, anyOrder),
		texts(qwen("c", "", "b", "", "a", "")), texts(qwen("c", "", "a", ""), qwen("b", "", "b", "")),
	},
	"many keys in any order": {
		styled("qwen_xml", `{"properties": {"a": {}, "b": {}, "c": {}, "d": {}, "e": {}, "f": {}, "g": {}, "h": {}, "i": {}, "j": {}, "k": {}}, "required": ["b"]}`, anyOrder),
		texts(qwen("k", "", "b", "", "a", "")), texts(qwen("k", "", "a", ""), qwen("b", "", "b", "")),
	},
	"the schema's own order": {
		styled("qwen_xml", `{"properties": {"a": {}, "b": {}}, "propertyOrdering": ["b", "a"]}`, anyOrder),
		texts(qwen("b", "", "a", "")), texts(qwen("a", "", "b", "")),
	},
	"any arguments":    {styled("qwen_xml", "true"), texts("", qwen("x", "1", "y", "z")), texts("x", qwen("1", "x"))},
	"a value alone":    {styled("qwen_xml", `{"enum": ["a", 1]}`), texts("a", "1"), texts(`"a"`)},
	"a label and kind": {styled("kimi_k3_xml", `{"properties": {"a&\"": {"type": ["null", "integer"]}}}`), texts(kimi("null", "null"), kimi("number", "1")), texts(kimi("null", "1"))},
	"recursion": {
		styled("gemma", `{"type": "object", "properties": {"kids": {"type": "array", "items": {"$ref": "#"}}, "s": {"type": "string", "maxLength": 1}}}`),
		texts(`{kids: [{}, {kids:[],s:<|"|>"<|"|>}]}`), texts(`{kids:[1]}`, `{kids:[{},]}`, `{s:<|"|>ab<|"|>}`, `{s:"a"}`),
	},
	"exclusions": {
		styled("json", `{"properties": {"d": {"format": "date"}}, "additionalProperties": true}`, `"excludes": ["-"],`),
		texts(`{"d": "2024-01-01", "a": [-1]}`), texts(`{"a-": 1}`, `{"a": [{"b": "-"}]}`, `{"a": "\u002d"}`),
	},
}

func kimi(kind, value string) string {
	return `<|open|>argument key="a&amp;&quot;" type="` + kind + `"<|sep|>` + value + "<|close|>argument<|sep|>"
}

func TestStyles(t *testing.T) { structuralTag.checkMeanings(t, styleMeanings) }

func TestStylesRefuseWhatRulesCannotRemember(t *testing.T) {
	structuralTag.checkFaults(t, errors.ErrUnsupported, map[string]string{
		styled("gemma", `‸{"properties": {"a": {"uniqueItems": true}}}`):                            "uniqueItems",
		styled("qwen_xml", `‸{"minProperties": 2}`):                                                 "minProperties",
		styled("qwen_xml", `‸{"not": {"additionalProperties": {"type": "null"}}}`):                  "can only be checked",
		styled("glm_xml", `‸{"required": ["a","b","c","d","e","f","g","h","i","j","k"]}`, anyOrder): "more than 10 required keys",
	})
}

func TestAStyledSchemaKeepsItsWarnings(t *testing.T) {
	g, err := structuralTag(styled("qwen_xml", `{"properties": {"a": {"type": "string", "format": "colour"}, "n": {"type": "integer"}}}`))
	require.NoError(t, err)
	require.Len(t, g.Warnings(), 1)
	assert.Equal(t, "/properties/a/format", g.Warnings()[0].Pointer)
}

// spellers write a value in the styles that tell strings from other values, and pad none.
var spellers = map[string]func(*jsonvalue.Value) string{"gemma": asGemma, "deepseek_xml": asDeepSeek}

func asGemma(v *jsonvalue.Value) string {
	var items []string
	for i := range v.Items {
		items = append(items, asGemma(&v.Items[i]))
		if v.Kind == jsonvalue.Object {
			items[i] = v.Items[i].Key + ":" + items[i]
		}
	}
	switch v.Kind {
	case jsonvalue.String:
		return `<|"|>` + v.Text + `<|"|>`
	case jsonvalue.Array:
		return "[" + strings.Join(items, ",") + "]"
	case jsonvalue.Object:
		return "{" + strings.Join(items, ",") + "}"
	}
	return v.Text
}

func asDeepSeek(v *jsonvalue.Value) (text string) {
	for _, m := range v.Items {
		value := m.Text
		if m.Kind != jsonvalue.String {
			value = jsonvalue.Write(&m)
		}
		text += fmt.Sprintf(`<｜DSML｜parameter name="%s" string="%t">%s</｜DSML｜parameter>`, m.Key, m.Kind == jsonvalue.String, value)
	}
	return text
}

// The JSON machine is the twin: a value must be allowed in a style if and only if it is as JSON.
func TestStylesAllowWhatJSONDoes(t *testing.T) {
	t.Parallel()
	oddKey := regexp.MustCompile(`"(é\.|\\n|)":`) // which a style spells only if the schema names it
	r, verdicts := fixture.NewRandom(1), map[bool]int{}
	for i := range 750 {
		schema, order := `{"allOf": [{"type": "object"}, `+r.Schema(2)+"]}", []string{"", anyOrder}[i%2]
		asJSON, err := structuralTag(styled("json", schema, order))
		if err != nil {
			continue
		}
		for style, spell := range spellers {
			g, err := structuralTag(styled(style, schema, order))
			if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, grammar.ErrUnsatisfiable) {
				continue
			}
			require.NoError(t, err, schema)
			for range 30 {
				text := r.Value(2)
				v, err := jsonvalue.Parse(text)
				require.NoError(t, err)
				if v.Kind != jsonvalue.Object || oddKey.MatchString(text) {
					continue
				}
				want := asJSON.IsComplete(text)
				verdicts[want]++
				require.Equal(t, want, g.IsComplete(spell(v)), "%s in %s under %s %s", text, style, order, schema)
			}
		}
	}
	assert.Greater(t, min(verdicts[true], verdicts[false]), 1000)
}
