package jsonmachine

import (
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// step takes a byte. If it reports false, the caller must restore the snapshot.
func (s *state) step(b byte) bool {
	if s.length() == maxText {
		return s.Refuse(errTooLong)
	}
	if s.hasAlternatives() {
		if !s.spend(s.workOf(b)) {
			return false
		}
		if !s.hasRoom() {
			return false
		}
	}
	push(&s.text, &s.nText, b)
	switch s.mode {
	case inString:
		return s.stepString(b)
	case inLiteral:
		return s.stepLiteral(b)
	case inNumber:
		if part, ok := s.part.Step(b); ok {
			return s.stepNumber(part)
		}
		// A number ends only with the byte after it. That byte is hidden while the number's text
		// is judged, and then read as what follows a value.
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
		// The first item has no comma to commit the array to it.
		if !s.nextItem() {
			return false
		}
		return s.beginValue(b)
	case objectStart, beforeKey:
		switch {
		case b == '"':
			return s.beginKey()
		case b == '}' && s.mode == objectStart: // but not after a comma
			return s.endContainer()
		}
	case afterKey:
		s.mode = beforeValue
		return b == ':'
	case afterValue:
		inObject := s.top().kind == jsonvalue.Object
		switch {
		case b == ',' && inObject:
			return s.nextMember()
		case b == ',':
			return s.nextItem()
		case b == '}' && inObject, b == ']' && !inObject:
			return s.endContainer()
		}
	}
	return false
}

// spaceCap returns the most bytes of whitespace that may stand here in a row. Without a cap,
// a model could write whitespace for ever.
func (s *state) spaceCap() int32 {
	if s.Compact || s.mode == done || s.NoLeadingSpace && s.frame == 0 {
		return 0
	}
	most := spaceCap + spaceCapPerLevel*s.top().depth
	if s.MaxSpace != 0 {
		return min(most, int32(s.MaxSpace))
	}
	return most
}

const whitespace = jsonvalue.Whitespace

var (
	numberBytes       = machine.SetOf("0123456789+-.eE")
	continuationBytes = machine.ByteSet{2: ^uint64(0)} // 0x80 to 0xBF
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

// Next implements [machine.State].
func (s *state) Next() machine.ByteSet {
	next := bytesOfMode[s.mode]
	switch s.mode {
	case beforeValue:
		for i := s.live.lo; i < s.live.hi; i++ {
			next.Union(&s.threads[i].item.Form(s.Meter).First)
		}
	case inLiteral:
		next.Add(s.literal()[s.nText-s.start])
	case inString:
		return s.nextInString()
	}
	return next
}
