//go:build native

package libtorch

import (
	"errors"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func newTeam(t *testing.T, size int) *Team {
	team := NewTeam(size)
	t.Cleanup(team.Close)
	return team
}

func TestExceptionsBecomeErrorsThatStick(t *testing.T) {
	team := newTeam(t, 1)
	err := team.Run(func(s *Scope) {
		x := s.Floats([]float32{1, 2, 3}, 3)
		bad := s.Reshape(x, 2, 2)
		s.Copy(bad, x)
		assert.Nil(t, s.Values(s.Mul(bad, x)))
		s.Fail(errors.New("later"))
	})
	assert.EqualError(t, err, "libtorch: shape '[2, 2]' is invalid for input of size 3")

	assert.ErrorContains(t, team.Run(func(s *Scope) { s.Empty(Float32, 1<<55) }), "allocate")
	assert.NoError(t, team.Run(func(s *Scope) { s.Copy(s.Empty(Float32, 1), s.Floats([]float32{1}, 1)) }))
}

func TestParallelReturnsResultsInOrder(t *testing.T) {
	for _, size := range []int{1, 2, 7} {
		team := newTeam(t, size)
		for range 200 {
			require.NoError(t, team.Run(func(s *Scope) {
				two := s.Floats([]float32{2}, 1)
				parts := s.Parallel(5, func(s *Scope, i int) Tensor { return s.Mul(s.Floats([]float32{float32(i)}, 1), two) })
				assert.Equal(t, []float32{0, 2, 4, 6, 8}, s.Values(s.Join(parts, 0)))
			}))
		}
	}
}

// No task ends until all have begun, so each has a thread of its own.
func TestParallelUsesEveryThreadAndHearsTheirErrors(t *testing.T) {
	const size = 4
	team := newTeam(t, size)
	for failing := range size {
		var begun sync.WaitGroup
		begun.Add(size)
		err := team.Run(func(s *Scope) {
			s.Parallel(size, func(s *Scope, i int) Tensor {
				begun.Done()
				begun.Wait()
				if i == failing {
					return s.Empty(Float32, -1)
				}
				return s.Empty(Float32, 1)
			})
		})
		assert.ErrorContains(t, err, "negative dimension")
	}
}

func TestKeptTensorsOutliveTheirScope(t *testing.T) {
	team := newTeam(t, 1)
	var kept Tensor
	require.NoError(t, team.Run(func(s *Scope) { kept = s.Keep(s.Floats([]float32{1, 2, 3, 4}, 2, 2)) }))
	require.NoError(t, team.Run(func(s *Scope) {
		assert.Equal(t, []float32{1, 3, 2, 4}, s.Values(s.Transpose(kept, 0, 1)))
	}))
}
