package regex

import (
	"iter"
	"sync/atomic"

	"github.com/flangeway/flangeway/internal/machine"
)

// An automaton is the states of one pattern, which its pool builds as they are reached.
type automaton struct {
	*builder // the pool's
	pool     *Pool
	name     string
	alphabet
	leads atomic.Pointer[[]machine.ByteSet] // see leadBytes
	start *State                            // nil if nothing matches
}

// A State is a place in a pattern from which a match can still be reached. It is safe for
// concurrent use.
//
// Its methods that take a meter may build further states. If that passes a limit, which the
// meter then has, they act as if no match went on that way.
type State struct {
	a        *automaton
	next     []atomic.Pointer[State] // by class: nil until known, then dead or a state with a distance
	distance int32                   // the length of the shortest string that leads to a match
	run      atomic.Pointer[Run]
	first    atomic.Pointer[machine.ByteSet]
	parts    atomic.Pointer[[]*State] // see Split
	edges    atomic.Pointer[[]edge]   // see listEdges

	// All that decides how a text can go on.
	expr   *expr
	before context
	key    Key

	derived []*State // by class, like next, but before anyone has asked if they are dead
	tracked bool     // it is in [Pool.tracked]
}

// The distances that are not lengths.
const (
	unknown     = -1
	unreachable = Unbounded
)

// dead stands for every state from which nothing matches. It is never handed out.
var dead = &State{distance: unreachable}

// What things count for in a pool's size, in bytes.
const automatonBytes, intervalBytes, stateBytes, transitionBytes = 1024, 8, 256, 16

// newAutomaton leaves the start nil if p is empty.
func newAutomaton(p *Pattern, pool *Pool) *automaton {
	a := &automaton{builder: &pool.builder, pool: pool, name: p.String()}
	a.alphabet = newAlphabet(p, a.builder)
	a.grow(automatonBytes + intervalBytes*len(a.starts))
	if a.overBudget() {
		return a
	}
	if start := a.state(a.pattern(p), context{noChar, a.newHistory(a.lookbehinds)}); a.isLive(start) {
		a.start = start
	}
	return a
}

// state interns a state. Its distance is known only if it is simple, or matches.
func (a *automaton) state(e *expr, before context) *State {
	if e == never {
		return dead
	}
	key := e.key
	if e.looksBehind {
		key = key.with(before.history.key)
	} else {
		before.history = nil
	}
	if e.simple {
		before = afterOther // no assertion is left to ask, so one state serves all contexts
	} else {
		key = newKey(stateKey+uint64(before.last), 0, 0, key, Key{})
	}
	s := a.pool.states[placeKey{a, key}]
	if s != nil {
		return s
	}
	s = &State{a: a, expr: e, before: before, key: key, distance: unknown, next: make([]atomic.Pointer[State], len(a.representatives))}
	if e.simple {
		s.distance = e.minLength
	} else if (deriver{builder: a.builder, before: before, char: endOfText}).derive(e) == always {
		s.distance = 0
	}
	a.pool.states[placeKey{a, key}] = s
	a.grow(stateBytes + transitionBytes*len(a.representatives))
	return s
}

// successor derives s by one class.
func (a *automaton) successor(s *State, class int32) *State {
	if s.derived != nil {
		return s.derived[class]
	}
	r := deriver{builder: a.builder, before: s.before, char: a.representatives[class]}
	if surrogates.has(r.char) {
		return dead // UTF-8 cannot spell one, so no match may rely on it
	}
	e, after := r.derive(s.expr), afterOther
	if a.hasBoundary && wordChars.has(r.char) {
		after.last = wordChar
	}
	if e.looksBehind {
		after.history = r.advance()
	}
	return a.state(e, after)
}

// successors derives s by every class.
func (a *automaton) successors(s *State) []*State {
	if s.derived == nil {
		derived := make([]*State, len(a.representatives))
		for class := range derived {
			derived[class] = a.successor(s, int32(class))
		}
		a.pool.track(s)
		s.derived = derived
	}
	return s.derived
}

// Next returns the state after r, or nil if no match goes on with r.
func (s *State) Next(m *machine.Meter, r rune) *State { return s.follow(m, s.a.class(r)) }

// follow is Next for a class. It takes no lock once the transition is known.
func (s *State) follow(m *machine.Meter, class int32) *State {
	next := s.next[class].Load()
	if next == nil {
		next = s.build(m, class)
	}
	if next == dead {
		return nil
	}
	return next
}

// build works out a transition and publishes it.
func (s *State) build(m *machine.Meter, class int32) *State {
	a, next := s.a, dead
	a.pool.build(m, func() {
		successor := a.successor(s, class)
		if !a.isLive(successor) {
			successor = dead
		}
		if !a.overBudget() {
			next = successor
			a.pool.track(s)
			s.next[class].Store(next)
		}
	})
	return next
}

// Key is the same for states that have the same strings for the same reason, in any pattern.
func (s *State) Key() Key { return s.key }

// String describes the whole pattern.
func (s *State) String() string { return s.a.name }

// Matches reports whether the string so far is in the pattern.
func (s *State) Matches() bool { return s.distance == 0 }

// Distance returns the fewest characters that lead to a match.
func (s *State) Distance() int { return int(s.distance) }

// MatchesAll reports whether every continuation is in the pattern. It may miss
// that they are.
func (s *State) MatchesAll() bool { return s.expr == always }

// Edges yields the ranges of characters within span that lead on from s, each with
// the state that it leads to.
func (s *State) Edges(m *machine.Meter, span Range) iter.Seq2[Range, *State] {
	return func(yield func(Range, *State) bool) {
		a := s.a
		if span == allChars[0] && s.edges.Load() == nil {
			s.listEdges(m)
		}
		if known := s.edges.Load(); known != nil && len(*known) <= fewEdges {
			for _, e := range *known {
				if chars := (Range{max(span.Lo, e.Lo), min(span.Hi, e.Hi)}); chars.Lo <= chars.Hi && !yield(chars, e.next) {
					return
				}
			}
			return
		}
		for i := a.interval(span.Lo); i < len(a.starts) && a.starts[i] <= span.Hi; i++ {
			chars := Range{max(span.Lo, a.starts[i]), min(span.Hi, a.end(i))}
			if next := s.follow(m, a.classes[i]); next != nil && !yield(chars, next) {
				return
			}
		}
	}
}

type edge struct {
	Range
	next *State
}

// fewEdges is how many are quicker to go through than the intervals are. Most states of a choice
// of literals have one.
const fewEdges = 8

// listEdges keeps the edges of s, as far as shows that they are not few.
func (s *State) listEdges(m *machine.Meter) {
	a := s.a
	var edges []edge
	for i := 0; i < len(a.starts) && len(edges) <= fewEdges; i++ {
		if next := s.follow(m, a.classes[i]); next != nil {
			edges = append(edges, edge{Range{a.starts[i], a.end(i)}, next})
		}
	}
	a.pool.build(m, func() {
		a.pool.track(s)
		s.edges.Store(&edges)
	})
}

// Match reports whether text is in the pattern. The error is a passed limit.
func (p *Pattern) Match(m *machine.Meter, text string) (bool, error) {
	s := p.Start(m)
	if s == nil {
		return false, m.Err()
	}
	return s.Match(m, text)
}

// Match reports whether text leads from s to a match. The error is a passed limit.
func (s *State) Match(m *machine.Meter, text string) (bool, error) {
	for _, r := range text {
		if s = s.Next(m, r); s == nil {
			return false, m.Err()
		}
	}
	return s.Matches(), nil
}
