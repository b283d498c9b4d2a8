package regex

import (
	"fmt"
	"iter"
	"sync"
	"sync/atomic"

	"github.com/flangeway/flangeway/internal/cache"
	"github.com/flangeway/flangeway/internal/machine"
)

// maxBytes bounds the memory of one automaton, and with it the time to build it.
const maxBytes = 48 << 20

// ErrTooLarge is the error of an automaton that has reached its bound.
var ErrTooLarge = fmt.Errorf("%w: a pattern's automaton needs more than %d MB", machine.ErrLimit, maxBytes>>20)

// An automaton builds its states as they are reached. What is built is read
// without a lock.
type automaton struct {
	key, name string
	alphabet
	start    *State // nil if nothing matches
	tooLarge atomic.Bool

	mu sync.Mutex
	builder
	states  map[stateKey]*State
	reaches map[reachKey]bool
	charged int // the part of size that the cache knows of
}

type stateKey struct {
	expr   *expr
	before context
}

// A State is a place in a pattern from which a match can still be reached. It
// is safe for concurrent use.
type State struct {
	a        *automaton
	next     []atomic.Pointer[State] // by class: nil until known, then dead or a state with a distance
	distance int32                   // the length of the shortest string that leads to a match
	run      atomic.Pointer[Run]
	first    atomic.Pointer[machine.ByteSet]

	stateKey
	derived []*State // by class, like next, but before anyone has asked if they are dead
}

// The distances that are not lengths.
const (
	unknown     = -1
	unreachable = Unbounded
)

var dead = &State{distance: unreachable}

var automata = cache.New[string, *automaton]()

// Start returns the state before the first character, or nil if p is empty.
func (p *Pattern) Start() (*State, error) {
	if a, ok := automata.Get(p.key); ok {
		return a.start, nil
	}
	a := &automaton{key: p.key, name: p.String(), alphabet: newAlphabet(p), states: map[stateKey]*State{}}
	a.builder = builder{chains: map[chain]*expr{}, lists: map[string]*expr{}, factors: map[factorKey]*expr{}, size: 1024 + 64*len(p.key)}
	a.mu.Lock()
	defer a.unlock()
	if start := a.state(a.pattern(p), afterNothing); a.isLive(start) {
		a.start = start
	}
	if a.full() {
		return nil, ErrTooLarge
	}
	automata.Put(a.key, a, 0)
	return a.start, nil
}

func (a *automaton) unlock() {
	grown := a.size - a.charged
	a.charged = a.size
	if a.full() && !a.tooLarge.Swap(true) {
		automata.Delete(a.key) // a later grammar starts afresh
	}
	a.mu.Unlock()
	cache.Charge(grown)
}

func (a *automaton) state(e *expr, before context) *State {
	if e == never {
		return dead
	}
	if e == always {
		before = afterOther
	}
	key := stateKey{e, before}
	s := a.states[key]
	if s == nil {
		s = &State{a: a, stateKey: key, distance: unknown, next: make([]atomic.Pointer[State], len(a.samples))}
		if (reading{&a.builder, before, endOfText}).derive(e) == always {
			s.distance = 0
		}
		a.states[key] = s
		a.size += 160 + 16*len(a.samples)
	}
	return s
}

// successors derives s by every class.
func (a *automaton) successors(s *State) []*State {
	if s.derived == nil {
		s.derived = make([]*State, len(a.samples))
		for class, char := range a.samples {
			before := afterOther
			if a.looks && wordChars.has(char) {
				before = afterWord
			} else if a.looks && char == '\n' {
				before = afterNewline
			}
			if s.derived[class] = dead; !surrogates.has(char) {
				s.derived[class] = a.state(reading{&a.builder, s.before, char}.derive(s.expr), before)
			}
		}
	}
	return s.derived
}

// Next returns the state after r. It is nil if no match goes on with r, or if
// [State.Err] is set.
func (s *State) Next(r rune) *State { return s.follow(s.a.class(r)) }

func (s *State) follow(class int32) *State {
	next := s.next[class].Load()
	if next == nil {
		next = s.build(class)
	}
	if next == dead {
		return nil
	}
	return next
}

func (s *State) build(class int32) *State {
	a := s.a
	a.mu.Lock()
	defer a.unlock()
	next := a.successors(s)[class]
	if !a.isLive(next) || a.full() {
		next = dead
	}
	s.next[class].Store(next)
	return next
}

// Err returns [ErrTooLarge] once the automaton has stopped growing. From then on
// it still accepts no wrong string, but may refuse right ones.
func (s *State) Err() error {
	if s.a.tooLarge.Load() {
		return ErrTooLarge
	}
	return nil
}

// String describes the whole pattern.
func (s *State) String() string { return s.a.name }

// Matches reports whether the string so far is in the pattern.
func (s *State) Matches() bool { return s.distance == 0 }

// Distance returns the fewest characters that lead to a match.
func (s *State) Distance() int { return int(s.distance) }

// MatchesAll reports whether every continuation is in the pattern. It may miss
// that they are.
func (s *State) MatchesAll() bool { return s.expr == always }

// Edges yields the runs of characters within span that lead on from s, each with
// the state that it leads to.
func (s *State) Edges(span Range) iter.Seq2[Range, *State] {
	return func(yield func(Range, *State) bool) {
		a := s.a
		for run := a.run(span.Lo); run < len(a.starts) && a.starts[run] <= span.Hi; run++ {
			chars := Range{max(span.Lo, a.starts[run]), min(span.Hi, a.end(run))}
			if next := s.follow(a.classes[run]); next != nil && !yield(chars, next) {
				return
			}
		}
	}
}

// Match reports whether text is in the pattern.
func (p *Pattern) Match(text string) (bool, error) {
	s, err := p.Start()
	if s == nil {
		return false, err
	}
	return s.Match(text)
}

// Match reports whether text leads from s to a match.
func (s *State) Match(text string) (bool, error) {
	for _, r := range text {
		next := s.Next(r)
		if next == nil {
			return false, s.Err()
		}
		s = next
	}
	return s.Matches(), nil
}
