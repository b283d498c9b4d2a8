package jsonmachine

import (
	"slices"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/schema/decimal"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// A mode says where in JSON's syntax the text stands.
type mode uint8

// Whitespace is allowed in the modes up to afterValue.
const (
	beforeValue mode = iota // the threads have their items
	arrayStart              // after [
	objectStart             // after {
	beforeKey               // after an object's comma
	afterKey                // before the colon
	afterValue              // before a comma or a closing bracket
	inString                // a key or a value
	inNumber
	inLiteral // true, false or null
	done      // the whole text has ended
)

// A span is a range of indexes.
type span struct{ lo, hi int32 }

func (s span) len() int32    { return s.hi - s.lo }
func (s span) isEmpty() bool { return s.lo >= s.hi }

// A snapshot says which part of the arenas is the state. It has no pointers, so a copy
// is cheap, and [state.restore] returns to one.
type snapshot struct {
	mode    mode
	part    decimal.Part // of a number
	isKey   bool         // the string is a key
	escaped bool         // the string has an escape
	chars   jsonvalue.CharReader

	frame int32 // the top one
	count int32 // of its items or members that have ended
	live  span  // its threads
	key   span  // the text of its latest key

	scalar span   // the live cursors
	start  int32  // where in the text the scalar's content starts
	serial uint64 // of the string, among all that the state has begun
	run    int32  // in a string, its characters so far; elsewhere, the bytes of whitespace in a row

	carriedWork int32 // the work that the next byte or mask starts with; see [state.carryWork]
	trimmed     int32 // the bytes of the text that its arena no longer has; see [state.trimText]
	reread      int32 // in bytes' shares of work; see [state.payForRereading]

	nText, nThreads, nFrames, nBits, nLog, nSeen, nSeenLog int32 // the arenas' lengths; that of cursors is scalar.hi
}

// A frame is an open container. Frame 0 stands for the whole text.
type frame struct {
	kind jsonvalue.Kind
	// The text of this container, or of one around it, is read again: to run deferred checks
	// when it closes, or to compare its items. So what is in it matters after it has ended.
	validateOnClose bool

	depth int32
	start int32 // where in the text it starts
	seen  int32 // the root of its keys or items so far

	outer int32 // how many threads are alive in the frames below
	bits  int32 // where its threads' bits start

	// The snapshot's frame, count, live and key when the container began, to return to at its end.
	parent, count int32
	live, key     span
}

// A thread is one alternative of an open container, with its progress. It has an object or an
// array, except in frame 0. Other threads are named by their index among their frame's live ones.
type thread struct {
	object         *schema.Object
	array          *schema.Array
	item           *schema.Conjunction // of the value that is next or under way
	representative int32               // the first live thread that asks the same of that value
	owner          int32               // the representative that this thread serves, in the frame below

	tally    int32 // an object's required keys still missing; an array's matches of "contains"
	used     int32 // how many known keys were given
	open     int32 // where the bits of the known keys that can still be given start
	from, to int32 // those keys as a part of the declared ones, if keys are ordered
}

// A cursor is one alternative of the scalar under way, with its progress. It has names, a text
// or a number, or for a literal none of them.
type cursor struct {
	names  *schema.Names
	number *decimal.Spelling
	text   schema.Text // the content that is left, but the lengths of the whole string; see [state.textLeft]
	span               // of the names that still fit
	owner  int32       // the thread whose key it is, or the representative whose value

	// The scalar might reach a point from which it can only end as a duplicate, so each
	// byte must look ahead. See unseen.go.
	mayDuplicate bool
}

// A state implements [machine.State].
type state struct {
	snapshot
	Options
	machine *Machine
	marks   []snapshot
	machine.Metered

	budget       *machine.Budget
	masking      bool  // a mask is under way, so the work adds up over many bytes
	work         int   // of the byte or mask under way
	errWorkLimit error // made once, since a mask may be refused many times over

	// The arenas. The snapshot has their lengths, and what lies beyond those is stale.
	text    []byte
	frames  []frame
	threads []thread
	cursors []cursor
	bits    []uint64 // for each thread of an object, the known keys that are open
	log     []change // to undo changes to bits

	// The arenas of seen.go.
	seen     []seenNode
	seenText []byte
	seenLog  []seenChange

	// Scratch space.
	satisfied       []bool // by representative, whether the value that is ending fits it
	representatives map[valueConstraint]int32
	buffer          []byte
	digits          []byte // see [digitFinder]
	repeated        bool   // the value that ended last was an item already
	keyTokens       map[namesKey]*keyTokens
	closers         keptClosers
	strings         uint64 // how many it has begun, counting those that it has gone back on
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

// setBit changes bit i of those that start at the word base, in a way that restore undoes.
func (s *state) setBit(base, i int32, on bool) {
	at := base + i/64
	push(&s.log, &s.nLog, change{at, s.bits[at]})
	s.bits[at] &^= 1 << (i % 64)
	if on {
		s.bits[at] |= 1 << (i % 64)
	}
}

// restore goes back to an earlier snapshot.
func (s *state) restore(p *snapshot) {
	for i := s.nLog - 1; i >= p.nLog; i-- {
		s.bits[s.log[i].at] = s.log[i].word
	}
	for i := s.nSeenLog - 1; i >= p.nSeenLog; i-- {
		s.seen[s.seenLog[i].at] = s.seenLog[i].node
	}
	s.snapshot = *p
}

// Step implements [machine.State].
func (s *state) Step(b byte) bool {
	before := s.snapshot
	if !s.masking {
		s.work = int(s.carriedWork)
		s.AllowByte()
	}
	ok := s.step(b)
	if s.work > s.budget.Work || s.Meter.Err() != nil {
		// A search that passed a limit may have given any answer.
		ok = s.Refuse(s.Meter.Err())
	}
	if !s.masking && s.work > 0 {
		s.carryWork()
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
		s.nFrames = s.frame + 1
		s.nBits = closed.bits
		// An array of unique items has just recorded the closed container, in nodes that lie
		// beyond the container's own.
		if !s.top().validateOnClose {
			s.nSeen = closed.seen
		}
	}
	// Move the live threads down to just above the parent's, and the live cursors to the start.
	if lo := s.top().live.hi; s.live.lo > lo {
		moved := copy(s.threads[lo:], s.liveThreads())
		s.live = span{lo, lo + int32(moved)}
	}
	s.nThreads = s.live.hi
	moved := copy(s.cursors, s.liveCursors())
	s.scalar = span{0, int32(moved)}
	s.nLog, s.nSeenLog = 0, 0
	s.trimText()
}

// trimText drops the end of the text where nothing will read it again: the members of a container
// that have ended, and the content of a string that only its own cursors judge.
func (s *state) trimText() {
	keep := s.nText
	switch top := s.top(); {
	case top.validateOnClose || s.frame == 0 && s.mode != inString:
	case s.mode == inString && !s.isKey && !slices.ContainsFunc(s.liveCursors(), func(c cursor) bool { return c.names != nil }):
		keep = s.start
	case s.mode == beforeKey || s.mode == beforeValue && top.kind == jsonvalue.Array:
		keep = top.start + 1
		s.key = span{}
	}
	s.trimmed += s.nText - keep
	s.nText = keep
}

// length returns that of the text so far.
func (s *state) length() int32 { return s.nText + s.trimmed }

// Complete implements [machine.State]. A number is the one value that has no last byte of its
// own, so a text that is only a number may be complete without being done.
func (s *state) Complete() bool {
	if s.mode != inNumber || s.frame != 0 {
		return s.mode == done
	}
	return s.numberEnds()
}

// numberEnds reports whether the number under way could end here.
func (s *state) numberEnds() bool {
	before, work := s.snapshot, s.work
	ends := s.endNumber()
	s.restore(&before)
	s.work = work
	return ends
}

// Done implements [machine.State].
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

// Mark implements [machine.State].
func (s *state) Mark() int {
	s.marks = append(s.marks, s.snapshot)
	return len(s.marks) - 1
}

// Rewind implements [machine.State].
func (s *state) Rewind(mark int) {
	s.restore(&s.marks[mark])
	s.marks = s.marks[:mark]
}

// Clone implements [machine.State].
func (s *state) Clone() machine.State {
	c := &state{
		snapshot: s.snapshot, Options: s.Options, machine: s.machine, budget: s.budget, marks: slices.Clone(s.marks), strings: s.strings,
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
	c.InitLike(&s.Metered)
	return c
}
