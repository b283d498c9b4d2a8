//go:build native

package attention

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// naive is the definition, for one query and in float64.
func naive(query, keys, values, mask []float32, scale float32) []float64 {
	width := len(query)
	scores := make([]float64, len(mask))
	for j := range scores {
		scores[j] = float64(mask[j])
		for k, q := range query {
			scores[j] += float64(scale*q) * float64(keys[j*width+k])
		}
	}
	best, total, out := slices.Max(scores), 0.0, make([]float64, width)
	for _, score := range scores {
		total += math.Exp(score - best)
	}
	for j, score := range scores {
		for k := range out {
			out[k] += math.Exp(score-best) / total * float64(values[j*width+k])
		}
	}
	return out
}

func TestAttendEqualsItsDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	// Sixteenths multiply and add exactly, so the tolerance is all the softmax's.
	numbers := func(n int, scale float32) []float32 {
		values := make([]float32, n)
		for i := range values {
			values[i] = scale * float32(random.IntN(33)-16) / 16
		}
		return values
	}
	for range 500 {
		m, n, width := 1+random.IntN(40), 1+random.IntN(70), 1+random.IntN(64)
		sharpness := []float32{0.25, 2, 64}[random.IntN(3)]
		keys, values := numbers(n*width, 1), numbers(n*width, 1)
		out, queries, masks := make([][]float32, m), make([][]float32, m), make([][]float32, m)
		kept := random.IntN(n)
		hide := func(mask []float32) []float32 {
			for range random.IntN(n) {
				mask[random.IntN(n)] = float32(math.Inf(-1))
			}
			mask[kept] = 0
			return mask
		}
		common := hide(make([]float32, n))
		for i := range m {
			out[i], queries[i], masks[i] = numbers(width, 1), numbers(width, 1), hide(slices.Clone(common))
		}
		for _, b := range Blocks(masks) {
			b.Attend(out[b.First:b.End], queries[b.First:b.End], keys, values, sharpness)
		}
		for i := range m {
			require.InDeltaSlice(t, naive(queries[i], keys, values, masks[i], sharpness), out[i], 2e-6)
		}
	}
}
