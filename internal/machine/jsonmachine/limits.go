package jsonmachine

import (
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// This file bounds the work of a byte or a mask, and the alternatives that a state holds.

const maxText = 1 << 30

var errTooLong = machine.Fixed(maxText, "the text has too many bytes")

// BeginMask implements [vocab.Filler].
func (s *state) BeginMask() { s.masking, s.work, s.Refusal = true, int(s.debt), machine.Refusal{} }

// EndMask implements [vocab.Filler].
func (s *state) EndMask() (work int, err error) {
	if s.masking = false; s.work > s.budget.Work {
		err = s.tooSlow()
	}
	work, s.work = s.work, 0
	return work, err
}

// spend reports whether there is room for more work, which is counted in threads, cursors
// and taken strings looked at.
func (s *state) spend(work int) bool {
	if s.work <= s.budget.Work {
		s.work += work
	}
	return s.work <= s.budget.Work || s.Refuse(s.tooSlow())
}

// settle ends the work of a byte. A text may go on for ever at a small part of the limit for
// each byte. What it takes beyond that adds up, and leaves less for the next, or else a few
// kilobytes could take minutes. Only a quarter is carried over, so a text has four times the limit.
func (s *state) settle() {
	const leastShare, sharesPerLimit, carried = 64, 256, 4
	excess := s.work - int(s.debt) - leastShare - s.budget.Work/sharesPerLimit
	s.debt, s.work = int32(max(int(s.debt)+excess/carried, 0)), 0
}

// isSplit reports whether there are several alternatives. With one, a byte is not worth counting.
func (s *state) isSplit() bool { return s.live.hi-s.live.lo > 1 || s.scalar.hi-s.scalar.lo > 1 }

// workOf estimates the work of a byte, by the threads and cursors that it concerns.
func (s *state) workOf(b byte) int {
	threads, cursors := int(s.live.hi-s.live.lo), int(s.scalar.hi-s.scalar.lo)
	switch {
	case s.mode == inString && b != '"', s.mode == inNumber && numberBytes.Has(b), s.mode == inWord:
		return cursors
	case s.mode == inString, s.mode == inNumber:
		return threads + cursors
	case jsonvalue.IsSpace(b), b == ':':
		return 1
	}
	return threads
}

func (s *state) tooSlow() error {
	if s.weary == nil {
		s.weary = s.budget.Passed(machine.Work, "the text's alternatives take too long to follow")
	}
	return s.weary
}

// mayStayWary bounds how far a string follows one that is taken. All of it is compared again
// at each character, so the work so far is the square of its length.
func (s *state) mayStayWary() bool {
	const bytesPerStep = 32
	length := int64(s.nText - s.start)
	return length*length/bytesPerStep <= int64(s.budget.Work) ||
		s.Refuse(s.budget.Passed(machine.Work, "two strings that must differ agree for too long"))
}

// payForRereading accounts for parsing a container again when it ends, and for the further
// work on it. Those around it may each be read again too, which would take the text's length
// times its depth. So all of that together has the share of the text so far, and twice the limit.
func (s *state) payForRereading(bytes int, work int64) bool {
	const perByte = 2
	shares := int64(s.reread) + (perByte*int64(bytes)+work)/schema.WorkPerByte
	if shares > int64(s.nText)+2*int64(s.budget.Work)/schema.WorkPerByte {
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
	const keptPerAlternative, keptPerByte = 8, 16
	alive := int(s.top().outer) - int(s.top().depth) + int(s.live.hi-s.live.lo) // one in each frame is no alternative
	if s.mode == inString || s.mode == inNumber {
		alive = max(alive, int(s.scalar.hi-s.scalar.lo))
	}
	kept := int64(s.nThreads) + int64(s.scalar.hi) + int64(s.nBits)/4 - keptPerByte*int64(s.nText)
	if kept > keptPerAlternative*int64(s.budget.Alternatives) {
		return s.Refuse(s.budget.TooMuchKept())
	}
	return alive <= s.budget.Alternatives || s.Refuse(s.crowded())
}

func (s *state) crowded() error {
	return s.budget.Passed(machine.Alternatives, "too many of the schema's alternatives fit the text")
}

// Footprint estimates the bytes that the state holds, for a grammar that runs many at once.
func (s *state) Footprint() int64 {
	entries := int64(s.nThreads) + int64(s.scalar.hi) + int64(s.nFrames) + int64(s.nSeen)/2
	return 56*entries + 96*int64(len(s.marks)) + 8*int64(s.nBits) + int64(s.nText)
}
