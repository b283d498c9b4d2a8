package translate_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode/remote/internal/translate"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
	"github.com/flangeway/flangeway/internal/schema/portable"
	"github.com/flangeway/flangeway/internal/test/fixture"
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

// strictForms lists ways in which a server in strict mode might write a value under a part of its schema.
func strictForms(v, s, root *jsonvalue.Value) (forms []string) {
	if ref := s.Get("$ref"); ref != nil {
		return strictForms(v, root.Follow(ref.Text[1:]), root)
	}
	if branches := s.Get("anyOf"); branches != nil {
		for i := range branches.Items {
			forms = append(forms, strictForms(v, &branches.Items[i], root)...)
		}
		return forms
	}
	forms, brackets := []string{""}, "[]"
	add := func(before string, ways []string, after string) {
		var longer []string
		for _, form := range forms {
			for _, way := range ways {
				longer = append(longer, form+","+before+way+after)
			}
		}
		forms = slices.Compact(longer)
	}
	switch properties, items := s.Get("properties"), s.Get("items"); {
	case v.Kind == jsonvalue.Object && properties != nil:
		brackets = "{}"
		for _, p := range properties.Items {
			add(jsonvalue.Quote(p.Key)+":", strictForms(cmp.Or(v.Get(p.Key), &jsonvalue.Value{Text: "null"}), &p, root), "")
		}
	case v.Kind == jsonvalue.Object && items != nil:
		for _, m := range v.Items {
			add(`{"key":`+jsonvalue.Quote(m.Key)+`,"value":`, strictForms(&m, items.Follow("/properties/value"), root), "}")
		}
	case items != nil && v.Kind == jsonvalue.Array:
		for _, item := range v.Items {
			add("", strictForms(&item, items, root), "")
		}
	default:
		return []string{jsonvalue.Write(v)}
	}
	for i, form := range forms {
		forms[i] = brackets[:1] + strings.TrimPrefix(form, ",") + brackets[1:]
	}
	return forms
}

func typedSchema(r fixture.Random, depth int) string {
	switch n := r.IntN(6); {
	case depth == 0:
		return `{"type":` + r.Pick([]string{`"string"`, `"number"`, `["string","number","boolean"]`, `["string","number","null"]`}) + `}`
	case n == 0:
		return `{"type":"array","items":` + typedSchema(r, depth-1) + `}`
	case n == 1:
		return `{"type":"object","additionalProperties":` + typedSchema(r, depth-1) + `}`
	case n < 4:
		return `{"anyOf":[` + typedSchema(r, depth) + "," + typedSchema(r, depth-1) + `]}`
	}
	return fmt.Sprintf(`{"type":"object","properties":{%s:%s,"ab":%s},"required":%s,"additionalProperties":false}`,
		r.Pick([]string{`"a"`, `"b"`}), typedSchema(r, depth-1), typedSchema(r, 0), r.Pick([]string{`[]`, `["ab"]`}))
}

func TestStrictModeLosesNoValue(t *testing.T) {
	t.Parallel()
	compared := 0
	for seed := range uint64(300) {
		r := fixture.NewRandom(seed)
		source := typedSchema(r, 2)
		g := schema(source)
		c := sent(t, g, translate.OpenAI)
		if !c.Strict {
			continue
		}
		assertStrict(t, c)
		root, strict := must(jsonvalue.Parse(c.Text)), schema(c.Text)
		for range 100 {
			want := r.Value(2)
			if !g.IsComplete(want) {
				continue
			}
			compared++
			written := want
			if root.Get("properties").Get("value") != nil {
				written = `{"value":` + want + `}`
			}
			require.True(t, slices.ContainsFunc(strictForms(must(jsonvalue.Parse(written)), root, root), func(form string) bool {
				return strict.IsComplete(form) && assert.ObjectsAreEqual(decoded(want), decoded(c.Restore(form)))
			}), "%s\n%s\n%s", want, source, c.Text)
		}
	}
	assert.Greater(t, compared, 2000)
}

func decoded(text string) (v any) {
	if err := json.Unmarshal([]byte(text), &v); err != nil {
		return err
	}
	return v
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
