package earley

import (
	"encoding/binary"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/regex"
)

// A table interns the calls and sets of one machine, and builds successors under its
// lock. What is built is read without one.
type table struct {
	*program
	mu      sync.Mutex
	calls   map[string]*call
	sets    map[string]*set       // by their threads
	kernels map[string]*set       // by the threads that they were closed from
	tracked []*set                // those that may know a successor
	holes   []*call               // by group; see hole
	locals  []atomic.Pointer[set] // by instruction; see localSetAt
	tails   map[pc]*tail
	guardTables
	size int // in bytes, roughly

	// Scratch space.
	closure
	meter  *machine.Meter // of whoever holds the lock
	kernel []thread
	key    []byte
}

// maxTableBytes bounds a table. One that passes it forgets everything, which costs
// only time: calls and sets stay right, and are merely no longer found again.
const maxTableBytes = 32 << 20

// init returns the set of the empty text.
func (t *table) init(m *machine.Meter, p *program) (*set, error) {
	t.program = p
	t.holes = make([]*call, len(p.groups))
	t.locals = make([]atomic.Pointer[set], len(p.code))
	t.forget()
	t.closure.init(p)
	t.begin(m, nothing)
	defer t.end()
	t.enter(returnAddr{0, acceptPC, outermost})
	// No call is returned from where it was made, so an empty root is stepped over here.
	if p.rules[0].nullable {
		t.kernel = append(t.kernel, thread{at: acceptPC, call: outermost})
	}
	return t.close()
}

// forget empties the table. It also cuts the links between sets, or a set that some state
// still holds would keep all its successors alive.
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
	for at := range t.locals {
		if t.locals[at].Load() != nil {
			t.locals[at].Store(nil)
		}
	}
	t.tails = map[pc]*tail{}
	t.guardTables = newGuardTables()
	t.calls = map[string]*call{}
	t.sets = map[string]*set{}
	t.kernels = map[string]*set{}
	t.tracked = nil
	t.size = 0
}

// What things count for in a table's size, in bytes and apart from their keys.
const (
	kernelOverhead, setOverhead, callOverhead = 64, 272, 96
	perThread, perSuccessor, perReturnAddr    = 40, 8, 32
)

// Work is counted in steps, of which handling one thread is one.
const (
	overlapCost    = 4  // to handle one more way to reach an instruction
	returnAddrCost = 2  // to add a return address to a call
	scansPerStep   = 16 // the threads or return addresses that can be looked at in one step
)

// begin locks the table, to work out a successor of s. The caller must call end.
func (t *table) begin(m *machine.Meter, s *set) {
	t.mu.Lock()
	t.meter = m
	if t.size > maxTableBytes {
		t.forget()
	}
	t.ambiguity = 0
	t.newReturns = 0
	// All machines share the set nothing, so it must not be written to.
	if !s.tracked && s != nothing {
		s.tracked = true
		t.tracked = append(t.tracked, s)
	}
	t.kernel = t.kernel[:0]
	t.work = len(s.threads) / scansPerStep
}

func (t *table) end() {
	t.meter = nil
	t.mu.Unlock()
}

// step returns the set after one of the first bytes of s, and the work that it took. This
// is Earley's scan: the threads that take the byte are the kernel of the next set.
func (t *table) step(m *machine.Meter, s *set, b byte) (*set, int, error) {
	if next := s.successor(b).Load(); next != nil {
		return next, 0, nil
	}
	t.begin(m, s)
	defer t.end()
	for _, th := range s.threads {
		switch in := t.code[th.at]; in.op {
		case opByte:
			if byte(in.arg) == b {
				t.kernel = append(t.kernel, thread{at: in.next, call: th.call})
			}
		case opPattern:
			if char, next := th.char.step(m, th.state, b); next != nil {
				th.char, th.state = char, next
				t.kernel = append(t.kernel, th)
			}
		}
	}
	if m.Err() != nil {
		return nil, 0, m.Err()
	}
	next, err := t.close()
	s.successor(b).Store(next) // nil after an error, which is thus not remembered
	return next, t.work, err
}

// afterEntry returns the set after a text of the submachine at one of the entries of s.
func (t *table) afterEntry(m *machine.Meter, s *set, e *entry) (*set, error) {
	if after := e.after.Load(); after != nil {
		return after, nil
	}
	t.begin(m, s)
	defer t.end()
	for _, th := range e.threads {
		t.kernel = append(t.kernel, thread{at: t.code[th.at].next, call: th.call})
	}
	after, err := t.close()
	e.after.Store(after)
	return after, err
}

// union returns the set that has the threads of both.
func (t *table) union(m *machine.Meter, a, b *set) *set {
	if a == nothing || a == b {
		return b
	} else if b == nothing {
		return a
	}
	t.begin(m, nothing)
	defer t.end()
	t.kernel = append(append(t.kernel, a.threads...), b.threads...)
	return t.internSet(t.kernel, a.complete || b.complete)
}

// internSet returns the set of these threads. It reorders them, and does not keep the slice.
func (t *table) internSet(threads []thread, complete bool) *set {
	if len(threads) == 0 && !complete {
		return nothing
	}
	threads = t.keyOf(threads)
	if complete {
		t.key = append(t.key, 0) // threads make keys of even length, so this one is distinct
	}
	s := t.sets[string(t.key)]
	if s == nil {
		s = t.newSet(t.meter, slices.Clone(threads), complete)
		if t.meter.Err() != nil {
			return s // It may lack some of its first bytes, so it must not be found again.
		}
		s.ambiguity = t.ambiguity
		s.newReturns = t.newReturns
		// Each further thread at one instruction is an overlap.
		for i := 1; i < len(threads); i++ {
			if threads[i].at == threads[i-1].at {
				s.ambiguity += overlapCost
			}
		}
		t.sets[string(t.key)] = s
		t.size += setOverhead + len(t.key) + perThread*len(threads) + perSuccessor*len(s.next)
	}
	return s
}

// keyOf sorts threads, drops duplicates, and writes their key to t.key.
func (t *table) keyOf(threads []thread) []thread {
	slices.SortFunc(threads, compareThreads)
	threads = t.merge(threads)
	t.key = t.key[:0]
	for _, th := range threads {
		if th.guard != nil { // No thread that matters is at failPC, so that can mark a guard.
			t.key = binary.LittleEndian.AppendUint32(t.key, uint32(failPC))
			t.key = binary.LittleEndian.AppendUint64(t.key, th.guard.id)
		}
		t.key = binary.LittleEndian.AppendUint32(t.key, uint32(th.at))
		t.key = binary.LittleEndian.AppendUint64(t.key, th.call.id)
		if t.code[th.at].op == opPattern {
			t.key = binary.LittleEndian.AppendUint32(t.key, th.detail())
		}
		if th.state != nil {
			t.key = th.state.Key().Append(t.key)
		}
	}
	return threads
}

// merge drops duplicates among sorted threads. It also makes one of those that differ only in how
// far a pattern has counted, as where it was started at many points, since their union joins counts.
func (t *table) merge(threads []thread) []thread {
	kept := threads[:min(len(threads), 1)]
	for _, th := range threads[len(kept):] {
		last := &kept[len(kept)-1]
		switch {
		case last.at != th.at || last.guard != th.guard || last.detail() != th.detail():
		case last.call != th.call:
			if th.state == last.state && th.call.includes(last.call) {
				*last = th
				continue
			}
		case last.state == th.state || last.state.Key() == th.state.Key():
			continue
		case last.state.IsCounted() && th.state.IsCounted() && t.patternAt(th.at).isJoinable():
			if union := regex.Union(t.meter, last.state, th.state); union != nil {
				last.state = union
				continue
			}
		}
		kept = append(kept, th)
	}
	return kept
}

// internCall returns the call with these return addresses. It reorders them, and does not
// keep the slice.
func (t *table) internCall(returns []returnAddr) *call {
	slices.SortFunc(returns, compareReturnAddrs)
	for i := 1; i < len(returns); i++ {
		if returns[i].at == returns[i-1].at {
			t.ambiguity += overlapCost
		}
	}
	returns = t.dropCovered(dropIncluded(returns))
	t.key = t.key[:0]
	for _, e := range returns {
		t.key = binary.LittleEndian.AppendUint64(t.key, uint64(e.rule)<<32|uint64(e.at))
		t.key = binary.LittleEndian.AppendUint64(t.key, e.call.id)
	}
	c := t.calls[string(t.key)]
	if c == nil {
		c = &call{id: ids.Add(1), returns: slices.Clone(returns), included: t.included(returns)}
		for _, e := range returns {
			c.pending = max(c.pending, e.call.pending+len(returns))
		}
		t.calls[string(t.key)] = c
		t.size += callOverhead + perReturnAddr*len(returns)
		t.newReturns += len(returns)
	}
	return c
}
