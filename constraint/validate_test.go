package constraint_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/test/fixture"
)

func TestValidateCountsWhatAcceptWouldTake(t *testing.T) {
	t.Parallel()
	v, err := awkwardVocabulary(t).WithEndTokens(0)
	require.NoError(t, err)
	counts := map[int]int{}
	for seed := range uint64(60) {
		r := fixture.NewRandom(seed)
		g, err := grammar.JSONSchema([]byte(r.Schema(2)))
		if !compiled(t, err) {
			continue
		}
		if seed%3 == 0 {
			g = composed(t, randomPart(t, r, 1), g)
		}
		m := startWithin(t, g, v, 2)
		for range 20 {
			// A draft follows the masks, but for a token now and then.
			twin, want := m.Clone(), -1
			var draft []int
			for i := range 5 {
				mask := v.NewMask()
				token, err := r.IntN(v.Len()), twin.Fill(mask)
				if tokens := slices.Collect(mask.All); err == nil && len(tokens) > 0 && r.IntN(6) > 0 {
					token = tokens[r.IntN(len(tokens))]
				}
				if draft = append(draft, token); twin.Accept(token) != nil && want < 0 {
					want = i
				}
			}
			if want < 0 {
				want = len(draft)
			}
			before, after := v.NewMask(), v.NewMask()
			errBefore, wasDone := m.Fill(before), m.Done()
			got, err := m.Validate(draft)
			require.NoError(t, err)
			require.Equal(t, want, got, "seed %d", seed)
			require.Equal(t, errBefore, m.Fill(after))
			require.Equal(t, before, after)
			require.Equal(t, wasDone, m.Done())
			if counts[got]++; got > 0 {
				require.NoError(t, m.Accept(draft[0]))
			}
		}
	}
	assert.Len(t, counts, 6, "some count never came up")
}

func TestValidateNamesALimit(t *testing.T) {
	g, err := grammar.JSONSchema([]byte(`true`), grammar.WithLimits(grammar.Limits{TextDepth: 2}))
	require.NoError(t, err)
	m := start(t, g, byteVocabulary(t))
	n, err := m.Validate([]int{'[', '[', '['})
	assert.ErrorIs(t, err, grammar.ErrLimit)
	assert.Equal(t, 2, n)
	n, err = m.Validate([]int{'[', ']', ']'})
	assert.NoError(t, err)
	assert.Equal(t, 2, n)
}
