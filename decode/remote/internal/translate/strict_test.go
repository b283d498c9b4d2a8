package translate_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode/remote/internal/translate"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
	"github.com/flangeway/flangeway/internal/schema/portable"
)

type stop struct {
	Name   string         `json:"name" jsonschema:"As on the sign"`
	Note   string         `json:"note,omitempty"`
	Delay  *int           `json:"delay,omitempty"`
	Counts map[string]int `json:"counts,omitempty"`
	Next   []stop         `json:"next,omitempty" jsonschema:"The stops after it"`
}

// assertStrict holds a schema to the rules of OpenAI's guide to structured outputs.
func assertStrict(t *testing.T, c translate.Constraint) {
	t.Helper()
	require.True(t, c.Strict, c.Text)
	root := must(jsonvalue.Parse(c.Text))
	assert.Equal(t, "object", root.Get("type").Text)
	portable.Walk(root, func(v *jsonvalue.Value) {
		assert.True(t, v.Get("type") != nil || v.Get("anyOf") != nil || v.Get("$ref") != nil && len(v.Items) == 1, c.Text)
		if name := v.Get("type"); name != nil && strings.Contains(jsonvalue.Write(name), "object") {
			assert.Equal(t, "false", v.Get("additionalProperties").Text)
			assert.Len(t, v.Get("required").Items, len(v.Get("properties").Items))
		}
	})
}

// restored maps a text back one character at a time.
func restored(c translate.Constraint, text string) string {
	r, out := c.Restorer(), ""
	for _, char := range text {
		out += r.Add(string(char))
	}
	return out + r.End()
}

func TestStrictModeIsMappedBack(t *testing.T) {
	const bare = `{"name":"é\"}","note":null,"delay":null,"counts":null,"next":null}`
	union := schema(`{"anyOf":[{"type":"object","properties":{"k":{"const":"a"},"x":{"type":"integer"}},"required":["k"]},
		{"type":"object","properties":{"k":{"const":"b"},"x":{"type":"string"}},"required":["k","x"]}]}`, grammar.ClosedObjects())
	for _, c := range []struct {
		g             *grammar.Grammar
		written, want string
	}{
		{must(grammar.For[stop]()), bare, `{"name":"é\"}","delay":null}`},
		{must(grammar.For[stop]()), `{ "name": "a", "note": "null", "delay": 3, "counts": [{"key": "x", "value": 1}, {"key": "", "value": 20}], "next": [` + bare + `] }`,
			`{"name":"a","note":"null","delay":3,"counts":{"x":1,"":20},"next":[{"name":"é\"}","delay":null}]}`},
		{must(grammar.For[[]int]()), `{"value": [1, 2]}`, `[1,2]`},
		{must(grammar.For[int]()), `{"value": 12 }`, `12`},
		{must(grammar.For[map[int][]string]()), `{"value":[{"key":"7","value":["a"]}]}`, `{"7":["a"]}`},
		{must(grammar.For[map[string]bool]()), `{"value":[]}`, `{}`},
		{union, `{"value":{"k":"a","x":null}}`, `{"k":"a"}`},
		{must(grammar.Compose(grammar.Choice(must(grammar.For[bool]()), union))), `{"value":true}`, `true`},
	} {
		s := sent(t, c.g, translate.OpenAI)
		assertStrict(t, s)
		assert.NoError(t, schema(s.Text).Check(c.written), s.Text)
		assert.Equal(t, c.want, s.Restore(c.written))
		assert.Equal(t, c.want, restored(s, c.written))
		assert.Equal(t, c.want, s.Restore(c.want), "a server that ignores the schema may write our own form")
		assert.NoError(t, c.g.Check(c.want))
	}
}

func TestWhatStrictModeWouldNarrowIsSentWithoutIt(t *testing.T) {
	var many []string
	for i := range 1001 {
		many = append(many, fmt.Sprint(i))
	}
	for _, source := range []string{
		`{"type":"object","properties":{"a":{"type":"string"}}}`,
		`{"type":"object","properties":{"a":{}},"required":["a"],"additionalProperties":false}`,
		`{"type":"object","properties":{"a":{"type":["string","null"]}},"additionalProperties":false}`,
		`{"type":["object","array"],"additionalProperties":{"type":"null"},"items":{"type":"null"}}`,
		`{"enum":[` + strings.Join(many, ",") + `]}`,
		strings.Repeat(`{"type":"array","items":`, 10) + `{"type":"null"}` + strings.Repeat("}", 10),
	} {
		c := sent(t, schema(source), translate.OpenAI)
		assert.False(t, c.Strict, source)
		assert.Regexp(t, `^\{"type":"object"`, c.Text)
	}
	c := sent(t, schema(`true`), translate.OpenAI)
	assert.Equal(t, `{"value":null}`, c.Restore(`{"value": {"value": null}}`))
}

func TestRestoringMendsNoBrokenText(t *testing.T) {
	for g, texts := range map[*grammar.Grammar][]string{
		must(grammar.For[int]()):            {`{"value":1 2}`, `{"value":1,"value":2}`, `{"value":1}2`, `{"value" 1}`, `{"value":1]`, `{}`},
		must(grammar.For[[]int]()):          {`{"value":[1,]}`, `{"value":[,1]}`, `{"value":[1`, `{"value":[1]]}`},
		must(grammar.For[map[string]int]()): {`{"value":[{"key":"a"}]}`, `{"value":[{"key":1,"value":1}]}`, `{"value":[1]}`, `{"value":[{"key":"a","value":1},{"key":"a","value":1}]}`},
		must(grammar.For[stop]()):           {`{"name":null}`, `{"name":"","note":nope}`, `{"name":"","note":null,}`, `{"name":""}{`},
	} {
		for _, text := range texts {
			got := sent(t, g, translate.OpenAI).Restore(text)
			assert.False(t, g.IsComplete(got), "%s became %s", text, got)
		}
	}
}

func FuzzRestorer(f *testing.F) {
	f.Add(`{"value":[{"name":"a","note":null,"counts":[{"key":"x","value":1}]}]}`)
	g := must(grammar.For[[]stop]())
	c := must(translate.Grammar(g, translate.OpenAI))
	strict := schema(c.Text)
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			t.Skip()
		}
		whole := c.Restore(text)
		require.Equal(t, whole, restored(c, text))
		if strict.IsComplete(text) && strings.Count(text, `"key"`) < 2 {
			_, err := jsonvalue.Parse(whole)
			require.NoError(t, err, whole)
		}
	})
}
