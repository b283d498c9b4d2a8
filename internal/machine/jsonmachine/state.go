package jsonmachine

import (
	"slices"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/schema/decimal"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

type mode uint8

// Whitespace is allowed in the modes up to afterValue.
const (
	beforeValue mode = iota // the threads have their items
	arrayStart
	objectStart
	beforeKey
	afterKey
	afterValue
	inString
	inNumber
	inWord
	done
)

// A span is a range of indexes.
type span struct{ lo, hi int32 }

func (s span) isEmpty() bool { return s.lo >= s.hi }

// A place says which part of the arenas is the state. It has no pointers.
type place struct {
	mode    mode
	part    decimal.Part // of a number
	isKey   bool         // the string is a key
	escaped bool         // the string has an escape
	chars   jsonvalue.CharReader

	frame int32 // the top one
	count int32 // of its items or members that have ended
	live  span  // its threads
	key   span  // the text of its latest key

	scalar span  // the cursors
	start  int32 // where in the text the scalar's content starts
	run    int32 // the string's characters, or the whitespace since the last token

	debt   int32 // the work that the next byte or mask starts with; see [state.settle]
	reread int32 // in bytes' shares of work; see [state.payForRereading]

	nText, nThreads, nFrames, nBits, nLog, nSeen, nSeenLog int32 // the arenas' lengths; that of cursors is scalar.hi
}

// A frame is an open container. Frame 0 stands for the whole text.
type frame struct {
	kind    jsonvalue.Kind
	watched bool // its text, or that of one around it, is checked or compared when it ends
	depth   int32
	start   int32 // where in the text it starts
	seen    int32 // the root of its keys or items so far

	outer int32 // the live threads of the frames below
	bits  int32 // where its threads' bits start

	// What the place was when the container began.
	parent, count int32
	live, key     span
}

// A thread is one alternative of the top container.
type thread struct {
	object *schema.Object
	array  *schema.Array
	item   *schema.Conjunction // of the value that is next or under way
	leader int32               // the first live thread that asks the same of that value
	owner  int32               // the leader that this thread serves, in the frame below

	tally    int32 // an object's required keys still missing; an array's matches of "contains"
	used     int32 // how many known keys were given
	open     int32 // where the bits of the known keys that can still be given start
	from, to int32 // those keys as a part of the declared ones, if keys are ordered
}

// A cursor is one alternative of a scalar. It has names, a text or a number.
type cursor struct {
	names  *schema.Names
	number *decimal.Spelling
	text   schema.Text // with the lengths of the whole string
	span               // of the names that still fit
	owner  int32       // the thread whose key it is, or the leader whose value
	wary   bool        // it must steer clear of the keys or items so far
}

type state struct {
	place
	Options
	machine *Machine
	marks   []place
	machine.Refusal

	budget  *machine.Budget
	masking bool // the work adds up over many bytes
	work    int
	weary   error // for too much of it

	text    []byte
	frames  []frame
	threads []thread
	cursors []cursor
	bits    []uint64
	log     []change

	seen     []seenNode
	seenText []byte
	seenLog  []seenChange

	// Scratch space.
	served    []bool
	leaders   map[wish]int32
	buffer    []byte
	repeated  bool // the value that ended last was an item already
	keyTokens map[namesKey]*keyTokens
}

// A change is the old value of a word of bits.
type change struct {
	at   int32
	word uint64
}

// push appends to the first n elements of an arena.
func push[T any](arena *[]T, n *int32, x T) {
	if int(*n) == len(*arena) {
		// Append alone would grow a large arena in many small steps.
		*arena = append(*arena, make([]T, *n+1)...)
	}
	(*arena)[*n] = x
	*n++
}

func (s *state) top() *frame           { return &s.frames[s.frame] }
func (s *state) liveThreads() []thread { return s.threads[s.live.lo:s.live.hi] }
func (s *state) liveCursors() []cursor { return s.cursors[s.scalar.lo:s.scalar.hi] }

// adoptThreads makes the threads from lo on the live ones, if there are any.
func (s *state) adoptThreads(lo int32) bool {
	s.live = span{lo, s.nThreads}
	return lo < s.nThreads
}

func (s *state) setBit(base, i int32, on bool) {
	at := base + i/64
	push(&s.log, &s.nLog, change{at, s.bits[at]})
	if s.bits[at] &^= 1 << (i % 64); on {
		s.bits[at] |= 1 << (i % 64)
	}
}

// restore goes back to an earlier place.
func (s *state) restore(p *place) {
	for i := s.nLog - 1; i >= p.nLog; i-- {
		s.bits[s.log[i].at] = s.log[i].word
	}
	for i := s.nSeenLog - 1; i >= p.nSeenLog; i-- {
		s.seen[s.seenLog[i].at] = s.seenLog[i].node
	}
	s.place = *p
}

func (s *state) Step(b byte) bool {
	before := s.place
	if !s.masking {
		s.work = int(s.debt)
	}
	ok := s.step(b) && s.work <= s.budget.Work
	if !s.masking && s.work > 0 {
		s.settle()
	}
	if !ok {
		s.restore(&before)
		return false
	}
	if len(s.marks) == 0 {
		s.reclaim()
	}
	return true
}

// reclaim frees all that only going back would need. Without it, a text that nobody
// can go back in would take tens of bytes for each of its own.
func (s *state) reclaim() {
	if s.nFrames > s.frame+1 {
		closed := &s.frames[s.frame+1]
		if s.nFrames, s.nBits = s.frame+1, closed.bits; !s.top().watched {
			s.nSeen = closed.seen
		}
	}
	if lo := s.top().live.hi; s.live.lo > lo {
		s.live = span{lo, lo + int32(copy(s.threads[lo:], s.liveThreads()))}
	}
	s.scalar = span{0, int32(copy(s.cursors, s.liveCursors()))}
	s.nThreads, s.nLog, s.nSeenLog = s.live.hi, 0, 0
}

func (s *state) Complete() bool {
	if s.mode != inNumber || s.frame != 0 {
		return s.mode == done
	}
	return s.numberEnds()
}

// numberEnds reports whether the number under way could end here.
func (s *state) numberEnds() bool {
	before, work := s.place, s.work
	ends := s.endNumber()
	s.restore(&before)
	s.work = work
	return ends
}

func (s *state) Done() bool {
	if s.mode != inNumber || s.frame != 0 {
		return s.mode == done
	}
	for b := range numberBytes.All {
		if machine.Takes(s, []byte{b}) {
			return false
		}
	}
	return true
}

func (s *state) Mark() int {
	s.marks = append(s.marks, s.place)
	return len(s.marks) - 1
}

func (s *state) Rewind(mark int) {
	s.restore(&s.marks[mark])
	s.marks = s.marks[:mark]
}

func (s *state) Clone() machine.State {
	return &state{
		place: s.place, Options: s.Options, machine: s.machine, budget: s.budget, marks: slices.Clone(s.marks),
		text:     slices.Clone(s.text[:s.nText]),
		frames:   slices.Clone(s.frames[:s.nFrames]),
		threads:  slices.Clone(s.threads[:s.nThreads]),
		cursors:  slices.Clone(s.cursors[:s.scalar.hi]),
		bits:     slices.Clone(s.bits[:s.nBits]),
		log:      slices.Clone(s.log[:s.nLog]),
		seen:     slices.Clone(s.seen[:s.nSeen]),
		seenText: slices.Clone(s.seenText[:s.seenBytes()]),
		seenLog:  slices.Clone(s.seenLog[:s.nSeenLog]),
	}
}
