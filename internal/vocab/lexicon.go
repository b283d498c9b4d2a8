// Package vocab holds what can be worked out from a vocabulary alone, and
// uses it to find all the tokens that a machine would take.
//
// Any machine can be served by a walk over the trie of all tokens. That is quick
// where few tokens fit, and takes milliseconds where most do, as in a string. So
// the lexicon also sorts the tokens by what they are to JSON, once for all
// schemas: see [StructuralTrie] and [StringTable].
package vocab

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/vocab/bitmask"
)

// A Lexicon indexes the tokens that stand for text. It is safe for concurrent use.
type Lexicon struct {
	Pieces [][]byte
	All    *Trie

	// What the tokens are between JSON's values, and in a string.
	Spaces         ByLength        // those of nothing but whitespace
	StructuralTrie *StructuralTrie // the others that can start between values
	SlowPath       *Trie           // but for the few that StructuralTrie is not made for
	StringTable    *StringTable
	Quoted         *Trie // the tokens that hold a quote

	enders []int32 // the tokens that may be overruns
}

// New indexes pieces by token id, leaving out the empty ones.
func New(pieces [][]byte) *Lexicon {
	entries := make([]Entry, 0, len(pieces))
	for token, piece := range pieces {
		if len(piece) > 0 {
			entries = append(entries, Entry{piece, int32(token)})
		}
	}
	words := (len(pieces) + 31) / 32
	l := &Lexicon{Pieces: pieces, StringTable: newInside(entries, words)}
	l.All = l.StringTable.Trie
	var spaces []measured
	var regular, odd, quoted []Entry
	for _, e := range entries {
		if bytes.IndexByte(e.Key, '"') >= 0 {
			quoted = append(quoted, e)
		}
		if mayOverrun(e.Key) {
			l.enders = append(l.enders, e.Token)
		}
		switch {
		case isBlank(e.Key):
			spaces = append(spaces, measured{e.Token, int32(len(e.Key))})
		case !mayStandOutside(e.Key):
		case isOdd(e.Key, false):
			odd = append(odd, e)
		default:
			regular = append(regular, e)
		}
	}
	l.Spaces, l.StructuralTrie = newByLength(spaces, words), newOutside(regular)
	l.SlowPath, l.Quoted = NewTrie(odd), NewTrie(quoted)
	return l
}

// A Filler is a state that has a faster way to find its tokens than the walk.
type Filler interface {
	// Fill adds to tokens all that the state would take.
	Fill(l *Lexicon, tokens *Tokens)

	// BeginMask and EndMask enclose the steps that count together against the limit on
	// work. If the error is not nil, some of them were refused for that reason.
	BeginMask()
	EndMask() (work int, err error)
}

// Fill overwrites mask with the tokens that s would take. The error is a passed limit.
func (l *Lexicon) Fill(s machine.State, mask []uint32) error {
	tokens := scratch.Get().(*Tokens)
	tokens.words = len(mask)
	f, isFiller := s.(Filler)
	if isFiller {
		f.BeginMask()
		f.Fill(l, tokens)
	} else {
		tokens.List = l.All.Walk(Root, s, tokens.List)
	}
	tokens.write(mask)
	slices.Sort(tokens.Recheck)
	for _, token := range slices.Compact(tokens.Recheck) {
		bitmask.Set(mask, int(token), machine.Takes(s, l.Pieces[token]))
	}
	err := tokens.Err
	if isFiller {
		_, weary := f.EndMask()
		err = cmp.Or(err, weary)
	}
	tokens.reset()
	scratch.Put(tokens)
	return err
}

// A Branch is a node of the trie of all tokens, with the length of its key.
type Branch struct {
	Node  Node
	Depth int32
}

// WalkFrom appends the tokens on a branch that s would take.
func (l *Lexicon) WalkFrom(b Branch, s machine.State, found []int32) []int32 {
	defer s.Rewind(s.Mark())
	if key := l.Pieces[l.All.Below(b.Node)[0]][:b.Depth]; machine.Feed(s, key) < len(key) {
		return found
	}
	return l.All.Walk(b.Node, s, append(found, l.All.Tokens(b.Node)...))
}
