package constraint_test

import (
	"errors"
	"fmt"
	"strings"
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

func spelled(v *constraint.Vocabulary, tokens []int) (text string) {
	for _, token := range tokens {
		text += string(v.Piece(token))
	}
	return text
}

func TestCompletionFindsTheWayOutOfRecursion(t *testing.T) {
	v := byteVocabulary(t)
	const long = `{"type":"string","minLength":30}`
	longText := `"` + strings.Repeat("a", 30) + `"`
	for schema, want := range map[string]string{
		`{"type":"object","minProperties":1,"patternProperties":{"^x-":{"type":"string"}},"additionalProperties":{"$ref":"#"}}`:              `{"x-":""}`,
		`{"type":"object","minProperties":1,"patternProperties":{"^[^]?$":{"$ref":"#"}},"additionalProperties":` + long + `}`:                `{"aa":` + longText + `}`,
		`{"type":"object","minProperties":2,"patternProperties":{"^x$":{"const":1},"^y$":` + long + `},"additionalProperties":{"$ref":"#"}}`: `{"x":1,"y":` + longText + `}`,
		`{"type":"object","minProperties":2,"properties":{"x":{"const":1},"y":` + long + `},"additionalProperties":{"$ref":"#"}}`:            `{"x":1,"y":` + longText + `}`,
		`{"type":"object","minProperties":1,"patternProperties":{"^a":{"$ref":"#"},"end$":{"type":"null"}},"additionalProperties":false}`:    `{"end":null}`,
	} {
		tokens, err := start(t, schemaGrammar(t, schema), v).Completion(100)
		require.NoError(t, err, schema)
		assert.Equal(t, want, spelled(v, tokens))
	}
	completes(t, `{"type":"array","minItems":2,"uniqueItems":true,"items":{"anyOf":[{"const":1},{"$ref":"#"},`+long+`]}}`, v)
}

func TestCompletionHasManyDistinctValues(t *testing.T) {
	v := byteVocabulary(t)
	for _, schema := range []string{
		`{"type":"array","minItems":3000,"uniqueItems":true,"items":{"type":"integer"}}`,
		`{"type":"array","minItems":3000,"uniqueItems":true,"items":{"type":"integer","multipleOf":7,"maximum":50}}`,
		`{"type":"array","minItems":1000,"uniqueItems":true,"items":{"type":"number","minimum":0,"maximum":1}}`,
		`{"type":"array","minItems":1000,"uniqueItems":true,"items":{"type":"string"}}`,
		`{"type":"array","minItems":1000,"uniqueItems":true,"items":{"type":"string","pattern":"^[a-z]{3}$"}}`,
		`{"type":"object","minProperties":1000}`,
		`{"type":"array","minItems":100,"uniqueItems":true,"items":{"type":"object","properties":{"id":{"type":"integer"}},"required":["id"],"additionalProperties":false}}`,
		`{"type":"array","minItems":100,"uniqueItems":true,"items":{"type":"array","minItems":2,"maxItems":2,"items":{"type":"integer"}}}`,
		`{"type":"array","minItems":20,"uniqueItems":true,"items":{"type":"object","properties":{"s":{"type":"string"}},"required":["s"]}}`,
	} {
		g := schemaGrammar(t, schema)
		tokens, err := start(t, g, v).Completion(30_000)
		require.NoError(t, err, schema)
		assert.NoError(t, g.Check(spelled(v, tokens)), schema)
		if strings.Contains(schema, "properties") {
			assert.NotContains(t, spelled(v, tokens), `\u`, schema)
		}
	}
}

func TestLongTokensMayFitWhereTheShortestTextDoesNot(t *testing.T) {
	v := llama3(t)
	for g, limit := range map[*grammar.Grammar]int{
		regexpGrammar(t, `xqzj|information`):                             1,
		regexpGrammar(t, `[a-z]{13}`):                                    1,
		schemaGrammar(t, `{"type":"string","minLength":400}`):            25,
		schemaGrammar(t, `{"type":"string","pattern":"^[a-z ]{140,}$"}`): 12,
	} {
		tokens, err := start(t, g, v).Completion(limit)
		require.NoError(t, err)
		assert.LessOrEqual(t, len(tokens), limit)
		assert.NoError(t, g.Check(spelled(v, tokens)))
	}
}

func TestAskingAfterEachCharacterTakesLinearWork(t *testing.T) {
	v := byteVocabulary(t)
	work := func(length int) float64 {
		g := schemaGrammar(t, fmt.Sprintf(`{"required":["a","b"],"properties":{"a":{"type":"string","minLength":%d}}}`, length))
		return testing.AllocsPerRun(1, func() {
			m, text := start(t, g, v), `{"a":"`+times("x", length)
			for i := range text {
				require.NoError(t, m.Accept(int(text[i])))
				tokens, err := m.Completion(2 * length)
				require.NoError(t, err)
				if i%100 == 50 {
					require.NoError(t, g.Check(text[:i+1]+spelled(v, tokens)))
				}
			}
		})
	}
	assert.Less(t, work(1600), 6*work(400))
}

func TestNoRoomIsSaidOnlyWhenItIsTrue(t *testing.T) {
	run := strings.Repeat("a", 100)
	v := byteVocabulary(t, run)
	tokens, err := start(t, regexpGrammar(t, `a{300}`), v).Completion(3)
	require.NoError(t, err)
	assert.Len(t, tokens, 3)
	_, err = start(t, regexpGrammar(t, `a{301}`), v).Completion(3)
	assert.ErrorIs(t, err, constraint.ErrNoRoom)

	// [1,"aa…"] would fit, but the search first goes round the recursion.
	g := schemaGrammar(t, `{"type":"array","minItems":2,"uniqueItems":true,"items":{"anyOf":[{"const":1},{"$ref":"#"},{"const":"`+run+`"}]}}`)
	_, err = start(t, g, v).Completion(7)
	assert.NotErrorIs(t, err, constraint.ErrNoRoom)
}

func TestARememberedCompletionIsAsGoodAsANewOne(t *testing.T) {
	v := byteVocabulary(t, `0,`, `,0`, `"",`, `{"`, `":`, `},{"`)
	g := schemaGrammar(t, `{"type":"object","required":["rows","flags"],"properties":{
		"rows":{"type":"array","minItems":40,"items":{"type":"object","required":["n"],"properties":{"n":{"type":"integer"}}}},
		"flags":{"type":"array","minItems":60,"maxItems":61,"items":{"type":["string","integer"]}}}}`)
	text := `{"note":[1,2],"rows":[` + times(`{"x":1,"n":12}, `, 41) + `{"n":1}],"y":0,"flags":[` + times(`"a",`, 60) + `3]}`
	m := start(t, g, v)
	for i, b := range []byte(text) {
		got, err := m.Completion(1000)
		require.NoError(t, err)
		require.NoError(t, g.Check(text[:i]+spelled(v, got)))
		want, err := after(t, g, v, text[:i]).Completion(1000)
		require.NoError(t, err)
		require.Len(t, got, len(want), "after %s", text[:i])
		require.NoError(t, m.Accept(int(b)))
	}
}

func TestAskingAfterEachItemTakesLinearWork(t *testing.T) {
	v := byteVocabulary(t)
	work := func(items int) float64 {
		g := schemaGrammar(t, fmt.Sprintf(`{"type":"array","minItems":%d,"items":{"type":"integer"}}`, items))
		return testing.AllocsPerRun(1, func() {
			m := start(t, g, v)
			for _, b := range []byte("[" + times("7,", items)) {
				require.NoError(t, m.Accept(int(b)))
				_, err := m.Completion(10 * items)
				require.NoError(t, err)
			}
		})
	}
	assert.Less(t, work(800), 5*work(200))
}
