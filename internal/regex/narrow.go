package regex

import (
	"slices"
	"unicode"

	"github.com/flangeway/flangeway/internal/machine"
)

// This file narrows a state to some of its strings.

// StartBut is [Pool.Start] without the strings that start with some characters. It is nil if
// only the empty string is left, and may or may not have that.
func (pool *Pool) StartBut(m *machine.Meter, p *Pattern, barred []Range) *State {
	s := pool.Start(m, p)
	if s == nil {
		return nil
	}
	var own []Range
	for chars := range s.Edges(m, Range{0, unicode.MaxRune}) {
		own = append(own, chars)
	}
	left := normalize(append(Outside(own), barred...)).negate()
	switch {
	case len(left) == 0:
		return nil
	case slices.Equal(left, normalize(own)):
		return s
	}
	// The characters may cut through the classes of s, so this takes an automaton of its own.
	return pool.Start(m, And(p, Sequence(Class(left, false), Anything)).Named(p.String()))
}

// Within returns the state that has the strings of s of at most so many characters, or nil if
// there are none.
func (s *State) Within(m *machine.Meter, length int) (within *State) {
	a := s.a
	ok := a.pool.build(m, func() {
		short := a.then(repeat(oneOf(allChars), 0, int32(length)), a.then(atEnd, always))
		if next := a.state(a.product([]*expr{s.expr, short}), s.before); a.isLive(next) {
			within = next
		}
	})
	if !ok {
		return nil
	}
	return within
}
