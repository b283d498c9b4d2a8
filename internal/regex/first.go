package regex

import (
	"slices"
	"unicode/utf8"

	"github.com/flangeway/flangeway/internal/machine"
)

// First returns the first bytes of the characters that lead on from s. The caller must
// not change them.
func (s *State) First(m *machine.Meter) *machine.ByteSet {
	first := s.first.Load()
	if first == nil {
		first = new(machine.ByteSet)
		s.addFirst(m, first)
		if m.Err() == nil {
			s.first.Store(first)
		}
	}
	return first
}

func (s *State) addFirst(m *machine.Meter, first *machine.ByteSet) {
	if s.IsCounted() && s.expr.op == or {
		// The state is likely to be new, but its alternatives are not.
		for _, e := range s.expr.args {
			var part *State
			if s.a.pool.build(m, func() { part = s.a.state(e, afterOther) }) {
				first.Union(part.First(m))
			}
		}
		return
	}
	for class := range s.next {
		if s.follow(m, int32(class)) != nil {
			first.Union(&s.a.leadBytes()[class])
		}
	}
}

// AddCuts adds each ASCII character that the pattern may tell from the one before it.
func (s *State) AddCuts(cuts *machine.ByteSet) {
	for _, start := range s.a.starts[:s.a.interval(utf8.RuneSelf-1)+1] {
		cuts.Add(byte(start))
	}
}

// leadBytes returns, for each class, the first bytes of its characters.
func (a *automaton) leadBytes() []machine.ByteSet {
	if known := a.leads.Load(); known != nil {
		return *known
	}
	leads := make([]machine.ByteSet, len(a.representatives))
	for i, class := range a.classes {
		if surrogates.has(a.starts[i]) {
			continue
		}
		for b := int(leadByte(a.starts[i])); b <= int(leadByte(a.end(i))); b++ {
			// An interval that goes beyond ASCII also spans bytes that start no character.
			const firstLead = 0xC2
			if b < utf8.RuneSelf || b >= firstLead {
				leads[class].Add(byte(b))
			}
		}
	}
	a.leads.Store(&leads)
	return leads
}

func leadByte(r rune) byte {
	var room [utf8.UTFMax]byte
	return utf8.AppendRune(room[:0], r)[0]
}

// Bytes returns a set that has every byte of every match, and perhaps others.
func (p *Pattern) Bytes() (bytes machine.ByteSet) {
	if p.root == nil {
		return machine.AllBytes
	}
	p.root.addBytes(&bytes)
	return bytes
}

func (n *node) addBytes(to *machine.ByteSet) {
	for _, r := range n.chars {
		for b := r.Lo; b <= min(r.Hi, utf8.RuneSelf-1); b++ {
			to.Add(byte(b))
		}
		if r.Hi >= utf8.RuneSelf {
			to[2], to[3] = ^uint64(0), ^uint64(0)
			break
		}
	}
	for _, part := range n.parts {
		part.addBytes(to)
	}
}

// Describe writes the characters that lead on from s as a class, for an error message.
func (s *State) Describe() string {
	const mostRanges = 12
	var ranges []Range
	for chars := range s.Edges(new(machine.Meter), allChars[0]) {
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
