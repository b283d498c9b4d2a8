//go:build native

package torch

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// untied returns the tiny model with output weights of its own.
func untied() checkpoint {
	c := tiny()
	w := c.weights["model.embed_tokens.weight"]
	w.values = slices.Clone(w.values)
	slices.Reverse(w.values)
	c.config["tie_word_embeddings"], c.weights["lm_head.weight"] = false, w
	return c
}

func TestLogitsOfEqualsLogits(t *testing.T) {
	for name, c := range map[string]checkpoint{"tied": tiny(), "separate": untied()} {
		for _, precision := range []Precision{Auto, Float32} {
			t.Run(fmt.Sprint(name, precision), func(t *testing.T) {
				// The cache is so small that a call is served in several parts.
				m := load(t, c.write(t), WithPrecision(precision), CacheBytes(200*tinyCellBytes))
				random := rand.New(rand.NewPCG(13, 14))
				for range 20 {
					var sequences, tokens [][]int
					for range 1 + random.IntN(6) {
						sequence := randomTokens(random, 1+random.IntN(150))
						few := randomTokens(random, []int{0, 1, 5, 12, 300}[random.IntN(5)])
						sequences, tokens = append(sequences, sequence), append(tokens, few)
						if random.IntN(2) == 0 {
							sequences, tokens = append(sequences, sequence), append(tokens, nil)
						}
					}
					got, err := m.LogitsOf(t.Context(), sequences, tokens)
					require.NoError(t, err)
					require.Len(t, got, len(sequences))
					for i, want := range logits(t, m, sequences...) {
						require.Len(t, got[i], tinyVocabulary)
						if tokens[i] == nil {
							require.InDeltaSlice(t, want, got[i], rounding)
						}
						for _, token := range tokens[i] {
							require.InDelta(t, want[token], got[i][token], rounding)
						}
					}
				}
			})
		}
	}
}

func TestLogitsOfScoresOnlyWantedTokensThatTheModelHas(t *testing.T) {
	m := load(t, tiny().write(t))
	tokens := [][]int{{tinyVocabulary, 7, math.MaxInt}, {tinyVocabulary}}
	rows, err := m.LogitsOf(t.Context(), [][]int{{1, 2}, {3}}, tokens)
	require.NoError(t, err)

	want := slices.Repeat([]float32{float32(math.Inf(-1))}, tinyVocabulary)
	assert.Equal(t, want, rows[1])
	assert.InDelta(t, logits(t, m, []int{1, 2})[0][7], rows[0][7], rounding)
	want[7] = rows[0][7]
	assert.Equal(t, want, rows[0])
	assert.Equal(t, []int{tinyVocabulary, 7, math.MaxInt}, tokens[0], "the caller's list is left alone")
}

func TestBadWantedTokens(t *testing.T) {
	m := load(t, tiny().write(t))
	for want, tokens := range map[string][][]int{
		"0 lists of tokens for 2 sequences":         nil,
		"3 lists of tokens for 2 sequences":         {nil, nil, nil},
		"sequence 1 asks for the score of token -4": {{1}, {2, -4}},
	} {
		_, err := m.LogitsOf(t.Context(), [][]int{{1}, {2}}, tokens)
		assert.ErrorContains(t, err, want)
	}
}
