package jsonmachine

import (
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// This file bounds the work of a byte or a mask, and the alternatives that a state holds.

// maxText keeps every index in the text within an int32.
const maxText = 1 << 30

var errTooLong = machine.Fixed(maxText, "the text has too many bytes")

// BeginMask implements [vocab.Filler].
func (s *state) BeginMask() {
	s.masking = true
	s.work = int(s.carriedWork)
	s.Limit() // A mask is a step of its own.
}

// EndMask implements [vocab.Filler].
func (s *state) EndMask() (work int, err error) {
	s.masking = false
	if err = s.Meter.Err(); err == nil && s.work > s.budget.Work {
		err = s.workLimitError()
	}
	work = s.work
	s.work = 0
	return work, err
}

// spend adds work, which is counted in threads, cursors and seen strings looked at, and reports
// whether the total is within the limit. A passed limit stays passed for the rest of the byte or
// mask, so a caller that has no way to stop may ignore the result.
func (s *state) spend(work int) bool {
	if s.work <= s.budget.Work {
		s.work += work
	}
	if s.work > s.budget.Work {
		return s.Refuse(s.workLimitError())
	}
	return true
}

// carryWork ends the work of a byte. A text may go on for ever at a small part of the limit for
// each byte. What it takes beyond that adds up, and leaves less for the next, or else a few
// kilobytes could take minutes. Only a quarter is carried over, so a text has four times the limit.
func (s *state) carryWork() {
	const leastShare, sharesPerLimit, carriedOneIn = 64, 256, 4
	share := leastShare + s.budget.Work/sharesPerLimit
	excess := s.work - int(s.carriedWork) - share // A cheap byte makes this negative, and pays some back.
	s.carriedWork = int32(max(int(s.carriedWork)+excess/carriedOneIn, 0))
	s.work = 0
}

// hasAlternatives reports whether there are several alternatives. With one, a byte is not worth counting.
func (s *state) hasAlternatives() bool { return s.live.len() > 1 || s.scalar.len() > 1 }

// workOf estimates the work of a byte, by the threads and cursors that it concerns.
func (s *state) workOf(b byte) int {
	threads, cursors := int(s.live.len()), int(s.scalar.len())
	switch {
	case s.mode == inString && b != '"', s.mode == inNumber && numberBytes.Has(b), s.mode == inLiteral:
		return cursors // The scalar goes on.
	case s.mode == inString, s.mode == inNumber:
		return threads + cursors // The scalar ends.
	case jsonvalue.IsSpace(b), b == ':':
		return 1
	}
	return threads
}

func (s *state) workLimitError() error {
	if s.errWorkLimit == nil {
		s.errWorkLimit = s.budget.Passed(machine.Work, "the text's alternatives take too long to follow")
	}
	return s.errWorkLimit
}

// mayKeepComparing bounds how far a string follows one that was seen. All of it is compared again
// at each character, so the work so far is the square of its length.
func (s *state) mayKeepComparing() bool {
	const bytesPerStep = 32
	length := int64(s.nText - s.start)
	if length*length/bytesPerStep > int64(s.budget.Work) {
		return s.Refuse(s.budget.Passed(machine.Work, "two strings that must differ agree for too long"))
	}
	return true
}

// payForRereading accounts for parsing a container again when it ends, and for the further
// work on it. Those around it may each be read again too, which would take the text's length
// times its depth. So all of that together has the share of the text so far, and twice the limit.
func (s *state) payForRereading(bytes int, work int64) bool {
	const perByte = 2
	shares := int64(s.reread) + (perByte*int64(bytes)+work)/schema.WorkPerByte
	if shares > int64(s.length())+2*int64(s.budget.Work)/schema.WorkPerByte {
		return s.Refuse(s.budget.Passed(machine.Work, "too much of the text lies within many arrays or objects that are each judged as a whole"))
	}
	s.reread = int32(shares)
	return true
}

// fewBits is the words of bits that any object has room for.
const fewBits = 8

// hasRoom reports whether the state holds no more alternatives than it may: those that are
// alive in all open containers, and those that are kept for going back.
func (s *state) hasRoom() bool {
	const keptPerAlternative, keptPerByte, wordsPerEntry = 8, 16, 4
	alive := int(s.top().outer) - int(s.top().depth) + int(s.live.len()) // one in each frame is no alternative
	if s.mode == inString || s.mode == inNumber {
		alive = max(alive, int(s.scalar.len()))
	}
	// Each byte may keep a few entries for free, so that length alone passes no limit.
	kept := int64(s.nThreads) + int64(s.scalar.hi) + int64(s.nBits)/wordsPerEntry - keptPerByte*int64(s.length())
	if kept > keptPerAlternative*int64(s.budget.Alternatives) {
		return s.Refuse(s.budget.TooMuchKept())
	}
	if alive > s.budget.Alternatives {
		return s.Refuse(s.alternativesError())
	}
	return true
}

func (s *state) alternativesError() error {
	return s.budget.Passed(machine.Alternatives, "too many of the schema's alternatives fit the text")
}

// Footprint estimates the bytes that the state holds, for a grammar that runs many at once.
func (s *state) Footprint() int64 {
	const entrySize, markSize, wordSize = 56, 96, 8 // about, in bytes; a seen node is half an entry
	entries := int64(s.nThreads) + int64(s.scalar.hi) + int64(s.nFrames) + int64(s.nSeen)/2
	return entrySize*entries + markSize*int64(len(s.marks)) + wordSize*int64(s.nBits) + int64(s.nText)
}
