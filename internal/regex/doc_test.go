package regex

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/internal/machine"
)

// TestWorkedExample keeps the example in doc.go true.
func TestWorkedExample(t *testing.T) {
	m := new(machine.Meter)
	e0 := search(t, `^[a-c]*b\d{2}$`).Start(m)
	require.NotNil(t, e0)
	a := e0.a
	assert.Len(t, a.starts, 9)
	require.Equal(t, []rune{0, '0', 'a', 'b', 0xD800}, a.representatives)
	assert.Equal(t, a.class('a'), a.class('c'))
	assert.Len(t, a.pool.states, 1, "a simple state needs no search")

	e1 := e0.Next(m, 'b')
	assert.Contains(t, members(e1.expr, or, nil), e0.expr)
	e2 := e1.Next(m, '1')
	e3 := e2.Next(m, '2')
	for i, row := range []struct {
		state    *State
		next     [5]*State // by class
		distance int
	}{
		{e0, [5]*State{2: e0, 3: e1}, 3},
		{e1, [5]*State{1: e2, 2: e0, 3: e1}, 2},
		{e2, [5]*State{1: e3}, 1},
		{e3, [5]*State{}, 0},
	} {
		assert.Equal(t, row.distance, row.state.Distance(), "E%d", i)
		for class, char := range a.representatives {
			assert.Same(t, row.next[class], row.state.Next(m, char), "E%d by %q", i, char)
		}
	}
}
