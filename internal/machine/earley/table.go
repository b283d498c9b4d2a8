package earley

import (
	"encoding/binary"
	"slices"
	"sync"
)

// A table interns the calls and sets of one machine, and builds successors under its
// lock. What is built is read without one.
type table struct {
	*program
	mu      sync.Mutex
	calls   map[string]*call
	sets    map[string]*set // by their threads
	kernels map[string]*set // by the threads that they were closed from
	tracked []*set          // those that may know a successor
	size    int             // in bytes, roughly

	// Scratch space.
	closure
	kernel []thread
	key    []byte
}

// maxTableBytes bounds a table. One that passes it forgets everything, which costs
// only time: calls and sets stay right, and are merely no longer found again.
const maxTableBytes = 32 << 20

// init returns the set of the empty text.
func (t *table) init(p *program) (*set, error) {
	t.program = p
	t.forget()
	t.closure.init(p)
	t.enter(returnAddr{0, acceptPC, outermost})
	if p.rules[0].nullable {
		t.kernel = append(t.kernel, thread{at: acceptPC, call: outermost})
	}
	return t.close()
}

func (t *table) forget() {
	for _, s := range t.tracked {
		for i := range s.next {
			s.next[i].Store(nil)
		}
		for i := range s.entries {
			s.entries[i].after.Store(nil)
		}
		s.tracked = false
	}
	t.calls, t.sets, t.kernels, t.tracked, t.size = map[string]*call{}, map[string]*set{}, map[string]*set{}, nil, 0
}

// overlapCost is the steps that it takes to handle one more way to reach an instruction.
const overlapCost = 4

// scansPerStep is how many threads can be looked at in the time that handling one takes.
const scansPerStep = 16

// begin locks the table, to work out a successor of s.
func (t *table) begin(s *set) {
	if t.mu.Lock(); t.size > maxTableBytes {
		t.forget()
	}
	t.ambiguity, t.newReturns = 0, 0
	if !s.tracked && s != nothing {
		s.tracked, t.tracked = true, append(t.tracked, s)
	}
	t.kernel, t.work = t.kernel[:0], len(s.threads)/scansPerStep
}

// step returns the set after one of the first bytes of s, and the work that it took.
func (t *table) step(s *set, b byte) (*set, int, error) {
	if next := s.successor(b).Load(); next != nil {
		return next, 0, nil
	}
	t.begin(s)
	defer t.mu.Unlock()
	for _, th := range s.threads {
		switch in := t.code[th.at]; in.op {
		case opByte:
			if byte(in.arg) == b {
				t.kernel = append(t.kernel, thread{at: in.next, call: th.call})
			}
		case opPattern:
			char, next := th.char.step(th.state, b)
			if err := th.state.Err(); err != nil {
				return nil, 0, err
			}
			if next != nil {
				th.char, th.state = char, next
				t.kernel = append(t.kernel, th)
			}
		}
	}
	next, err := t.close()
	s.successor(b).Store(next)
	return next, t.work, err
}

// pass returns the set after a text of the submachine at one of the entries of s.
func (t *table) afterEntry(s *set, e *entry) (*set, error) {
	if after := e.after.Load(); after != nil {
		return after, nil
	}
	t.begin(s)
	defer t.mu.Unlock()
	for _, th := range e.threads {
		t.kernel = append(t.kernel, thread{at: t.code[th.at].next, call: th.call})
	}
	after, err := t.close()
	e.after.Store(after)
	return after, err
}

// union returns the set that has the threads of both.
func (t *table) union(a, b *set) *set {
	if a == nothing || a == b {
		return b
	} else if b == nothing {
		return a
	}
	t.begin(nothing)
	defer t.mu.Unlock()
	t.kernel = append(append(t.kernel, a.threads...), b.threads...)
	return t.internSet(t.kernel, a.complete || b.complete)
}

// internSet reorders threads, and does not keep them.
func (t *table) internSet(threads []thread, complete bool) *set {
	if len(threads) == 0 && !complete {
		return nothing
	}
	threads = t.keyOf(threads)
	if complete {
		t.key = append(t.key, 0)
	}
	s := t.sets[string(t.key)]
	if s == nil {
		s = t.newSet(slices.Clone(threads), complete)
		s.ambiguity, s.newReturns = t.ambiguity, t.newReturns
		for i := 1; i < len(threads); i++ {
			if threads[i].at == threads[i-1].at {
				s.ambiguity += overlapCost
			}
		}
		t.sets[string(t.key)] = s
		t.size += 240 + len(t.key) + 32*len(threads) + 8*len(s.next)
	}
	return s
}

// keyOf sorts threads, drops twins, and writes their key.
func (t *table) keyOf(threads []thread) []thread {
	slices.SortFunc(threads, compareThreads)
	threads, t.key = slices.Compact(threads), t.key[:0]
	for _, th := range threads {
		t.key = binary.LittleEndian.AppendUint32(t.key, uint32(th.at))
		t.key = binary.LittleEndian.AppendUint64(t.key, th.call.id)
		if t.code[th.at].op == opPattern {
			t.key = binary.LittleEndian.AppendUint64(t.key, th.detail())
		}
	}
	return threads
}

// internCall reorders exits, and does not keep them.
func (t *table) internCall(returns []returnAddr) *call {
	slices.SortFunc(returns, compareReturnAddrs)
	for i := 1; i < len(returns); i++ {
		if returns[i].at == returns[i-1].at {
			t.ambiguity += overlapCost
		}
	}
	returns, t.key = slices.Compact(returns), t.key[:0]
	for _, e := range returns {
		t.key = binary.LittleEndian.AppendUint64(t.key, uint64(e.rule)<<32|uint64(e.at))
		t.key = binary.LittleEndian.AppendUint64(t.key, e.call.id)
	}
	c := t.calls[string(t.key)]
	if c == nil {
		c = &call{id: ids.Add(1), returns: slices.Clone(returns)}
		for _, e := range returns {
			c.pending = max(c.pending, e.call.pending+len(returns))
		}
		t.calls[string(t.key)] = c
		t.size += 96 + 32*len(returns)
		t.newReturns += len(returns)
	}
	return c
}
