package vocab

import (
	"bytes"
	"slices"

	"github.com/flangeway/flangeway/internal/regex"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// StringTable sorts what is left of some tokens, from a point between the characters
// of a string. Most are plain: they stay in the string. A few are closers: they
// have some content, the closing quote, and a tail.
type StringTable struct {
	*Trie
	Plain ByLength // by characters, counting one that is only begun

	// The closers by their tails: without content, with some, and both.
	Bare, Filled, Closers Tails
	// The filled ones again, split by whether they go on to a key's value, and by
	// whether they may close a container.
	ToValue, ToBracket Split
	Contents           *Trie // the filled ones, by the usual spelling of content and quote
	LongestContent     int32
	SlowPath           *Trie // closers that are in none of those, or nil

	words    int      // of a mask; 0 for a table that is too small to need any
	every    []uint32 // the mask of all its tokens
	contents []content
	subtrees []subtree // of each node of the trie
}

// IsWhole reports whether the table is that of the whole vocabulary.
func (in *StringTable) IsWhole() bool { return in.words > 0 }

// Tails are closers by what follows their quote.
type Tails struct {
	Tokens []int32 // nothing does
	Next   *StructuralTrie
}

// A Split sets apart the closers whose tail goes beyond some point.
type Split struct {
	Short  Tails
	Beyond []int32
}

// newSplit drops the closers that are neither short nor beyond.
func newSplit(entries []Entry, isShort, isBeyond func(tail []byte) bool) (s Split) {
	var short []Entry
	for _, e := range entries {
		if isShort(e.Key) {
			short = append(short, e)
		} else if isBeyond(e.Key) {
			s.Beyond = append(s.Beyond, e.Token)
		}
	}
	s.Short = newTails(short)
	return s
}

// Exist reports whether there are any such closers.
func (t *Tails) Exist() bool { return t.Tokens != nil || t.Next != nil }

type content struct {
	chars  []rune
	tokens []int32
}

// A subtree sums up the bytes that lead to a node and on from it.
type subtree struct {
	ascii  [2]uint64 // with wideBit and irregularBit in the place of two control bytes
	height int32
}

const (
	wideBit      = 1 << 0 // some byte is beyond ASCII
	irregularBit = 1 << 1 // some token is not plain, or has an escape or a rare character
)

// newInside sorts entries, none of which may be empty.
func newInside(entries []Entry, words int) *StringTable {
	in := &StringTable{Trie: NewTrie(entries), words: words}
	plain := make([]measured, 0, len(entries))
	regular := make([]bool, len(entries)) // in the trie's order, which the entries now have
	var bare, filled, contents, odd []Entry
	for i, e := range entries {
		s := scan(e.Key)
		if s.isPlain {
			plain, regular[i] = append(plain, measured{e.Token, s.chars}), s.isRegular
		}
		if s.quote < 0 {
			continue
		}
		inner, tail := e.Key[:s.quote], e.Key[s.quote+1:]
		switch {
		case !mayFollowString(tail):
		case isOdd(e.Key, true), len(inner) > 0 && reachesNextKey(tail):
			odd = append(odd, e)
		case len(inner) == 0:
			bare = append(bare, Entry{tail, e.Token})
		default:
			filled = append(filled, Entry{tail, e.Token})
			chars := slices.Collect(jsonvalue.Chars(inner))
			contents = append(contents, Entry{append(jsonvalue.AppendSpelled(nil, string(chars)), '"'), e.Token})
			in.LongestContent = max(in.LongestContent, s.chars)
		}
	}
	in.Plain, in.Contents = newByLength(plain, words), NewTrie(contents)
	in.Bare, in.Filled, in.Closers = newTails(bare), newTails(filled), newTails(slices.Concat(bare, filled))
	in.ToValue = newSplit(filled, func(tail []byte) bool { return len(bytes.Trim(tail, whitespace+":")) == 0 }, followsKey)
	closes := func(tail []byte) bool { return bytes.ContainsAny(tail, "]}") }
	in.ToBracket = newSplit(filled, func(tail []byte) bool { return !closes(tail) }, closes)
	for i, e := range contents {
		if i == 0 || !bytes.Equal(e.Key, contents[i-1].Key) {
			in.contents = append(in.contents, content{chars: slices.Collect(jsonvalue.Chars(e.Key))})
		}
		last := &in.contents[len(in.contents)-1]
		last.tokens = append(last.tokens, e.Token)
	}
	if odd != nil {
		in.SlowPath = NewTrie(odd)
	}
	in.sumUp(regular)
	in.every = newSet(in.tokens, words).mask
	return in
}

func newTails(entries []Entry) Tails {
	ended, others := splitEnded(entries)
	return Tails{ended, newOutside(others)}
}

func mayFollowString(tail []byte) bool {
	tail = bytes.TrimLeft(tail, whitespace)
	return len(tail) == 0 || bytes.ContainsAny(tail[:1], ",:]}") && mayStandOutside(tail)
}

// reachesNextKey reports whether a key's tail goes on past its value, to where it
// matters what the key was.
func reachesNextKey(tail []byte) bool { return followsKey(tail) && bytes.Contains(tail, []byte(",")) }

func followsKey(tail []byte) bool {
	return bytes.HasPrefix(bytes.TrimLeft(tail, whitespace), []byte(":"))
}

type scanned struct {
	isPlain, isRegular bool
	chars              int32
	quote              int // the index of the closing quote, or -1
}

func scan(text []byte) scanned {
	s := scanned{isRegular: true, quote: -1}
	var reader jsonvalue.CharReader
	for i, b := range text {
		var r rune
		switch reader, r = reader.Step(b); {
		case r == jsonvalue.Closed:
			s.quote = i
			return s
		case r == jsonvalue.Refused:
			return s
		case r >= 0:
			s.chars++
		}
		s.isRegular = s.isRegular && b != '\\' && !regex.IsRare(r)
	}
	if s.isPlain = true; !reader.Between() {
		s.chars++
	}
	return s
}

// sumUp goes through the nodes backwards, since children come after their parent.
func (in *StringTable) sumUp(regular []bool) {
	in.subtrees = make([]subtree, len(in.nodes))
	for n := len(in.nodes) - 1; n >= 0; n-- {
		node, sum := &in.nodes[n], &in.subtrees[n]
		for _, below := range in.subtrees[node.child:node.childEnd] {
			sum.ascii[0] |= below.ascii[0]
			sum.ascii[1] |= below.ascii[1]
			sum.height = max(sum.height, below.height)
		}
		sum.height++
		if b := in.labels[n]; b >= 0x80 {
			sum.ascii[0] |= wideBit
		} else {
			sum.ascii[b/64] |= 1 << (b % 64)
		}
		if node.token < node.tokenEnd && !regular[node.token] {
			sum.ascii[0] |= irregularBit
		}
	}
}
