package earley

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/rules"
	"github.com/flangeway/flangeway/internal/regex"
	"github.com/flangeway/flangeway/internal/vocab"
)

// TestWorkedExample keeps the example in doc.go true.
func TestWorkedExample(t *testing.T) {
	letter := rules.Pattern{Pattern: regex.Class([]regex.Range{{Lo: 'a', Hi: 'z'}}, false)}
	item := &rules.Rule{Name: "item"}
	item.Body = rules.Choice{
		rules.Sequence{rules.Literal("("), item, rules.Literal(")")},
		rules.Repeat{Part: letter, Min: 1, Max: rules.Unbounded},
	}
	m, err := Compile(item, machine.DefaultBudget())
	require.NoError(t, err)
	assert.Equal(t, []instruction{
		{op: opFail}, {op: opAccept},
		{opReturn, 0, 0}, {opCall, 2, 1},
		{opReturn, 0, 1}, {opPattern, 4, 0}, {opByte, 4, ')'}, {opCall, 6, 1}, {opByte, 7, '('}, {opSplit, 8, 5},
	}, m.code)

	after := func(text string) *state {
		s := m.Start().(*state)
		require.Equal(t, len(text), machine.Feed(s, text))
		return s
	}
	threadsOf := func(s *set) (all []position) {
		for _, th := range s.threads {
			all = append(all, position{th.at, th.call})
		}
		return all
	}
	s0, s1, s2, s3 := after("").set, after("(").set, after("(a").set, after("(ab)").set
	a, b := s0.threads[0].call, s1.threads[0].call
	assert.Equal(t, []returnAddr{{1, acceptPC, outermost}}, a.returns)
	assert.Equal(t, []returnAddr{{1, 6, a}}, b.returns)
	assert.Equal(t, []position{{5, a}, {8, a}}, threadsOf(s0))
	assert.Equal(t, []position{{5, b}, {8, b}}, threadsOf(s1))
	assert.Equal(t, []position{{5, b}, {6, a}}, threadsOf(s2))
	assert.Same(t, s2, after("(ab").set)
	assert.Empty(t, s3.threads)
	assert.True(t, s3.complete)

	lexicon := vocab.New([][]byte{[]byte("("), []byte(")"), []byte("a"), []byte("b)"), []byte("b))")})
	mask := make([]uint32, 1)
	require.NoError(t, lexicon.Fill(after("(a"), mask))
	assert.Equal(t, uint32(0b01110), mask[0])
}
