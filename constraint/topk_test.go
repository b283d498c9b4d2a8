package constraint_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/internal/test/fixture"
)

var (
	inf = float32(math.Inf(1))
	nan = float32(math.NaN())
)

// naiveTopK sorts the allowed tokens.
func naiveTopK(tokens []int, logits []float32, k int) (kept []int, filtered []float32) {
	kept = slices.DeleteFunc(tokens, func(token int) bool { return token >= len(logits) || logits[token] == -inf })
	slices.SortStableFunc(kept, func(a, b int) int { return cmp.Compare(logits[b], logits[a]) })
	kept = kept[:min(k, len(kept))]
	filtered = slices.Repeat([]float32{-inf}, len(logits))
	for _, token := range kept {
		filtered[token] = logits[token]
	}
	return kept, filtered
}

func TestTopKEqualsSorting(t *testing.T) {
	t.Parallel()
	g, v := astroSpec(t), llama3(t)
	random := rand.New(rand.NewPCG(2, 0))
	for _, k := range []int{1, 2, 7, 50, math.MaxInt} {
		m, text := start(t, g, v), ""
		for !m.Done() {
			logits := make([]float32, v.Len()-100+random.IntN(200))
			for i := range logits {
				// Few values make ties. Single bytes stay usable, so the walk can go on.
				if logits[i] = float32(random.IntN(30)); i > 255 && random.IntN(5) == 0 {
					logits[i] = -inf
				}
			}
			wantKept, wantLogits := naiveTopK(fixture.NaiveMask(g, v, text), logits, k)
			kept, err := m.TopK(logits, k)
			require.NoError(t, err)
			require.Equal(t, wantKept, kept)
			require.True(t, slices.Equal(wantLogits, logits))
			require.NoError(t, m.Accept(kept[0]))
			text += string(v.Piece(kept[0]))
		}
		assert.True(t, g.IsComplete(text), text)
	}
}

func TestTopK(t *testing.T) {
	v := vocabulary(t, []string{"x", "{", `{"`, "", `{"s`}, 3)
	for name, c := range map[string]struct {
		logits, want []float32
		k            int
	}{
		"the best token is illegal":  {[]float32{9, 1, 2, 8, 0}, []float32{-inf, -inf, 2, -inf, -inf}, 1},
		"k counts valid tokens only": {[]float32{9, 1, 2, 8, 0}, []float32{-inf, 1, 2, -inf, -inf}, 2},
		"minus infinity is not kept": {[]float32{9, -inf, 2, 8, 0}, []float32{-inf, -inf, 2, -inf, 0}, 3},
		"padding is never chosen":    {[]float32{0, 1, 0, 0, 0, 9, nan}, []float32{-inf, 1, -inf, -inf, -inf, -inf, -inf}, 1},
		"fewer logits than tokens":   {[]float32{3, 1}, []float32{-inf, 1}, 5},
		"both infinities":            {[]float32{-inf, 1, inf, 0, 0}, []float32{-inf, -inf, inf, -inf, -inf}, 1},
	} {
		_, err := start(t, metaSpec(t, "a"), v).TopK(c.logits, c.k)
		assert.NoError(t, err, name)
		assert.Equal(t, c.want, c.logits, name)
	}
}

func TestTopKErrorsLeaveTheLogits(t *testing.T) {
	m := start(t, metaSpec(t, "a"), vocabulary(t, []string{"x", "{"}))
	logits := []float32{1, -inf}
	_, err := m.TopK(logits, 1)
	assert.ErrorIs(t, err, constraint.ErrDeadEnd)
	_, err = m.TopK(logits, 0)
	assert.ErrorContains(t, err, "k is 0")
	_, err = m.TopK(nil, 1)
	assert.ErrorIs(t, err, constraint.ErrDeadEnd)
	assert.Equal(t, []float32{1, -inf}, logits)
}

func TestTopKFindsNaNAnywhere(t *testing.T) {
	v := vocabulary(t, slices.Repeat([]string{"{"}, 37))
	m := start(t, metaSpec(t, "a"), v)
	for at := range v.Len() {
		logits := make([]float32, v.Len())
		logits[8], logits[9] = inf, -inf
		logits[at] = nan
		_, err := m.TopK(logits, 1)
		assert.EqualError(t, err, fmt.Sprintf("constraint: the logit of token %d is NaN", at))
	}
}

func TestSteadyTopKDoesNotAllocate(t *testing.T) {
	if raceDetector {
		t.Skip("under the race detector, a pool drops what it is given")
	}
	v := llama3(t)
	m, logits := start(t, astroSpec(t), v), make([]float32, v.Len())
	var steps int
	assert.Zero(t, testing.AllocsPerRun(5, func() {
		for steps = 0; !m.Done(); steps++ {
			clear(logits)
			kept, _ := m.TopK(logits, 5)
			_ = m.Accept(kept[0])
		}
		_ = m.Rollback(steps)
	}))
	assert.Greater(t, steps, 60)
}
