package jsonmachine

import (
	"github.com/flangeway/flangeway/internal/decimal"
	"github.com/flangeway/flangeway/internal/lexicon"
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
		f.digits(o.Digits, lexicon.Root)
	}
}

// digits finds the tokens below a node of a trie of digits.
func (f filler) digits(t *lexicon.Trie, n lexicon.Node) {
	first, labels := t.Children(n)
	if len(labels) == 0 {
		return
	}
	if count, exact := f.freeDigits(); count >= t.Height() {
		f.List = append(f.List, t.Below(n)[len(t.Tokens(n)):]...)
		return
	} else if exact {
		f.List = t.AppendUpTo(f.List, n, count)
		return
	}
	before := f.place
	for i, b := range labels {
		if child := first + lexicon.Node(i); f.step(b) {
			f.List = append(f.List, t.Tokens(child)...)
			f.digits(t, child)
		}
		f.restore(&before)
	}
}

// freeDigits is [decimal.Spelling.Digits] for all cursors together.
func (s *state) freeDigits() (most int, exact bool) {
	if s.mode != inNumber || s.part == decimal.Minus {
		return 0, false
	}
	exact = true
	for _, c := range s.liveCursors() {
		count, isExact := c.number.Digits(s.scalarText())
		if c.wary {
			count, isExact = 0, false
		}
		most, exact = max(most, count), exact && isExact
	}
	return most, exact
}
