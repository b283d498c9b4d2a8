package constraint_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/test/fixture"
)

// runVocabulary has runs of a few characters, from short ones to some far beyond the horizon up to
// which counts are relaxed.
func runVocabulary(t testing.TB) *constraint.Vocabulary {
	r := fixture.NewRandom(3)
	pieces := strings.Split(`a b . é " ( ) ; \`, " ")
	for len(pieces) < 400 {
		piece := ""
		for range 1 + r.IntN(3) {
			piece += strings.Repeat([]string{"a", "b", " ", "é", ".", "ab"}[r.IntN(6)], 1+r.IntN(1+r.IntN(22)))
		}
		piece += []string{"", "", "", "", `"`, ")", ";", ");a", "\xc3", `\n`}[r.IntN(10)]
		if !slices.Contains(pieces, piece) {
			pieces = append(pieces, piece)
		}
	}
	return vocabulary(t, append(pieces, " ", "\xc3", "\xa9", "\xa9"+strings.Repeat("a", 16), "n"))
}

// randomCounts reads the same as a pattern and, without its groups' marks, in GBNF.
func randomCounts(r fixture.Random, depth int) (source string) {
	pick := func(from ...string) string { return from[r.IntN(len(from))] }
	for range 1 + r.IntN(3) {
		if depth > 0 && r.IntN(3) == 0 {
			source += "(" + randomCounts(r, depth-1) + ")" + pick("?", "{2}", "{1,3}", "{0,18}")
		} else {
			source += pick("[a]", "[ab]", "[^.]", "[abé ]", "[ .]") + pick("", "?", "*", "{0,3}", "{1,17}", "{18,22}", "{20,}", "{1,40}")
		}
	}
	return source
}

func TestCountedMasksEqualTheOracle(t *testing.T) {
	t.Parallel()
	v := runVocabulary(t)
	masks := 0
	for seed := range uint64(60) {
		r := fixture.NewRandom(seed)
		source := randomCounts(r, 1)
		quoted, err := json.Marshal("^" + source + "$")
		require.NoError(t, err)
		lengths := []string{"", "", `,"maxLength":45`, `,"minLength":25`, `,"minLength":3,"maxLength":70`}[r.IntN(5)]
		if g, err := grammar.JSONSchema(fmt.Appendf(nil, `{"type":"string","pattern":%s%s}`, quoted, lengths)); compiled(t, err) {
			masks += checkWalk(t, g, v, r, 10)
		}
		masks += checkWalk(t, regexpGrammar(t, source), v, r, 10)
		// The recursion keeps the rule from being inlined, so that tokens leave it by its exits.
		g, err := grammar.GBNF(`root ::= (text [;.]){1,3}` + "\n" + `text ::= "(" text ")" | ` + source)
		require.NoError(t, err, source)
		masks += checkWalk(t, g, v, r, 10)
	}
	assert.Greater(t, masks, 1000)
}

func TestMasksOfDistinctStringsEqualTheOracle(t *testing.T) {
	t.Parallel()
	v := byteVocabulary(t, "ab", "aa", "ba", "bb", "aba", "abb", `a"`, `b",`, `","a`, `","ab`, `"ab`, `\u0061`)
	for _, item := range []string{`"maxLength":2`, `"pattern":"^[ab]{1,3}$"`, `"pattern":"^[ab]+$","maxLength":3`, `"pattern":"^(ab?)+$","maxLength":3`, `"pattern":"^a[ab]?b?$"`} {
		g := schemaGrammar(t, `{"type":"array","uniqueItems":true,"items":{"type":"string",`+item+`}}`)
		text := `["ab","aa","a","abb","aba","aab","`
		if strings.Contains(item, `:2`) {
			text = `["ab","aa","a","b","`
		}
		for !g.IsPrefix(text) {
			text = text[:len(text)-1]
		}
		checkText(t, g, v, strings.Split(text, "")...)
	}
}

func TestTheSentencesOfManyRequestsPassNoLimit(t *testing.T) {
	t.Parallel()
	const pattern = `^(.{1,200}[.!?] ?){1,5}$`
	limits := grammar.WithLimits(grammar.Limits{AutomatonBytes: 2 << 20}) // which the requests pass many times over
	asRegexp, err := grammar.Regexp(pattern, limits)
	require.NoError(t, err)
	v := byteVocabulary(t, "word", ". ", `."`)
	for quote, g := range map[string]*grammar.Grammar{`"`: schemaGrammar(t, `{"pattern":"`+pattern+`"}`, limits), "": asRegexp} {
		r, mask := fixture.NewRandom(1), v.NewMask()
		for range 100 {
			text := quote
			for range 5 {
				text += strings.Repeat("x", 1+r.IntN(60)) + ". "
			}
			m := start(t, g, v)
			for _, b := range []byte(text + quote) {
				require.NoError(t, m.Fill(mask))
				require.NoError(t, m.Accept(int(b)))
			}
			require.True(t, m.Complete())
		}
	}
}
