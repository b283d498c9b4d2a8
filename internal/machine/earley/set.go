package earley

import (
	"cmp"
	"math/bits"
	"sync/atomic"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/regex"
	"github.com/flangeway/flangeway/internal/vocab"
)

// A thread is one way to read the text so far. It is Earley's item, with a call in the
// place of the offset at which its rule began.
type thread struct {
	at    pc
	char  partialChar  // the unfinished character in a pattern
	state *regex.State // the pattern's state, or nil for any other instruction
	call  *call
	guard *guard // in a kernel, at a submachine or at an exit: what may not come next
}

// isCounted reports whether the thread stands between two characters of a pattern that counts.
func (t thread) isCounted() bool { return t.state != nil && t.char == 0 && t.state.CanRelax() }

// compareThreads is 0 for threads that go on alike.
func compareThreads(a, b thread) int {
	switch {
	case a.at != b.at:
		return int(a.at - b.at)
	case a.guard != b.guard:
		return cmp.Compare(a.guard.number(), b.guard.number())
	case a.call != b.call:
		return cmp.Compare(a.call.id, b.call.id)
	case a.detail() != b.detail():
		return cmp.Compare(a.detail(), b.detail())
	case a.state == b.state:
		return 0
	}
	return a.state.Key().Compare(b.state.Key())
}

// detail packs what a pattern's thread has beside its state. It is 0 only without a state.
func (t thread) detail() uint32 {
	if t.state == nil {
		return 0
	}
	return uint32(t.char)<<1 | 1
}

// A call is a group of rules, entered at one point of the text, with all the ways in
// which the text goes on when one of them ends.
type call struct {
	id       uint64
	returns  []returnAddr // sorted
	pending  int          // the return addresses along the longest way out of it
	included *call        // a caller, to all of whose return addresses it leads; see operators.go
}

// A returnAddr says that when a rule ends, a thread goes on at an instruction of a caller.
type returnAddr struct {
	rule int32
	at   pc
	call *call
}

func compareReturnAddrs(a, b returnAddr) int {
	return cmp.Or(int(a.rule-b.rule), int(a.at-b.at), cmp.Compare(a.call.id, b.call.id))
}

// outermost is the call of the thread that accepts the text, and of the exits of a local set.
var outermost = new(call)

// A set is all the threads after some text, each waiting at a terminal. It is immutable,
// but for what it has learned about its successors.
type set struct {
	id       uint64
	threads  []thread // sorted
	complete bool
	first    machine.ByteSet             // exactly the bytes that its threads take
	mayRead  machine.ByteSet             // those, and the first bytes of its entries
	runs     machine.ByteSet             // those of first that start a run; see findRuns
	ranks    [4]uint8                    // how many bytes lie before each word of runs
	next     []atomic.Pointer[set]       // a successor for each run, nil until known
	cover    atomic.Pointer[vocab.Cover] // see coverOf

	newReturns int // the return addresses of the calls that were made for it
	ambiguity  int // the part of the work to make it that came of overlaps

	entries     []entry
	exits       []ending // of a local set: the rules that have ended in its hole
	isCounted   bool     // a thread is
	namesTokens bool     // a thread waits at a token terminal
	hasBudget   bool     // a thread's pattern has a budget of tokens

	tracked bool // it is in [table.tracked]
}

// An ending is a rule that has ended, and what may not follow it.
type ending struct {
	rule  int32
	guard *guard
}

// An entry is the threads of a set that wait at one submachine.
type entry struct {
	submachine *submachine
	first      machine.ByteSet // the bytes that it may start with here
	threads    []thread
	after      atomic.Pointer[set] // see afterEntry
}

// nothing is the set without threads.
var nothing = new(set)

// ids numbers the calls and sets of all machines, so that an id can be a key in a
// shared cache without keeping its set alive.
var ids atomic.Uint64

// successor returns where the set after b is kept. The byte must be one of the first.
func (s *set) successor(b byte) *atomic.Pointer[set] {
	return &s.next[int(s.ranks[b/64])+bits.OnesCount64(s.runs[b/64]<<(63-b%64))-1]
}

// findRuns returns the first byte of each run of bytes that no terminal tells apart.
func (p *program) findRuns() machine.ByteSet {
	runs := machine.ByteSet{1, 0, ^uint64(0), ^uint64(0)} // beyond ASCII, each byte is a run
	for _, in := range p.code {
		if in.op == opByte {
			runs.Add(byte(in.arg))
			runs.Add(byte(in.arg + 1))
		}
	}
	for _, pattern := range p.patterns {
		pattern.start.AddCuts(&runs)
		if pattern.word != nil { // A guard bars only the characters of words.
			runs.Union(new(machine.SetOf("0:A[_`a{")))
		}
	}
	return runs
}

func (p *program) newSet(m *machine.Meter, threads []thread, complete bool) *set {
	s := &set{id: ids.Add(1), threads: threads, complete: complete}
	for i, t := range threads {
		switch in := p.code[t.at]; in.op {
		case opByte:
			s.first.Add(byte(in.arg))
		case opPattern:
			t.char.addNext(m, t.state, &s.first)
			s.isCounted = s.isCounted || t.isCounted()
			s.hasBudget = s.hasBudget || p.patterns[in.arg].budget > 0
		case opReturn:
			s.exits = append(s.exits, ending{in.arg, t.guard})
		case opToken:
			s.namesTokens = true
		case opSubmachine:
			// Threads are sorted by instruction and guard, so those of an entry lie side by side.
			if i == 0 || threads[i-1].at != t.at || threads[i-1].guard != t.guard {
				sub := p.submachines[in.arg]
				s.entries = append(s.entries, entry{submachine: sub, first: t.guard.without(*sub.first()), threads: threads[i:i]})
			}
			e := &s.entries[len(s.entries)-1]
			e.threads = e.threads[:len(e.threads)+1]
		}
	}
	s.mayRead = s.first
	for i := range s.entries {
		s.mayRead.Union(&s.entries[i].first)
	}
	count := 0
	for i, word := range s.first {
		s.runs[i], s.ranks[i] = word&p.runs[i], uint8(count)
		count += bits.OnesCount64(s.runs[i])
	}
	s.next = make([]atomic.Pointer[set], count)
	return s
}

// isEnd reports whether nothing can follow.
func (s *set) isEnd() bool { return len(s.threads) == 0 }
