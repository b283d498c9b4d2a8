package jsonmachine

import (
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// step takes a byte. If it reports false, the caller must restore the place.
func (s *state) step(b byte) bool {
	if s.nText == maxText {
		return s.Refuse(errTooLong)
	}
	if s.isSplit() && !(s.spend(s.workOf(b)) && s.hasRoom()) {
		return false
	}
	push(&s.text, &s.nText, b)
	switch s.mode {
	case inString:
		return s.stepString(b)
	case inWord:
		return s.stepWord(b)
	case inNumber:
		if part, ok := s.part.Step(b); ok {
			return s.stepNumber(part)
		}
		// A number ends only with the byte after it.
		s.nText--
		if !s.endNumber() {
			return false
		}
		s.nText++
	}
	if jsonvalue.IsSpace(b) {
		s.run++
		return s.run <= s.spaceCap()
	}
	s.run = 0
	switch s.mode {
	case beforeValue:
		return s.beginValue(b)
	case arrayStart:
		if b == ']' {
			return s.endContainer()
		}
		return s.nextItem() && s.beginValue(b)
	case objectStart, beforeKey:
		if b == '}' && s.mode == objectStart {
			return s.endContainer()
		}
		return b == '"' && s.beginKey()
	case afterKey:
		s.mode = beforeValue
		return b == ':'
	case afterValue:
		if s.top().kind == jsonvalue.Object {
			return b == ',' && s.nextMember() || b == '}' && s.endContainer()
		}
		return b == ',' && s.nextItem() || b == ']' && s.endContainer()
	}
	return false
}

func (s *state) spaceCap() int32 {
	if s.Compact || s.mode == done || s.NoLeadingSpace && s.frame == 0 {
		return 0
	}
	return spaceCap + spaceCapPerLevel*s.top().depth
}

const whitespace = jsonvalue.Whitespace

var (
	numberBytes       = machine.SetOf("0123456789+-.eE")
	continuationBytes = machine.ByteSet{2: ^uint64(0)}
	bytesOfMode       = [...]machine.ByteSet{
		beforeValue: machine.SetOf(whitespace),
		arrayStart:  machine.SetOf(whitespace + `]{["-0123456789tfn`),
		objectStart: machine.SetOf(whitespace + `}"`),
		beforeKey:   machine.SetOf(whitespace + `"`),
		afterKey:    machine.SetOf(whitespace + ":"),
		afterValue:  machine.SetOf(whitespace + ",]}"),
		inNumber:    machine.SetOf(whitespace + ",]}0123456789+-.eE"),
		done:        {},
	}
)

func (s *state) Next() machine.ByteSet {
	next := bytesOfMode[s.mode]
	switch s.mode {
	case beforeValue:
		for i := s.live.lo; i < s.live.hi; i++ {
			next.Union(&s.threads[i].item.Form().First)
		}
	case inWord:
		next.Add(s.word()[s.nText-s.start])
	case inString:
		return s.nextInString()
	}
	return next
}
