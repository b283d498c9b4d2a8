package bitmask

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func randomMask(r *rand.Rand, words int) []uint32 {
	mask := make([]uint32, words)
	for i := range mask {
		mask[i] = []uint32{0, math.MaxUint32, r.Uint32()}[r.IntN(3)]
	}
	return mask
}

func TestAddCommon(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	for words := range 70 {
		got, a, b := randomMask(r, words), randomMask(r, words), randomMask(r, words+1)
		want := slices.Clone(got)
		for i := range want {
			want[i] |= a[i] & b[i]
		}
		AddCommon(got, a, b)
		require.Equal(t, want, got)
	}
}

func TestApply(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 0))
	for size := range 300 {
		mask, logits := randomMask(r, r.IntN(12)), make([]float32, size)
		for i := range logits {
			logits[i] = float32(r.NormFloat64())
		}
		want := slices.Clone(logits)
		for i := range want {
			if i/32 >= len(mask) || mask[i/32]>>(i%32)&1 == 0 {
				want[i] = float32(math.Inf(-1))
			}
		}
		for _, apply := range []func([]uint32, []float32){Apply, applyPlain} {
			got := slices.Clone(logits)
			apply(mask, got)
			require.Equal(t, want, got)
		}
	}
}
