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
	*lexicon.Tokens
}

// Fill implements [lexicon.Filler].
func (s *state) Fill(l *lexicon.Lexicon, tokens *lexicon.Tokens) {
	f := filler{s, tokens}
	switch {
	case s.mode == done:
	case s.mode == inString && s.chars.Between():
		f.inside(l.Inside)
	case s.mode == inString:
		f.midCharacter(l)
	case s.run > 0 && s.run+lexicon.LongestGap > s.spaceCap():
		f.List = l.All.Walk(lexicon.Root, s, f.List)
	default:
		before := s.place
		if s.step(' ') {
			f.Add(l.Spaces.UpTo(s.spaceCap() - s.run + 1))
		}
		s.restore(&before)
		f.outside(l.Outside)
		f.List = l.Odd.Walk(lexicon.Root, s, f.List)
	}
	if s.mode == inString {
		for i := s.scalar.lo; i < s.scalar.hi; i++ {
			tokens.Err = cmp.Or(tokens.Err, s.cursors[i].text.Err())
		}
	}
}

// Nesting implements [lexicon.Nested].
func (s *state) Nesting() (lexicon.Nesting, bool) {
	n := lexicon.Nesting{Depth: s.top().depth, InString: s.mode == inString}
	n.Escaped = n.InString && s.chars.AfterBackslash()
	return n, s.mode != inWord || s.frame != 0
}

func (f filler) outside(o *lexicon.Outside) {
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
