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
func naive(query, keys, values, mask []float32) []float64 {
	width := len(query)
	scores := make([]float64, len(mask))
	for j := range scores {
		scores[j] = float64(mask[j])
		for k, q := range query {
			scores[j] += float64(q) * float64(keys[j*width+k])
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
	for range 2000 {
		m, n, width := 1+random.IntN(5), 1+random.IntN(70), Lanes*(1+random.IntN(8))
		sharpness := []float32{0.25, 2, 64}[random.IntN(3)]
		queries, keys, values := numbers(m*width, sharpness), numbers(n*width, 1), numbers(n*width, 1)
		mask := make([]float32, n)
		for range random.IntN(n) {
			mask[random.IntN(n)] = float32(math.Inf(-1))
		}
		out := numbers(m*width, 1)
		Attend(out, queries, keys, values, mask, width)
		for i := range m {
			require.InDeltaSlice(t, naive(queries[i*width:][:width], keys, values, mask), out[i*width:][:width], 2e-6)
		}
	}
}
