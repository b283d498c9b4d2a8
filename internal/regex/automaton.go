package regex

import (
	"iter"
	"math"
	"sync"
	"sync/atomic"

	"github.com/flangeway/flangeway/internal/cache"
	"github.com/flangeway/flangeway/internal/machine"
)

// An automaton builds its states as they are reached. What is built is read
// without a lock.
type automaton struct {
	name string
	alphabet
	start      *State          // nil if nothing matches
	budget     *machine.Budget // that pays for it; nil if it is shared
	sharedSize int             // its size in bytes, once buildAll has succeeded
	tooLarge   atomic.Bool

	mu sync.Mutex
	builder
	states      map[stateKey]*State
	reaches     map[reachKey]bool // the quick answers of Reaches, which may be forgotten
	paidReaches map[reachKey]bool // the slow ones, which were paid for and so are kept
	charged     int64             // the part of size that the budget and the cache know of
}

// A stateKey is all that decides how a text can go on.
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

// dead stands for every state from which nothing matches. It is never handed out.
var dead = &State{distance: unreachable}

// What things count for in an automaton's size, in bytes.
const automatonBytes, stateBytes, transitionBytes = 1024, 160, 16

// newAutomaton leaves the start nil if p is empty or the budget is spent.
func newAutomaton(p *Pattern, budget *machine.Budget) *automaton {
	a := &automaton{name: p.String(), budget: budget, states: map[stateKey]*State{}}
	a.builder = builder{chains: map[chain]*expr{}, lists: map[string]*expr{}, factors: map[factorKey]*expr{}, size: automatonBytes}
	a.lock()
	defer a.unlock()
	a.alphabet = newAlphabet(p, &a.builder)
	if a.overBudget() {
		return a
	}
	if start := a.state(a.pattern(p), afterNothing); a.isSurelyLive(start) {
		a.start = start
	}
	return a
}

// lock gives the builder what is left of the budget, which other automata draw on too.
// One that has passed it gets no more: some of what it built since is wrong.
func (a *automaton) lock() {
	a.mu.Lock()
	switch {
	case a.budget == nil:
		a.maxSize = math.MaxInt64
	case !a.tooLarge.Load():
		a.maxSize = a.charged + int64(a.budget.AutomatonBytes) - a.budget.Automata.Load()
	}
}

// unlock charges the budget for what was built under the lock.
func (a *automaton) unlock() {
	grown := a.size - a.charged
	a.charged = a.size
	if a.budget != nil {
		a.budget.Automata.Add(grown)
		a.tooLarge.Store(a.overBudget())
	}
	a.mu.Unlock()
	cache.Charge(int(grown)) // cached masks keep their states alive
}

func (a *automaton) err() error {
	if a.tooLarge.Load() {
		return tooLarge(a.budget)
	}
	return nil
}

func tooLarge(budget *machine.Budget) error {
	return budget.Passed(machine.AutomatonBytes, "the grammar's patterns need too many states")
}

// state interns a state. Its distance is known only if it matches.
func (a *automaton) state(e *expr, before context) *State {
	if e == never {
		return dead
	}
	if e == always {
		before = afterOther // no assertion is left to ask, so one state serves all contexts
	}
	key := stateKey{e, before}
	s := a.states[key]
	if s == nil {
		s = &State{a: a, stateKey: key, distance: unknown, next: make([]atomic.Pointer[State], len(a.representatives))}
		if (deriver{&a.builder, before, endOfText}).derive(e) == always {
			s.distance = 0
		}
		a.states[key] = s
		a.size += stateBytes + transitionBytes*int64(len(a.representatives))
	}
	return s
}

// successors derives s by every class.
func (a *automaton) successors(s *State) []*State {
	if s.derived == nil {
		s.derived = make([]*State, len(a.representatives))
		for class, char := range a.representatives {
			before := afterOther
			if a.needsContext && wordChars.has(char) {
				before = afterWord
			} else if a.needsContext && char == '\n' {
				before = afterNewline
			}
			if surrogates.has(char) {
				s.derived[class] = dead // UTF-8 cannot spell one, so no match may rely on it
			} else {
				s.derived[class] = a.state(deriver{&a.builder, s.before, char}.derive(s.expr), before)
			}
		}
	}
	return s.derived
}

// Next returns the state after r. It is nil if no match goes on with r, or if
// [State.Err] is set.
func (s *State) Next(r rune) *State { return s.follow(s.a.class(r)) }

// follow is Next for a class. It takes no lock once the transition is known.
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

// build works out a transition and publishes it.
func (s *State) build(class int32) *State {
	a := s.a
	a.lock()
	defer a.unlock()
	next := a.successors(s)[class]
	if !a.isSurelyLive(next) {
		next = dead
	}
	s.next[class].Store(next)
	return next
}

// Err returns a limit once the automaton has stopped growing. From then on
// it still accepts no wrong string, but may refuse right ones.
func (s *State) Err() error { return s.a.err() }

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
func (s *State) Edges(span Range) iter.Seq2[Range, *State] {
	return func(yield func(Range, *State) bool) {
		a := s.a
		for i := a.interval(span.Lo); i < len(a.starts) && a.starts[i] <= span.Hi; i++ {
			chars := Range{max(span.Lo, a.starts[i]), min(span.Hi, a.end(i))}
			if next := s.follow(a.classes[i]); next != nil && !yield(chars, next) {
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
