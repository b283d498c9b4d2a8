package constraint_test

import (
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/test/fixture"
	"github.com/flangeway/flangeway/internal/test/languages"
)

func regexpGrammar(t testing.TB, pattern string) *grammar.Grammar {
	g, err := grammar.Regexp(pattern)
	require.NoError(t, err)
	return g
}

func composed(t testing.TB, parts ...grammar.Part) *grammar.Grammar {
	g, err := grammar.Compose(parts...)
	require.NoError(t, err)
	return g
}

// randomPart is made of what the awkward vocabulary's tokens are made of, so that many
// of them cross from one part into the next.
func randomPart(t testing.TB, r fixture.Random, depth int) grammar.Part {
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	switch r.IntN(5 + 4*min(depth, 1)) {
	case 0:
		return grammar.Literal(pick(",", "}", "]", `{"a":`, "[", `"`, " ", "é", ""))
	case 1:
		return regexpGrammar(t, pick(`[a-c]+`, `[^"]{0,9}`, `\d*`, `[ ,:]{1,3}`, `.*`, `\pL{2}`, `[^é]+é`))
	case 2:
		return grammar.Until(pick(",", `":`, "aa", "é"))
	case 3, 4:
		if g, err := grammar.JSONSchema([]byte(pick(r.Schema(1), `{}`, `{"type":"number"}`, `{"type":"object"}`, `{"type":"string"}`))); compiled(t, err) {
			return g
		}
		return grammar.Literal("1")
	case 5:
		return grammar.Choice(randomPart(t, r, depth-1), randomPart(t, r, depth-1))
	case 6:
		return grammar.Repeat(randomPart(t, r, depth-1), r.IntN(2), []int{2, grammar.Unbounded}[r.IntN(2)])
	}
	return grammar.Sequence(randomPart(t, r, depth-1), randomPart(t, r, depth-1))
}

func checkRandomComposition(t *testing.T, v *constraint.Vocabulary, seed uint64) (masks int) {
	r := fixture.NewRandom(seed)
	return checkWalk(t, composed(t, randomPart(t, r, 2), randomPart(t, r, 1)), v, r, 10)
}

func TestComposedMasksEqualTheOracle(t *testing.T) {
	t.Parallel()
	v := awkwardVocabulary(t)
	masks := 0
	for seed := range uint64(120) {
		masks += checkRandomComposition(t, v, seed)
	}
	assert.Greater(t, masks, 900)
}

func FuzzComposedMasksEqualTheOracle(f *testing.F) {
	v := awkwardVocabulary(f)
	f.Add(uint64(1) << 40)
	f.Fuzz(func(t *testing.T, seed uint64) { checkRandomComposition(t, v, seed) })
}

// checkText compares the masks with the oracle at the ends of a text's pieces.
func checkText(t *testing.T, g *grammar.Grammar, v *constraint.Vocabulary, pieces ...string) {
	m, text, mask := start(t, g, v), "", v.NewMask()
	for _, piece := range pieces {
		for _, b := range []byte(piece) {
			require.NoError(t, m.Accept(byteToken(v, b)))
		}
		text += piece
		require.NoError(t, m.Fill(mask))
		require.True(t, slices.Equal(fixture.NaiveMask(g, v, text), slices.Collect(mask.All)), "after %q", text)
	}
}

func byteToken(v *constraint.Vocabulary, b byte) (token int) {
	for string(v.Piece(token)) != string([]byte{b}) {
		token++
	}
	return token
}

func TestComposedMasksEqualTheOracleWithLlama3(t *testing.T) {
	t.Parallel()
	v, err := fixture.Llama3()
	require.NoError(t, err)
	object := schemaGrammar(t, `{"properties":{"a":{"type":"string"}},"type":"object"}`)
	cut := func(text string) []string { return strings.Split(text, "|") }
	checkText(t, regexpGrammar(t, `[\pL_]\w{0,7}( [^\n!]+)?!`), v, cut("|\xc3|\xa9x|abcde| |a\xe2\x80|\x94!")...)
	checkText(t, composed(t, grammar.Until("</think>"), object, grammar.Until("}")), v, cut(`|a</|think|>|{"a": "x|\|n"|}`)...)
	checkText(t, composed(t, grammar.Literal(`{"arguments":`), object, grammar.Literal("}\n")), v, cut(`{"arguments|":{"b":[|1|],"a":"`)...)
}

func TestOneComposedGrammarServesManyGoroutines(t *testing.T) {
	v := awkwardVocabulary(t)
	g := composed(t, grammar.Repeat(grammar.Sequence(regexpGrammar(t, `[^"]{0,5}`), schemaGrammar(t, `{}`)), 1, grammar.Unbounded))
	var group sync.WaitGroup
	for seed := range uint64(8) {
		group.Go(func() { assert.Equal(t, 6, checkWalk(t, g, v, fixture.NewRandom(seed%4), 6)) })
	}
	group.Wait()
}

func TestCloneAndRollbackReachIntoASchema(t *testing.T) {
	v := awkwardVocabulary(t)
	g := composed(t, grammar.Repeat(grammar.Sequence(schemaGrammar(t, `{"type":"array","uniqueItems":true}`), grammar.Literal(";")), 1, 2))
	const text = `[1,2];[3,`
	m, mask := start(t, g, v), v.NewMask()
	for _, b := range []byte(text) {
		require.NoError(t, m.Accept(int(b)))
	}
	clone := m.Clone()
	require.NoError(t, m.Rollback(len(text)))
	for n := len(text); n > 0; n-- {
		require.NoError(t, clone.Fill(mask))
		assert.Equal(t, fixture.NaiveMask(g, v, text[:n]), slices.Collect(mask.All), text[:n])
		require.NoError(t, clone.Rollback(1))
	}
}

func TestAMaskTooAmbiguousToWorkOutIsAnError(t *testing.T) {
	v, err := fixture.Llama3()
	require.NoError(t, err)
	g, err := grammar.GBNF(`root ::= root root root | [a-z] root [a-m] | . | ""`)
	require.NoError(t, err)
	m, mask := start(t, g, v), v.NewMask()
	for err == nil {
		if err = m.Fill(mask); err == nil {
			err = m.Accept(byteToken(v, 'a'))
		}
	}
	assert.ErrorIs(t, err, grammar.ErrLimit)
}

func TestMasksEqualTheOracleInLanguages(t *testing.T) {
	t.Parallel()
	v := awkwardVocabulary(t)
	assert.GreaterOrEqual(t, len(languages.All()), 7)
	for _, l := range languages.All() {
		t.Run(l.Name, func(t *testing.T) {
			g, err := l.Grammar()
			require.NoError(t, err)
			r := fixture.NewRandom(1)
			for left := 20; left > 0; { // A walk may end after a few tokens.
				masks := checkWalk(t, g, v, r, left)
				require.Positive(t, masks)
				left -= masks
			}

			var pieces []string
			for text := l.Texts[1][:min(len(l.Texts[1]), 150)]; text != ""; {
				n := min(1+r.IntN(12), len(text))
				pieces, text = append(pieces, text[:n]), text[n:]
			}
			checkText(t, g, v, pieces...)
		})
	}
}

func TestMasksEqualTheOracleInLanguagesWithLlama3(t *testing.T) {
	t.Parallel()
	v, err := fixture.Llama3()
	require.NoError(t, err)
	texts := map[string][]string{
		"sql":   {"SELECT a", " FROM t WHERE (b = 'it'"},
		"c":     {"int f() { /* a *", `/ g(x[1], "\`, `n"`},
		"tools": {"So <tool", "_call>\n{\"name\": \""},
	}
	for _, l := range languages.All() {
		if pieces, ok := texts[l.Name]; ok {
			g, err := l.Grammar()
			require.NoError(t, err)
			checkText(t, g, v, pieces...)
			delete(texts, l.Name)
		}
	}
	assert.Empty(t, texts, "no language has these names")
}
