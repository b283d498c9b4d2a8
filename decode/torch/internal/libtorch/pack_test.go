//go:build native

package libtorch

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPackingEqualsLibtorchs(t *testing.T) {
	team, random := NewTeam(1), rand.New(rand.NewPCG(1, 2))
	defer team.Close()
	some := func(s *Scope, shape ...int) Tensor {
		values := make([]float32, elements(shape))
		for i := range values {
			values[i] = float32(random.NormFloat64())
		}
		return s.Floats(values, shape...)
	}
	for _, outputs := range []int{1, 31, 32, 100} {
		for _, inputs := range []int{1, 17, 512, 513, 1100} {
			require.NoError(t, team.Run(func(s *Scope) {
				weight, bias := some(s, outputs, inputs), some(s, outputs)
				for _, rows := range []int{1, 20} {
					x := some(s, rows, inputs)
					want := s.Values(s.PackedLinear(x, s.packSlowly(weight), bias))
					assert.Equal(t, want, s.Values(s.PackedLinear(x, s.Pack(weight, outputs, inputs), bias)))
				}
			}))
		}
	}
}
