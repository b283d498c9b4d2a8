package hotelling_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/cmd/flangeway/internal/profile/hotelling"
)

type blocks = []hotelling.Block

var (
	a = [][]float64{{5.1, 3.5, 14}, {4.9, 3, 15}, {4.7, 3.2, 13}, {5.6, 3.1, 19}, {5, 3.6, 14}, {5.4, 3.9, 17}}
	b = [][]float64{{5.5, 3.2, 17}, {6.4, 3.2, 15}, {5.9, 3.1, 19}, {5.5, 2.3, 14}, {6.5, 2.8, 16}, {5.7, 2.8, 15}, {5.3, 3.3, 17}}
)

// remade returns a and b as one block, with other features.
func remade(features func(x []float64) []float64) blocks {
	var block hotelling.Block
	for _, x := range a {
		block.A = append(block.A, features(x))
	}
	for _, x := range b {
		block.B = append(block.B, features(x))
	}
	return blocks{block}
}

func test(t *testing.T, samples blocks) hotelling.Result {
	r, err := hotelling.Test(samples...)
	require.NoError(t, err)
	return r
}

// The values were recorded from statsmodels 0.15.0 and SciPy 1.17.1.
func TestKnownValues(t *testing.T) {
	var pairs blocks
	for i := range a {
		pairs = append(pairs, hotelling.Block{A: a[i : i+1], B: b[i : i+1]})
	}
	twoSample := hotelling.Result{T2: 16.35495316885565, F: 4.460441773324269, DF1: 3, DF2: 9, NormalP: 0.03510069455485398}
	for name, c := range map[string]struct {
		samples blocks
		want    hotelling.Result
	}{
		"test_mvmean_2indep(a, b)": {blocks{{A: a, B: b}}, twoSample},
		"test_mvmean(a - b[:6])":   {pairs, hotelling.Result{T2: 30.430320786175077, F: 6.086064157235016, DF1: 3, DF2: 3, NormalP: 0.08608774579176243}},
		"MANOVA(~ block + group), whose Hotelling-Lawley trace is T²/10": {
			blocks{{A: a[:2], B: b[:4]}, {A: a[2:], B: b[4:]}},
			hotelling.Result{T2: 14.03464966116984, F: 3.742573242978624, DF1: 3, DF2: 8, NormalP: 0.060161844340436116},
		},
		"ttest_ind, squared": {
			remade(func(x []float64) []float64 { return x[2:] }),
			hotelling.Result{T2: 0.5520055565202275, F: 0.5520055565202275, DF1: 1, DF2: 11, NormalP: 0.4730686411732692},
		},
		"constant features change nothing":  {remade(func(x []float64) []float64 { return []float64{0.1, x[0], x[1], 0, x[2]} }), twoSample},
		"collinear features change nothing": {remade(func(x []float64) []float64 { return []float64{x[0], x[0], x[1], x[2], x[1]/3 - x[2] + 7} }), twoSample},
		"units change nothing":              {remade(func(x []float64) []float64 { return []float64{x[0] * 1e-200, x[1] * 1e200, x[2] + 1e9} }), twoSample},
	} {
		got := test(t, c.samples)
		assert.InEpsilonSlice(t, []float64{c.want.T2, c.want.F, c.want.NormalP}, []float64{got.T2, got.F, got.NormalP}, 1e-9, name)
		assert.Equal(t, []int{c.want.DF1, c.want.DF2}, []int{got.DF1, got.DF2}, name)
	}

	// SciPy's permutation_test, over all 1,716 ways to deal the samples.
	r := test(t, remade(func(x []float64) []float64 { return x[1:] }))
	assert.InDelta(t, 0.0909, r.ShuffledP(20000, 1), 0.006)
	assert.InEpsilon(t, 1.0/1716, r.LeastP(), 1e-9)
}

func copies(n int, features ...float64) [][]float64 { return slices.Repeat([][]float64{features}, n) }

func TestNothingVaries(t *testing.T) {
	r := test(t, blocks{{A: copies(3, 0.1, 2), B: copies(4, 0.1, 2)}, {A: copies(3, 9, 2), B: copies(3, 9, 2)}})
	assert.Equal(t, []float64{0, 0, 1, 1}, []float64{r.T2, float64(r.DF1), r.NormalP, r.ShuffledP(99, 1)})
}

func TestAPerfectSeparationCountsOnlyAsMuchAsItsSamples(t *testing.T) {
	few := test(t, blocks{{A: copies(2, 1, 5), B: copies(2, 0, 5)}})
	assert.Equal(t, math.Inf(1), few.T2)
	assert.InDelta(t, 1.0/3, few.ShuffledP(3000, 1), 0.03, "two of the six deals separate them")
	assert.InDelta(t, 1.0/3, few.LeastP(), 1e-9)

	many := test(t, blocks{{A: copies(20, 1, 5), B: copies(20, 0, 5)}})
	assert.Equal(t, math.Inf(1), many.T2)
	assert.Equal(t, 0.001, many.ShuffledP(999, 1))
}

func TestBadSamples(t *testing.T) {
	for _, samples := range []blocks{nil, {{A: a}}, {{A: a[:1], B: a[:1]}}, {{A: a[:2], B: b[:2]}}} {
		_, err := hotelling.Test(samples...)
		assert.ErrorIs(t, err, hotelling.ErrTooFew, samples)
	}
	_, err := hotelling.Test(hotelling.Block{A: a, B: copies(1, 5)})
	assert.ErrorContains(t, err, "sample 6 has 1 features")
	for _, x := range []float64{math.NaN(), math.Inf(-1)} {
		_, err = hotelling.Test(hotelling.Block{A: a, B: copies(1, 5, x, 1)})
		assert.ErrorContains(t, err, "feature 1 is not finite")
	}
}

// The blocks differ greatly in mean and spread, and the features are far from normal.
func TestFalseAlarmsComeAtTheNominalRate(t *testing.T) {
	const trials, alpha = 1000, 0.05
	random := rand.New(rand.NewPCG(1, 2))
	alarms := 0
	for trial := range uint64(trials) {
		samples := make(blocks, 6)
		for i := range samples {
			draw := func() []float64 {
				scale := float64(1 + i*i)
				return []float64{scale * (100 + random.ExpFloat64()), float64(random.IntN(10) / 9), float64(random.IntN(i + 1))}
			}
			samples[i] = hotelling.Block{A: [][]float64{draw(), draw()}, B: [][]float64{draw(), draw()}}
		}
		if test(t, samples).ShuffledP(99, trial) <= alpha {
			alarms++
		}
	}
	assert.InDelta(t, alpha*trials, alarms, 3*math.Sqrt(alpha*(1-alpha)*trials))
}
