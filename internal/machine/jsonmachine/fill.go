package jsonmachine

import (
	"github.com/flangeway/flangeway/internal/vocab"
)

// A filler finds the tokens that a state would take, without trying most of them. It puts
// those that are allowed in List, or adds whole sets of them. Where a shortcut might be
// wrong for a few tokens it puts those in Recheck, and the lexicon judges them byte by byte.
//
// Its methods step the state to see what it takes, and all leave it as they found it.
// fillStructural and fillString call each other, since a token such as ","a leaves one
// string and enters the next.
type filler struct {
	*state
	*vocab.Tokens
}

// Fill implements [vocab.Filler].
func (s *state) Fill(l *vocab.Lexicon, tokens *vocab.Tokens) {
	tokens.Meter = s.Meter
	f := filler{s, tokens}
	switch {
	case s.mode == done:
		// Nothing may follow.
	case s.mode == inString && s.chars.Between():
		f.fillString(l.StringTable)
		if s.hasLowCap() {
			f.recheckGaps(l)
		}
	case s.mode == inString:
		f.fillMidCharacter(l)
	case s.run > 0 && s.run+vocab.LongestGap > s.spaceCap(), s.hasLowCap():
		// One space in the structural trie stands for up to LongestGap bytes. So near the cap on
		// whitespace some of those fit and others do not, and only the plain walk is exact.
		f.List = l.All.Walk(vocab.Root, s, f.List)
	default:
		before := s.snapshot
		if s.step(' ') {
			f.Add(l.Spaces.UpTo(s.spaceCap() - s.run + 1)) // The run now counts the space just tried.
		}
		s.restore(&before)
		f.fillStructural(l.StructuralTrie)
		f.List = l.SlowPath.Walk(vocab.Root, s, f.List)
	}
}

// Nesting implements [vocab.Nested].
func (s *state) Nesting() (vocab.Nesting, bool) {
	n := vocab.Nesting{Depth: s.top().depth, InString: s.mode == inString}
	n.Escaped = n.InString && s.chars.AfterBackslash()
	return n, s.mode != inLiteral || s.frame != 0
}

// fillStructural finds the tokens of a trie, which may be nil, from a point outside any
// string. One step judges all the tokens that share an edge.
func (f filler) fillStructural(trie *vocab.StructuralTrie) {
	if trie == nil {
		return
	}
	next := f.Next()
	before := f.snapshot
	for i := range trie.Edges {
		edge := &trie.Edges[i]
		if !next.Has(edge.Label) {
			continue
		}
		if f.step(edge.Label) {
			f.List = append(f.List, edge.Tokens...)
			if edge.String != nil {
				f.fillString(edge.String)
			} else {
				f.fillStructural(edge.Next)
			}
		}
		f.restore(&before)
	}
	// Next has all ten digits or none.
	if trie.Digits != nil && next.Has('0') {
		f.fillNumber(trie.Digits)
	}
}
