package constraint_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/test/fixture"
)

// after returns a matcher that has taken text, under a vocabulary that starts with the bytes.
func after(t testing.TB, g *grammar.Grammar, v *constraint.Vocabulary, text string) *constraint.Matcher {
	m := start(t, g, v)
	for i := range len(text) {
		require.NoError(t, m.Accept(int(text[i])))
	}
	return m
}

func TestForced(t *testing.T) {
	v := awkwardVocabulary(t)
	for text, want := range map[string]string{
		``: `{"sim":"`, `{"sim":"o`: `rbit","op":"`, `{"sim":"s`: ``, `{"sim":"n`: `one"}`, `{"sim":"none"}`: ``,
	} {
		assert.Equal(t, want, string(after(t, astroSpec(t), v, text).Forced()), text)
	}
	assert.Empty(t, after(t, schemaGrammar(t, `{"enum":[1]}`), v, "1").Forced(), "it may end, so nothing is forced")
}

func TestCompletionIsShortest(t *testing.T) {
	v := awkwardVocabulary(t)
	const tree = `{"anyOf":[{"type":"object","required":["left","right"],"additionalProperties":{"$ref":"#"}},{"enum":["longer","leaf"]}]}`
	for _, c := range [][3]string{
		{tree, ``, `"leaf"`},
		{tree, `{"ri`, `ght":"leaf","left":"leaf"}`},
		{`{"type":"array","minItems":3,"uniqueItems":true,"items":{"type":"integer","minimum":9}}`, `[`, `9,10,11]`},
		{`{"type":"array","contains":{"const":true}}`, `[1`, `,true]`},
		{`{"type":"string","pattern":"^x+(-long|y)$","minLength":4}`, `"`, `xxxy"`},
		{`{"type":"string"}`, `"\ud83`, `0\udc00"`},
		{`{"exclusiveMinimum":4,"exclusiveMaximum":5}`, `4`, `.1`},
		{`{"type":"array","items":{"type":"integer"},"contains":{"const":42}}`, ``, `[42]`},
		{`{"type":"array","items":{"type":"object"},"contains":{"required":["p"]}}`, `[{}`, `,{"p":0}]`},
		{`{"type":"array","allOf":[{"contains":{"const":"x"}},{"contains":{"const":"y"}}]}`, ``, `["x","y"]`},
		{`{"type":"object","not":{"additionalProperties":{"type":"integer"}}}`, ``, `{"":""}`},
		{`{"type":"integer","multipleOf":64,"minimum":200}`, ``, `256`},
		{`{"enum":[123456789,5000]}`, ``, `5000`},
		{`{"type":"string","pattern":"€$"}`, ``, `"€"`},
		{`{"type":"object","properties":{"a":{"$ref":"#"}},"minProperties":2}`, `{"":0`, `,"b":0}`},
		{`{"minProperties":2}`, `{`, `"":0,"a":0}`},
		{`{"oneOf":[{"required":["aaaaaaaa"]},{"required":["b"]}]}`, `{"x":1`, `,"b":0}`},
	} {
		g := schemaGrammar(t, c[0])
		tokens, err := after(t, g, v, c[1]).Completion(100)
		require.NoError(t, err, c)
		rest := ""
		for _, token := range tokens {
			rest += string(v.Piece(token))
		}
		assert.True(t, g.IsComplete(c[1]+rest), c)
		assert.Len(t, rest, len(c[2]), "as long as %s", c[2])
	}
}

func TestEveryPrefixHasACompletion(t *testing.T) {
	t.Parallel()
	v := awkwardVocabulary(t)
	completions := 0
	for seed := range uint64(800) {
		r := fixture.NewRandom(seed)
		g, err := grammar.JSONSchema([]byte(r.Schema(1+r.IntN(2))), [][]grammar.Option{nil, {grammar.DeclaredOrder()}}[seed%2]...)
		if !compiled(t, err) {
			continue
		}
		m, text := start(t, g, v), ""
		for range 8 {
			tokens, err := m.Completion(1000)
			if errors.Is(err, constraint.ErrNoCompletion) && g.MayDeadEnd() {
				break
			}
			require.NoError(t, err, "after %s under %s", text, g.Schema())
			finished := m.Clone()
			for _, token := range tokens {
				require.NoError(t, finished.Accept(token))
			}
			require.True(t, finished.Complete())
			completions++
			if m.Done() {
				break
			}
			next := allowed(t, m, v)
			token := next[r.IntN(len(next))]
			require.NoError(t, m.Accept(token))
			text += string(v.Piece(token))
		}
	}
	assert.Greater(t, completions, 3700)
}

func TestCompletionErrors(t *testing.T) {
	g := schemaGrammar(t, `{"type":"array","minItems":1000000}`)
	_, err := start(t, g, awkwardVocabulary(t)).Completion(50)
	assert.ErrorIs(t, err, constraint.ErrNoRoom)
	_, err = start(t, metaSpec(t, "a"), vocabulary(t, []string{"{"})).Completion(50)
	assert.ErrorIs(t, err, constraint.ErrNoCompletion)
}

// completes checks that the completion of the empty text is accepted, and ends it.
func completes(t *testing.T, schema string, v *constraint.Vocabulary) {
	t.Helper()
	m := start(t, schemaGrammar(t, schema), v)
	tokens, err := m.Completion(100)
	require.NoError(t, err, schema)
	for _, token := range tokens {
		require.NoError(t, m.Accept(token), schema)
	}
	assert.True(t, m.Complete(), schema)
}

func TestCompletionTriesTheNumbersOfAnEnum(t *testing.T) {
	v := awkwardVocabulary(t)
	for _, schema := range []string{
		`{"enum":[[2,1],[1,1]],"uniqueItems":true}`,
		`{"enum":[[-2,-1],[-1,-1]],"uniqueItems":true}`,
		`{"enum":[[3,2],[1,2]],"allOf":[{"contains":{"const":2}},{"contains":{"const":3}}]}`,
		`{"type":"array","uniqueItems":true,"minItems":2,"items":{"enum":[{"id":0},{"id":1}]}}`,
		`{"type":"array","uniqueItems":true,"minItems":2,"items":{"enum":[{"id":500},{"id":500.25}]}}`,
	} {
		completes(t, schema, v)
	}
}

func TestCompletionVariesItemsThatMustDiffer(t *testing.T) {
	v := awkwardVocabulary(t)
	completes(t, `{"type":"array","uniqueItems":true,"minItems":3,"items":
		{"type":"object","properties":{"id":{"type":"integer"}},"required":["id"],"additionalProperties":false}}`, v)

	_, err := start(t, schemaGrammar(t, `{"type":"array","uniqueItems":true,"minItems":100000000}`), v).Completion(1 << 30)
	assert.ErrorIs(t, err, constraint.ErrNoCompletion)
}
