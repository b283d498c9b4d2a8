package sample

import (
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/test/fixture"
)

func take(t *testing.T, g *grammar.Grammar, seed uint64, n int) (texts []string) {
	for text, err := range Texts(g, seed) {
		require.NoError(t, err)
		require.NoError(t, g.Check(text), text)
		if texts = append(texts, text); len(texts) == n {
			break
		}
	}
	require.Len(t, texts, n)
	return texts
}

// assertReadable also asserts that each of some patterns is found in a text.
func assertReadable(t *testing.T, texts []string, patterns ...string) {
	all := strings.Join(texts, "\n")
	assert.NotRegexp(t, `\\u|[\x00-\x08]|[ \t]{6}`, all)
	for _, text := range texts {
		assert.Less(t, len(text), 3*roomy)
	}
	assert.Greater(t, len(slices.Compact(slices.Sorted(slices.Values(texts)))), len(texts)/2)
	for _, pattern := range patterns {
		assert.Regexp(t, pattern, all)
	}
}

func TestSamplesOfSchemasPassAnotherValidator(t *testing.T) {
	t.Parallel()
	for source, patterns := range map[string][]string{
		`{"type":"object","properties":{"mail":{"type":"string","format":"email"},"day":{"type":"string","format":"date"},"n":{"type":"integer","minimum":1900,"maximum":2100}}}`: {`"mail": "\w+@\w+\.example"`, `"day": "(19|20)`, `"n": 19`, `"n": 20`},
		`{"anyOf":[{"type":"null"},{"type":"array","items":{"$ref":"#"},"minItems":3}]}`:                                                                                          {`\[\[`},
		`{"type":"array","items":{"type":"integer","minimum":1,"maximum":6},"uniqueItems":true,"minItems":6}`:                                                                     {`\[1`, `\[6`},
		`{"type":"object","not":{"propertyNames":{"not":{"const":"key7"}}},"patternProperties":{"[0-9]":{"type":"null"}}}`:                                                        {`"key7": null`},
		`{"type":"string","pattern":"^[A-Z]{2}-\\d{4}$"}`:                                                                                                                         nil,
		`{"type":"number","exclusiveMinimum":-0.02,"maximum":-0.01}`:                                                                                                              nil,
		`{"type":"object","patternProperties":{"^x-":{"type":"boolean"}},"additionalProperties":false,"minProperties":2}`:                                                         {`true`, `false`},
		`{"type":"array","items":{"enum":[1,2,3]},"not":{"uniqueItems":true}}`:                                                                                                    nil,
		`{"type":"array","items":{"type":"object","properties":{"a":{"type":"boolean"}},"additionalProperties":false},"uniqueItems":true,"minItems":2}`:                           nil,
	} {
		g, err := grammar.JSONSchema([]byte(source))
		require.NoError(t, err)
		document, err := jsonschema.UnmarshalJSON(strings.NewReader(source))
		require.NoError(t, err)
		compiler := jsonschema.NewCompiler()
		compiler.AssertFormat()
		require.NoError(t, compiler.AddResource("schema", document))
		validator := compiler.MustCompile("schema")

		texts := take(t, g, 1, 16)
		assertReadable(t, texts, patterns...)
		for _, text := range texts {
			value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
			require.NoError(t, err)
			assert.NoError(t, validator.Validate(value), text)
		}
	}
}

func TestSamplesOfOtherGrammars(t *testing.T) {
	t.Parallel()
	must := func(g *grammar.Grammar, err error) *grammar.Grammar {
		require.NoError(t, err)
		return g
	}
	catalog, err := grammar.ParseCatalog(fixture.Catalog)
	require.NoError(t, err)
	for g, patterns := range map[*grammar.Grammar][]string{
		must(grammar.Spec(catalog, grammar.Strict())):                                                    {`"none"`, `"orbit"`, `"star"`},
		must(grammar.Regexp(`[ぁ-ん]{3,6}|\p{Greek}+`)):                                                    {`\p{Hiragana}`, `\p{Greek}`},
		must(grammar.Regexp(`"[^"]*"(,"[^"]*")*`)):                                                       {`"[a-z]+ [a-z]+",`},
		must(grammar.GBNF("root ::= \"(\" root root root \")\" ws | [0-9]\nws ::= [ \\t\\n]*")):          {`\(\(`},
		must(grammar.Lark(`start: "<a>" /.*/ "</a>" %json {"type":"array","items":{"type":"boolean"}}`)): {`<a>[a-z ]+</a>\[true`},
	} {
		texts := take(t, g, 1, 24)
		assertReadable(t, texts, patterns...)
		assert.Equal(t, texts[:3], take(t, g, 1, 3))
		assert.NotEqual(t, texts[:3], take(t, g, 2, 3))
	}
}

func TestManyItemsThatMayNotRepeat(t *testing.T) {
	t.Parallel()
	for _, source := range []string{`{"type":"array","items":{"type":"integer"},"uniqueItems":true,"minItems":2000}`, `{"type":"object","minProperties":300}`} {
		g, err := grammar.JSONSchema([]byte(source))
		require.NoError(t, err)
		texts := take(t, g, 0, 2)
		assert.NotEqual(t, texts[0], texts[1])
	}
}

func TestAGrammarOfOneTextRepeatsIt(t *testing.T) {
	g, err := grammar.Regexp("a")
	require.NoError(t, err)
	assert.Equal(t, []string{"a", "a"}, take(t, g, 0, 2))
}

func TestAGrammarWithoutShortTextsIsAnError(t *testing.T) {
	t.Parallel()
	g, err := grammar.JSONSchema([]byte(`{"type":"array","minItems":120,"items":{"const":"` + strings.Repeat("x", 10_000) + `"}}`))
	require.NoError(t, err)
	var last error
	for _, last = range Texts(g, 0) {
		require.Error(t, last)
	}
	assert.ErrorIs(t, last, grammar.ErrLimit)
}

func TestAnExhaustingSearchIsGivenUpEarly(t *testing.T) {
	t.Parallel()
	g, err := grammar.JSONSchema([]byte(`{"type":"array","items":{"type":"object","properties":{"id":{"type":"integer"}},"required":["id"]},"uniqueItems":true,"minItems":1000000}`))
	require.NoError(t, err)
	var last error
	for _, last = range Texts(g, 0) {
		require.Error(t, last)
	}
	assert.ErrorContains(t, last, "in 4 attempts")
}
