package regex

import (
	"sync"

	"github.com/flangeway/flangeway/internal/machine"
)

// This file bounds the work and the memory of automata.
//
// A lazy automaton can outgrow any limit. So each step of a text may build only so much, which
// its meter counts, and a pool that has grown large forgets all that it has built. That costs
// only time: a state that a text still holds stays right, and its successors are built again.

// A Pool holds the automata of one grammar, and builds them under its lock. What is built is
// read without one. It is safe for concurrent use.
type Pool struct {
	budget *machine.Budget

	mu sync.Mutex
	builder
	automata map[string]*automaton // by their patterns' keys
	states   map[placeKey]*State
	reaches  map[reachKey]bool
	tracked  []*State // those that may lead to others
	mostUsed int64    // by any one step
}

// A placeKey tells a state from those of other automata, which have other classes.
type placeKey struct {
	a   *automaton
	key Key
}

// NewPool returns a pool that builds within a grammar's limits.
func NewPool(budget *machine.Budget) *Pool { return &Pool{budget: budget} }

// Start returns the state of p before the first character. It is nil if p is empty, or if a
// limit is passed.
func (pool *Pool) Start(m *machine.Meter, p *Pattern) (start *State) {
	if p.pool == trusted {
		pool = trusted
	}
	ok := pool.build(m, func() {
		a := pool.automata[p.key]
		if a == nil {
			a = newAutomaton(p, pool)
			pool.automata[p.key] = a
		}
		start = a.start
	})
	if !ok {
		return nil
	}
	if start != nil && start.distance == longest {
		m.Fail(machine.Fixed(longest-1, "the shortest match of a pattern is too long"))
		return nil
	}
	return start
}

// trusted has the library's own patterns, which are the same in all grammars.
var trusted = NewPool(machine.DefaultBudget())

// Trusted returns p as one of the library's own patterns. All grammars share its automaton,
// which is built within the default limits.
func (p *Pattern) Trusted() *Pattern {
	own := *p
	own.pool = trusted
	return &own
}

// Start is [Pool.Start] in the pool that parsed p, or else in one with default limits.
func (p *Pattern) Start(m *machine.Meter) *State {
	if p.pool == nil {
		return NewPool(machine.DefaultBudget()).Start(m, p)
	}
	return p.pool.Start(m, p)
}

// build runs f under the lock, with what the meter has left. If it reports false, then a
// limit was passed: f has not run, or what it made is wrong.
func (pool *Pool) build(m *machine.Meter, f func()) bool {
	if m.Err() != nil {
		return false
	}
	pool.mu.Lock()
	defer pool.mu.Unlock()
	limit := int64(pool.budget.AutomatonBytes)
	// There is room for two of the largest steps, so that such a step does not go round in circles.
	const keptOneIn = 16
	if pool.automata == nil || pool.size > max(limit/keptOneIn, 2*pool.mostUsed) {
		pool.forget()
	}
	before := limit - m.Automata
	pool.left = before
	f()
	if pool.overBudget() {
		pool.forget()
		m.Fail(pool.budget.Passed(machine.AutomatonBytes, "the grammar's patterns need too many states at once"))
		return false
	}
	used := limit - pool.left
	pool.mostUsed = max(pool.mostUsed, used, before-pool.left)
	// A grammar with a low limit does not pay for the ordinary use of a format.
	const freeBytes = 64 << 10
	if pool != trusted || before-pool.left > freeBytes {
		m.Automata = used
	}
	return true
}

// track notes that s is about to lead to other states.
func (pool *Pool) track(s *State) {
	if !s.tracked {
		s.tracked = true
		pool.tracked = append(pool.tracked, s)
	}
}

// forget empties the pool. It also cuts the links between states, or one that a text still
// holds would keep all its successors alive.
func (pool *Pool) forget() {
	for _, s := range pool.tracked {
		for class := range s.next {
			s.next[class].Store(nil)
		}
		s.parts.Store(nil)
		s.edges.Store(nil)
		s.derived, s.tracked = nil, false
	}
	pool.builder = newBuilder()
	pool.automata = map[string]*automaton{}
	pool.states = map[placeKey]*State{}
	pool.reaches = map[reachKey]bool{}
	pool.tracked = nil
	pool.mostUsed /= 2 // or one large step would keep the pool large for life
}
