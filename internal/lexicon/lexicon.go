// Package lexicon holds what can be worked out from a vocabulary alone, and
// uses it to find all the tokens that a machine would take.
package lexicon

import "github.com/flangeway/flangeway/internal/machine"

// A Lexicon indexes the tokens that stand for text. It is safe for concurrent use.
type Lexicon struct {
	trie *Trie
}

// New indexes pieces by token id, leaving out the empty ones.
func New(pieces [][]byte) *Lexicon {
	entries := make([]Entry, 0, len(pieces))
	for token, piece := range pieces {
		if len(piece) > 0 {
			entries = append(entries, Entry{piece, int32(token)})
		}
	}
	return &Lexicon{trie: NewTrie(entries)}
}

// Fill overwrites mask with the tokens that s would take.
func (l *Lexicon) Fill(s machine.State, mask []uint32) {
	clear(mask)
	l.trie.walk(Root, s, mask)
}

// walk adds the tokens below n that s would take. Tokens that start alike are
// judged together, and one refusal rules out a whole subtree.
func (t *Trie) walk(n Node, s machine.State, mask []uint32) {
	first, labels := t.Children(n)
	if len(labels) == 0 {
		return
	}
	next := s.Next()
	for i, b := range labels {
		if !next.Has(b) {
			continue
		}
		mark := s.Mark()
		if s.Step(b) {
			for _, token := range t.Tokens(first + Node(i)) {
				mask[token/32] |= 1 << (token % 32)
			}
			t.walk(first+Node(i), s, mask)
		}
		s.Rewind(mark)
	}
}
