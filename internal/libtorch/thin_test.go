//go:build native

package libtorch

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/sugarme/gotch/libtch"
)

func randomTensor(s *Scope, random *rand.Rand, shape ...int) Tensor {
	values := make([]float32, elements(shape))
	for i := range values {
		values[i] = random.Float32() - 0.5
	}
	return s.Floats(values, shape...)
}

func TestThinProductsEqualLibtorchs(t *testing.T) {
	team, random := newTeam(t, 1), rand.New(rand.NewPCG(1, 2))
	for range 500 {
		count, m, n := 1+random.IntN(3), 1+random.IntN(maxThinRows+2), 1+random.IntN(40)
		width := []int{6, 8, 24, 64}[random.IntN(4)]
		require.NoError(t, team.Run(func(s *Scope) {
			queries, weights := randomTensor(s, random, count, m, width), randomTensor(s, random, count, m, n)
			for _, b := range []Tensor{
				s.Slice(randomTensor(s, random, count, n+3, width), 1, 1, n+1),
				s.Transpose(randomTensor(s, random, count, width, n), 1, 2),
			} {
				dots, mixes := s.binary(libtch.AtgBmm, queries, s.Transpose(b, 1, 2)), s.binary(libtch.AtgBmm, weights, b)
				assert.InDeltaSlice(t, s.Values(dots), s.Values(s.DotRows(queries, b)), 1e-5)
				assert.InDeltaSlice(t, s.Values(mixes), s.Values(s.MixRows(weights, b)), 1e-5)
			}
		}))
	}
}

func TestThinProductsRefuseShapesThatDoNotFit(t *testing.T) {
	team := newTeam(t, 1)
	assert.Error(t, team.Run(func(s *Scope) { s.DotRows(s.Empty(Float32, 1, 1, 8), s.Empty(Float32, 1, 4, 16)) }))
	assert.Error(t, team.Run(func(s *Scope) { s.MixRows(s.Empty(Float32, 1, 1, 3), s.Empty(Float32, 1, 4, 16)) }))
	assert.Error(t, team.Run(func(s *Scope) { s.MixRows(s.Empty(Float32, 2, 1, 4), s.Empty(Float32, 1, 4, 16)) }))
}
