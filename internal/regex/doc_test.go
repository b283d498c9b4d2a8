package regex

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/internal/machine"
)

// TestWorkedExample keeps the example in doc.go true.
func TestWorkedExample(t *testing.T) {
	a := newAutomaton(search(t, `^[a-c]*b\d{2}$`), machine.DefaultBudget())
	assert.Len(t, a.starts, 9)
	require.Equal(t, []rune{0, '0', 'a', 'b', 0xD800}, a.representatives)
	assert.Equal(t, a.class('a'), a.class('c'))

	require.NotNil(t, a.start)
	assert.Equal(t, 3, a.start.Distance())
	e0, e1 := a.start.derived[a.class('a')], a.start.derived[a.class('b')]
	assert.Equal(t, unknown, e0.Distance(), "the search has no need of E0")
	assert.Equal(t, 2, e1.Distance())
	assert.Same(t, e0, a.start.Next('a'))
	assert.Same(t, a.start.expr, e0.expr)
	assert.NotSame(t, a.start, e0)
	assert.Contains(t, members(e1.expr, or, nil), e0.expr)

	e2 := e1.Next('1')
	e3 := e2.Next('2')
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
			assert.Same(t, row.next[class], row.state.Next(char), "E%d by %q", i, char)
		}
	}
}
