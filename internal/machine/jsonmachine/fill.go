package jsonmachine

import (
	"cmp"

	"github.com/flangeway/flangeway/internal/vocab"
)

// A filler finds the tokens that a state would take, without trying most of them.
//
// Between values it tries each shape of token once. In a string it takes the plain
// tokens ready-made, and tries each tail of the closers once, whatever content
// comes before it. Where a shortcut might be wrong for a few tokens, it marks those
// as doubtful, and the lexicon judges them byte by byte.
type filler struct {
	*state
	*vocab.Tokens
}

// Fill implements [vocab.Filler].
func (s *state) Fill(l *vocab.Lexicon, tokens *vocab.Tokens) {
	f := filler{s, tokens}
	switch {
	case s.mode == done:
	case s.mode == inString && s.chars.Between():
		f.inside(l.StringTable)
	case s.mode == inString:
		f.midCharacter(l)
	case s.run > 0 && s.run+vocab.LongestGap > s.spaceCap():
		f.List = l.All.Walk(vocab.Root, s, f.List)
	default:
		before := s.place
		if s.step(' ') {
			f.Add(l.Spaces.UpTo(s.spaceCap() - s.run + 1))
		}
		s.restore(&before)
		f.outside(l.StructuralTrie)
		f.List = l.SlowPath.Walk(vocab.Root, s, f.List)
	}
	if s.mode == inString {
		for i := s.scalar.lo; i < s.scalar.hi; i++ {
			tokens.Err = cmp.Or(tokens.Err, s.cursors[i].text.Err())
		}
	}
}

// Nesting implements [vocab.Nested].
func (s *state) Nesting() (vocab.Nesting, bool) {
	n := vocab.Nesting{Depth: s.top().depth, InString: s.mode == inString}
	n.Escaped = n.InString && s.chars.AfterBackslash()
	return n, s.mode != inWord || s.frame != 0
}

func (f filler) outside(o *vocab.StructuralTrie) {
	if o == nil {
		return
	}
	next, before := f.Next(), f.place
	for i := range o.Edges {
		edge := &o.Edges[i]
		if !next.Has(edge.Label) {
			continue
		}
		if f.step(edge.Label) {
			if f.List = append(f.List, edge.Tokens...); edge.String != nil {
				f.inside(edge.String)
			} else {
				f.outside(edge.Next)
			}
		}
		f.restore(&before)
	}
	if o.Digits != nil && next.Has('0') {
		f.number(o.Digits)
	}
}
