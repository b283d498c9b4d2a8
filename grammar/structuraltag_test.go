package grammar_test

import (
	"errors"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/grammar"
)

func ExampleStructuralTag() {
	g, err := grammar.StructuralTag([]byte(`{"type": "structural_tag", "format": {
		"type": "triggered_tags",
		"triggers": ["<function="],
		"tags": [{
			"begin": "<function=roll>",
			"content": {"type": "json_schema", "style": "qwen_xml", "json_schema": {
				"properties": {"sides": {"type": "integer", "minimum": 4}}, "required": ["sides"]}},
			"end": "</function>"}]}}`))
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(g.Status("No dice."))
	fmt.Println(g.Status("Rolling. <function=roll><parameter=sides>20</parameter></function>"))
	fmt.Println(g.Status("Rolling. <function=roll><parameter=sides>2</parameter></function>"))
	// Output:
	// complete
	// complete
	// invalid
}

var structuralTag = notation(func(source string, opts ...grammar.Option) (*grammar.Grammar, error) {
	return grammar.StructuralTag([]byte(source), opts...)
})

const legacyTag = `"structures": [{"begin": "<f=a>", "schema": {"type": "integer"}, "end": "</f>"},
	{"begin": "<f=b>", "schema": "{\"type\": \"null\"}", "end": ""}], "triggers": ["<f="]}`

var tagMeanings = map[string]meaning{
	"the older form": {`{"type": "structural_tag", ` + legacyTag, texts("", "x<f=a>1</f>y<f=b>null"), texts("<f=a> 1</f>", "<f=c>", "<f=b>1")},
	"the older form, as SGLang sends it": {
		`{"structures": [{"begin": "<f>", "schema": null, "end": ";"}], "triggers": ["<f"], "at_least_one": true}`, texts("<f>[1]; x"), texts("", "x<f>1;"),
	},
	"a request":                  {`{"model": "m", "response_format": {"type": "structural_tag", "format": {"value": "a"}}}`, texts("a"), texts("")},
	"no type at the top":         {"{" + legacyTag, texts("<f=b>null."), texts("<f=")},
	"types that are left out":    {`{"format": {"elements": [{"value": "a"}, {"begin": "(", "content": {"pattern": "."}, "end": ")"}]}}`, texts("a(\n)"), texts("a()")},
	"null and other fields":      {`{"type": "any_text", "max_chars": null, "excludes": ["a"], "description": "Prose."}`, texts("b"), texts("a")},
	"a trigger with no tag":      {`{"triggers": ["<a", "<b"], "tags": [{"begin": "<a>", "content": {"value": ""}, "end": ""}]}`, texts("<a>"), texts("<b", "<b>")},
	"one trigger starts another": {`{"rules": [["a", {"value": "1"}], ["ab", {"value": "2"}]]}`, texts("a1ab2"), texts("ab1", "a2")},
	"the order of keys": {
		styled("json", `{"properties": {"a": {}, "b": {}}}`), texts(`{"a": 1, "b": 2}`), texts(`{"b": 2, "a": 1}`, `{"c": 1}`, ` {}`),
	},
	"keys in any order": {
		styled("json", `{"properties": {"a": {}, "b": {}}, "required": ["a"]}`, anyOrder), texts(`{"b": 2, "a": 1}`), texts(`{"b": 2}`, `{"a": 1, "a": 1}`),
	},
	"no whitespace":    {styled("json", "true", `"max_whitespace_cnt": 0,`), texts("[1,2]"), texts("[1, 2]")},
	"a schema in Lark": {`{"grammar": "start: \"a\" %json {\"type\": \"null\"}", "syntax": "lark"}`, texts("anull"), texts("a1")},
}

func TestStructuralTag(t *testing.T) { structuralTag.checkMeanings(t, tagMeanings) }

func FuzzStructuralTag(f *testing.F) {
	seeds := map[string]meaning{}
	maps.Copy(seeds, tagMeanings)
	maps.Copy(seeds, styleMeanings)
	for _, r := range recordings(f) {
		if r.EBNF != "" {
			seeds[string(r.Tag)] = meaning{source: string(r.Tag), accept: texts(string(r.Accept[0]))}
		}
	}
	structuralTag.fuzz(f, seeds)
}

func TestStructuralTagFaults(t *testing.T) {
	const content = `"content": {"value": ""}, "end": ""`
	structuralTag.checkFaults(t, nil, map[string]string{
		"{\"format\":\n {\"é\" ‸1}}":              "expected",
		`‸[]`:                                     "found an array, expected an object",
		`‸{}`:                                     `"type" is missing`,
		`‸{"type": "structural_tag"}`:             `"format" is missing`,
		`{"type": ‸"tag", "format": {}}`:          `expected "structural_tag"`,
		`{"type": ‸"trigered_tags"}`:              `did you mean "triggered_tags"?`,
		`{"type": ‸"xml"}`:                        "expected one of const_string, ",
		`{"type": "any_text", "exclude": ‸["a"]}`: `did you mean "excludes"?`,
		`{"type": "any_text", "excludes": [‸""]}`: "empty",
		`{"type": "any_text", "max_chars": ‸1.5}`: "expected an integer from 0 up",
		`{"type": "const_string", "value": ‸1}`:   "found 1, expected a string",
		`{"value": ‸"\ud800"}`:                    "half a surrogate pair",
		`{"type": "or", "elements": ‸[]}`:         "is empty",
		`‸{"min": 2, "max": 1, "content": {}}`:    "the smaller one",
		`{"rules": [‸["a"]]}`:                     "a trigger and a format",
		`{"pattern": ‸"("}`:                       "in the pattern",
		`{"grammar": ‸"root ::=\n x"}`:            `line 2, column 2: "x" is not defined`,
		`{"grammar": "a", "syntax": ‸"yacc"}`:     "expected one of ebnf, lark",
		`{"json_schema": {}, "style": ‸"qwen"}`:   "expected one of json, ",
		`{"json_schema": {"minimum": ‸"one"}}`:    "minimum at #/minimum",
		`{"token": ‸-1}`:                          "from 0 up",
		`{"triggers": ["<a"], "tags": [{"begin": ‸"<b>", ` + content + `}]}`:           "none of the triggers",
		`{"triggers": ["<", "<a"], "tags": [{"begin": ‸"<a>", ` + content + `}]}`:      "expected only one",
		`{"triggers": ["<a"], "tags": [{"begin": ‸{"token": 1}, ` + content + `}]}`:    "expected a string",
		`{"trigger_tokens": [1], "tags": [{"begin": ‸"<a>", ` + content + `}]}`:        "expected a token",
		`{"trigger_tokens": [1], "tags": [{"begin": ‸{"token": 2}, ` + content + `}]}`: "none of the triggers",
		`{"triggers": ["a"], "structures": [‸{"begin": "a", "end": ""}]}`:              `"schema" is missing`,
	})
}

func TestStructuralTagWrapsTheErrorsOfItsParts(t *testing.T) {
	_, err := structuralTag(`{"json_schema": {"minimum": "one"}}`)
	e, ok := errors.AsType[*grammar.SchemaError](err)
	require.True(t, ok, err)
	assert.Equal(t, "/minimum", e.Pointer)

	_, err = structuralTag(`{"grammar": "root ::= \"a\" root"}`)
	assert.ErrorIs(t, err, grammar.ErrUnsatisfiable)
	assert.ErrorContains(t, err, "the rule root can never end")
}

func TestStructuralTagOptionsReachItsSchemas(t *testing.T) {
	g, err := structuralTag(styled("json", `{"format": "date"}`), grammar.Compact(), grammar.FormatsAsAnnotations())
	require.NoError(t, err)
	assert.NoError(t, g.Check(`"today"`))
	assert.Error(t, g.Check(`[ ]`))
}

func TestStructuralTagLimits(t *testing.T) {
	t.Parallel()
	many := func(n int, format string) string {
		items := make([]string, n)
		for i := range items {
			items[i] = fmt.Sprintf(format, i)
		}
		return strings.Join(items, ",")
	}
	structuralTag.checkLimits(t, map[string]string{
		"depth":    strings.Repeat(`{"content":`, 1<<20),
		"a count":  `{"min": 1e99, "max": -1, "content": {"value": "a"}}`,
		"tokens":   `{"type": "any_tokens", "max_tokens": 2000000000}`,
		"triggers": `{"rules": [` + many(20_000, `["<%d>", {"value": ""}]`) + `]}`,
		"excludes": `{"excludes": [` + many(100_000, `"<%d>"`) + `]}`,
		"schemas":  `{"elements": [` + many(20_000, `{"json_schema": {"const": %d}}`) + `]}`,
		"ends":     `{"begin": "", "end": [` + many(5000, `"<%d>"`) + `], "content": {"elements": [` + many(5000, `{"excludes": ["%d"]}`) + `]}}`,
		"items":    styled("gemma", `{"maxItems": 100000000}`),
	})
}
