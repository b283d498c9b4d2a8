package regex

import (
	"sync"

	"github.com/flangeway/flangeway/internal/cache"
	"github.com/flangeway/flangeway/internal/machine"
)

// This file decides who owns an automaton.
//
// A lazy automaton can outgrow any limit, and is useless from then on. So it belongs
// to one grammar, which pays for it, and no other grammar ever sees it. Only automata
// that cannot fail are shared: those of the library's own patterns, and those that are
// built to the last state. A pattern is built so when a second grammar asks for it,
// if it turns out small. Most patterns are met only once, and are spared that.

const (
	sharedBytes   = 512 << 10 // the most that a shared automaton takes
	borrowedBytes = 8 << 20   // the most that one grammar uses of them
)

// A cacheEntry is what the process knows of a pattern that some grammar has used.
type cacheEntry struct {
	shared *automaton
	large  bool // too large to share
}

var patternCache = cache.New[string, cacheEntry]()

// A Pool holds the automata of one grammar. It is safe for concurrent use.
type Pool struct {
	budget *machine.Budget

	mu       sync.Mutex
	automata map[poolKey]*automaton
}

type poolKey struct {
	pattern string
	own     bool
}

// NewPool returns a pool that builds within a budget.
func NewPool(budget *machine.Budget) *Pool { return &Pool{budget: budget} }

// Start returns the state of p before the first character, or nil if p is empty.
func (pool *Pool) Start(p *Pattern) (*State, error) { return pool.start(p, mayBorrow) }

// StartOwn is [Pool.Start] for an automaton that is never shared. One that will be asked
// whether it [State.Reaches] more than [FewChars] must be so, since that can fail.
func (pool *Pool) StartOwn(p *Pattern) (*State, error) { return pool.start(p, mustOwn) }

// The values of start's argument own.
const mayBorrow, mustOwn = false, true

func (pool *Pool) start(p *Pattern, own bool) (*State, error) {
	pool.mu.Lock()
	defer pool.mu.Unlock()
	key := poolKey{p.key, own}
	a := pool.automata[key]
	if a == nil {
		if !own {
			a = pool.borrow(p)
		}
		if a == nil {
			a = newAutomaton(p, pool.budget)
		}
		if pool.automata == nil {
			pool.automata = map[poolKey]*automaton{}
		}
		pool.automata[key] = a
	}
	if a.start == nil {
		return nil, a.err()
	}
	return a.start, nil
}

// borrow returns the shared automaton of p, or nil if it has none.
func (pool *Pool) borrow(p *Pattern) *automaton {
	if p.trusted {
		return trusted(p)
	}
	// What is borrowed is not counted against the limit, so it must be small beside it.
	if pool.budget.AutomatonBytes < 4*borrowedBytes || pool.budget.Borrowed.Load() > borrowedBytes {
		return nil
	}
	known, seen := patternCache.Get(p.key)
	switch {
	case known.shared != nil:
		pool.budget.Borrowed.Add(int64(known.shared.sharedSize))
	case !seen: // the first grammar to ask only leaves a note
		patternCache.Put(p.key, known, len(p.key))
	case !known.large: // the second builds it all, within a budget of its own
		budget, _ := machine.NewBudget(machine.Limits{AutomatonBytes: sharedBytes})
		a := newAutomaton(p, budget)
		known.large = !a.buildAll()
		if !known.large {
			known.shared = a
		}
		pool.budget.Borrowed.Add(budget.Automata.Load())
		patternCache.Put(p.key, known, len(p.key))
	}
	return known.shared
}

// trusted returns the automaton of one of the library's own patterns, which has no budget.
func trusted(p *Pattern) *automaton {
	known, _ := patternCache.Get(p.key)
	if known.shared == nil {
		known.shared = newAutomaton(p, nil)
		patternCache.Put(p.key, known, len(p.key))
	}
	return known.shared
}

// Trusted returns p as one of the library's own patterns, whose automaton is known to be
// of bounded size. All grammars share that, and none pays for it.
func (p *Pattern) Trusted() *Pattern {
	own := *p
	own.key = "!" + p.key // an untrusted pattern that is written alike must not find its automaton
	own.trusted = true
	own.pool = nil
	return &own
}

// Start is [Pool.Start] in the pool that parsed p, or else in one with default limits.
func (p *Pattern) Start() (*State, error) {
	switch {
	case p.pool != nil:
		return p.pool.Start(p)
	case p.trusted:
		return trusted(p).start, nil
	}
	return NewPool(machine.DefaultBudget()).Start(p)
}

// buildAll builds every state that can be asked for, and reports whether they fit. If so
// the automaton needs no budget any more.
func (a *automaton) buildAll() bool {
	var queue []*State
	seen := map[*State]bool{dead: true}
	visit := func(s *State) {
		if seen[s] {
			return
		}
		seen[s] = true
		if a.isLive(s) {
			queue = append(queue, s)
		}
	}
	a.lock()
	if a.start != nil {
		visit(a.start)
	}
	for i := 0; i < len(queue) && !a.overBudget(); i++ {
		for _, next := range a.successors(queue[i]) {
			visit(next)
		}
		// repeatRun also asks for the state after a repeated class, which no transition need reach.
		for _, e := range members(queue[i].expr, or, nil) {
			if e.startsWithRun() {
				visit(a.state(e.rest, afterOther))
			}
		}
	}
	a.unlock()
	if a.err() != nil {
		return false
	}
	a.budget = nil
	a.sharedSize = int(a.size)
	return true
}
