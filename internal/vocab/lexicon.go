package vocab

import (
	"bytes"
	"slices"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/vocab/bitmask"
)

// A Lexicon indexes the tokens that stand for text. It is safe for concurrent use.
type Lexicon struct {
	Pieces [][]byte // by token id
	All    *Trie

	// The tokens that can start outside a string. Each is in one of the three.
	Spaces         ByLength // those of nothing but whitespace, by bytes
	StructuralTrie *StructuralTrie
	SlowPath       *Trie

	// The tokens within a string.
	StringTable *StringTable // between two characters
	Quoted      *Trie        // those with a quote, which alone can end a string from within a character

	mayOverrun []int32 // the tokens that are overruns at some nesting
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
	l := &Lexicon{Pieces: pieces, StringTable: newStringTable(entries, words)}
	l.All = l.StringTable.Trie
	l.StringTable.findLongTokens(Root, 0)
	var spaces []measured
	var structural, slow, quoted []Entry
	for _, e := range entries {
		if bytes.IndexByte(e.Key, '"') >= 0 {
			quoted = append(quoted, e)
		}
		if mayOverrun(e.Key) {
			l.mayOverrun = append(l.mayOverrun, e.Token)
		}
		switch {
		case isBlank(e.Key):
			spaces = append(spaces, measured{e.Token, int32(len(e.Key))})
		case !mayStandOutside(e.Key):
			// It can only be a part of a string.
		case needsSlowPath(e.Key, startsOutside):
			slow = append(slow, e)
		default:
			structural = append(structural, e)
		}
	}
	l.Spaces = newByLength(spaces, words)
	l.StructuralTrie = newStructuralTrie(structural)
	l.SlowPath = NewTrie(slow)
	l.Quoted = NewTrie(quoted)
	return l
}

// A Filler is a state that has a faster way to find its tokens than the walk.
type Filler interface {
	// Fill adds to tokens all that the state would take. It sets their meter.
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
	// The rechecks come last, since they overrule the rest either way.
	slices.Sort(tokens.Recheck)
	for _, token := range slices.Compact(tokens.Recheck) {
		bitmask.Set(mask, int(token), machine.Takes(s, l.Pieces[token]))
	}
	err := tokens.Err
	if isFiller {
		if _, limit := f.EndMask(); err == nil {
			err = limit
		}
	}
	tokens.release()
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
	// The trie keeps no keys, but any token below the node starts with the node's.
	key := l.Pieces[l.All.Below(b.Node)[0]][:b.Depth]
	if machine.Feed(s, key) < len(key) {
		return found
	}
	return l.All.Walk(b.Node, s, append(found, l.All.Tokens(b.Node)...))
}
