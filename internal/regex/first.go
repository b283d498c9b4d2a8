package regex

import (
	"slices"
	"unicode/utf8"

	"github.com/flangeway/flangeway/internal/machine"
)

// ID tells s from the other states of its automaton.
func (s *State) ID() uint32 { return uint32(s.expr.id)<<2 | uint32(s.before) }

// First returns the first bytes of the characters that lead on from s. The caller must
// not change them.
func (s *State) First() *machine.ByteSet {
	first := s.first.Load()
	if first == nil {
		first = new(machine.ByteSet)
		for chars := range s.Edges(allChars[0]) {
			for b := int(leadByte(chars.Lo)); b <= int(leadByte(chars.Hi)); b++ {
				// A range that goes beyond ASCII also spans bytes that start no character.
				const firstLead = 0xC2
				if b < utf8.RuneSelf || b >= firstLead {
					first.Add(byte(b))
				}
			}
		}
		s.first.Store(first)
	}
	return first
}

func leadByte(r rune) byte {
	var room [utf8.UTFMax]byte
	return utf8.AppendRune(room[:0], r)[0]
}

// Describe writes the characters that lead on from s as a class, for an error message.
func (s *State) Describe() string {
	const mostRanges = 12
	var ranges []Range
	for chars := range s.Edges(allChars[0]) {
		ranges = append(ranges, chars)
	}
	chars := normalize(ranges)
	others := normalize(slices.Concat(chars, surrogates)).negate()
	switch {
	case len(others) == 0:
		return "any character"
	case len(others) < min(len(chars), mostRanges):
		return "[^" + others.String() + "]"
	case len(chars) > mostRanges:
		return "[" + chars[:mostRanges].String() + "…]"
	}
	return "[" + chars.String() + "]"
}
