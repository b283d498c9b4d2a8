package vocab

import (
	"bytes"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/flangeway/flangeway/internal/regex"
	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// A StringTable classifies tokens by what they do when read from a point between two
// characters of a string. Most are plain: they stay in the string. A few are closers: they
// have some content or none, the closing quote, and a tail. The rest are never valid there.
//
// The lexicon has one table for the whole vocabulary. There are also many small ones, for
// what is left of the tokens that open a string themselves; see [Edge].
type StringTable struct {
	*Trie          // all the table's tokens, valid or not
	Plain ByLength // by characters, counting one that is only begun

	// The closers, by their tails.
	EmptyClosers   Tails // those that start with the quote, such as ",
	ContentClosers Tails // those with content before it, such as abc",
	Closers        Tails // both

	// The content closers again, by the usual spelling of their content and the quote.
	ByContent      *Trie
	LongestContent int32 // in characters

	// The content closers again, for strings whose content matters to a part of the tail.
	SplitAtValue   Split // Beyond go on past a key's colon; tails that cannot follow a key are left out
	SplitAtBracket Split // Beyond have a ] or } in the tail, and so may close a container

	SlowPath *Trie // the other closers whose tails JSON can have, or nil

	// The content closers with an escape that the usual spelling does not have.
	NeedlessClosers []int32

	minimalPlain   func() *ByLength // Plain without the tokens that have such an escape; nil if none does
	contentClosers []int32          // sorted
	spaceRuns      func() []spaceRun

	words    int       // of a mask; 0 for a small table, whose sets are all lists
	every    []uint32  // the mask of all its tokens
	contents []content // the keys of ByContent, decoded
	subtrees []subtree // of each node of the trie
	long     []int32   // the indexes in the trie of the long tokens, if the table is whole; see horizon.go
}

// IsWhole reports whether the table is that of the whole vocabulary.
func (st *StringTable) IsWhole() bool { return st.words > 0 }

// plainWith returns the plain tokens that are spelt with any escapes, or with minimal ones.
func (st *StringTable) plainWith(escapes schema.Escapes) *ByLength {
	if escapes == schema.AnyEscapes || st.minimalPlain == nil {
		return &st.Plain
	}
	return st.minimalPlain()
}

// Tails are closers by what follows their quote.
type Tails struct {
	Tokens []int32         // those that end with the quote
	Next   *StructuralTrie // the others, keyed by the tail; may be nil
}

// Exist reports whether there are any such closers.
func (t *Tails) Exist() bool { return t.Tokens != nil || t.Next != nil }

// A Split divides closers by whether their tail passes some point, after which the
// string's content matters.
type Split struct {
	Short  Tails   // stop before the point, and can be judged by their tails
	Beyond []int32 // must be rechecked
}

// A content is the characters that some closers have before their quote.
type content struct {
	chars  []rune
	tokens []int32
}

// A subtree sums up the byte that leads to a node and all the bytes below it, so that
// [StringTable.Covers] can accept them together.
type subtree struct {
	ascii  [2]uint64 // a bit for each byte, with wideBit and irregularBit in the place of two control bytes
	height int32     // in bytes, which is never less than in characters

	isLong, hasLong bool // the node's key is beyond the horizon, or that of one below it
}

const (
	wideBit      = 1 << 0 // some byte is beyond ASCII
	irregularBit = 1 << 1 // some token is not plain, or has an escape or a rare character
)

// newStringTable classifies entries, none of which may have an empty key.
func newStringTable(entries []Entry, words int) *StringTable {
	st := &StringTable{Trie: NewTrie(entries), words: words}
	plain := make([]measured, 0, len(entries))
	regular := make([]bool, len(entries)) // in the trie's order, into which NewTrie has sorted the entries
	var emptyClosers, contentClosers, byContent, slow []Entry
	var needlessPlain []int32
	for i, e := range entries {
		s := scanString(e.Key)
		if s.isPlain {
			plain = append(plain, measured{e.Token, s.chars})
			regular[i] = s.isRegular
			if hasNeedlessEscape(e.Key) {
				needlessPlain = append(needlessPlain, e.Token)
			}
		}
		if s.quote < 0 {
			continue
		}
		inner, tail := e.Key[:s.quote], e.Key[s.quote+1:]
		switch {
		case !mayFollowString(tail):
			// No JSON text has this token here.
		case needsSlowPath(e.Key, startsInString):
			slow = append(slow, e)
		case len(inner) == 0:
			emptyClosers = append(emptyClosers, Entry{tail, e.Token})
		case reachesNextKey(tail):
			// A tail is judged without its content, so nothing would stop the next key from
			// repeating this one.
			slow = append(slow, e)
		default:
			contentClosers = append(contentClosers, Entry{tail, e.Token})
			st.contentClosers = append(st.contentClosers, e.Token)
			if hasNeedlessEscape(inner) {
				st.NeedlessClosers = append(st.NeedlessClosers, e.Token)
			}
			chars := slices.Collect(jsonvalue.Chars(inner))
			spelled := append(jsonvalue.AppendSpelled(nil, string(chars)), '"')
			byContent = append(byContent, Entry{spelled, e.Token})
			st.LongestContent = max(st.LongestContent, s.chars)
		}
	}
	st.Plain = newByLength(plain, words)
	if needlessPlain != nil {
		st.minimalPlain = sync.OnceValue(func() *ByLength { return st.Plain.without(needlessPlain, words) })
	}
	slices.Sort(st.contentClosers)
	st.spaceRuns = sync.OnceValue(func() []spaceRun { return findSpaceRuns(st.Trie) })
	st.ByContent = NewTrie(byContent)
	st.contents = groupContents(byContent)
	st.EmptyClosers = newTails(emptyClosers)
	st.ContentClosers = newTails(contentClosers)
	st.Closers = newTails(slices.Concat(emptyClosers, contentClosers))
	st.SplitAtValue = newSplit(contentClosers, stopsBeforeValue, followsKey)
	st.SplitAtBracket = newSplit(contentClosers, func(tail []byte) bool { return !hasClosingBracket(tail) }, hasClosingBracket)
	if slow != nil {
		st.SlowPath = NewTrie(slow)
	}
	st.sumUpSubtrees(regular)
	st.every = newSet(st.tokens, words).mask
	return st
}

// groupContents decodes each distinct key of sorted entries once.
func groupContents(entries []Entry) (contents []content) {
	for i, e := range entries {
		if i == 0 || !bytes.Equal(e.Key, entries[i-1].Key) {
			contents = append(contents, content{chars: slices.Collect(jsonvalue.Chars(e.Key))})
		}
		last := &contents[len(contents)-1]
		last.tokens = append(last.tokens, e.Token)
	}
	return contents
}

func newTails(entries []Entry) Tails {
	ended, others := splitEnded(entries)
	return Tails{ended, newStructuralTrie(others)}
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

// mayFollowString is false only for a tail that no JSON text has after a string.
func mayFollowString(tail []byte) bool {
	tail = bytes.TrimLeft(tail, whitespace)
	if len(tail) == 0 {
		return true
	}
	return bytes.ContainsAny(tail[:1], ",:]}") && mayStandOutside(tail)
}

func followsKey(tail []byte) bool {
	return bytes.HasPrefix(bytes.TrimLeft(tail, whitespace), []byte(":"))
}

func stopsBeforeValue(tail []byte) bool { return len(bytes.Trim(tail, whitespace+":")) == 0 }

// reachesNextKey reports whether a tail follows a key and may go on past its value.
func reachesNextKey(tail []byte) bool { return followsKey(tail) && bytes.Contains(tail, []byte(",")) }

func hasClosingBracket(tail []byte) bool { return bytes.ContainsAny(tail, "]}") }

// A scanned says what some bytes are when read within a string. They are invalid if they
// are not plain and have no quote.
type scanned struct {
	isPlain   bool
	isRegular bool  // it has no escape and no rare character, so a pattern's run can vouch for it
	chars     int32 // before the quote
	quote     int   // the index of the closing quote, or -1
}

func scanString(text []byte) scanned {
	s := scanned{isRegular: true, quote: -1}
	var reader jsonvalue.CharReader
	for i, b := range text {
		var r rune
		reader, r = reader.Step(b)
		switch {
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
	s.isPlain = true
	if !reader.Between() {
		s.chars++ // A character that is begun must be finished, so it needs room too.
	}
	return s
}

// hasNeedlessEscape reports whether the valid inside of a string departs from the usual spelling.
func hasNeedlessEscape(text []byte) bool {
	if bytes.IndexByte(text, '\\') < 0 {
		return false
	}
	var reader jsonvalue.CharReader
	for _, b := range text {
		var r rune
		reader, r = schema.MinimalEscapes.Step(reader, b)
		if r == jsonvalue.Refused {
			return true
		}
	}
	return false
}

// sumUpSubtrees goes through the nodes backwards, since children come after their parent.
func (st *StringTable) sumUpSubtrees(regular []bool) {
	st.subtrees = make([]subtree, len(st.nodes))
	for n := len(st.nodes) - 1; n >= 0; n-- {
		node, sum := &st.nodes[n], &st.subtrees[n]
		for _, below := range st.subtrees[node.child:node.childEnd] {
			sum.ascii[0] |= below.ascii[0]
			sum.ascii[1] |= below.ascii[1]
			sum.height = max(sum.height, below.height)
		}
		sum.height++
		if b := st.labels[n]; b >= utf8.RuneSelf {
			sum.ascii[0] |= wideBit
		} else {
			sum.ascii[b/64] |= 1 << (b % 64)
		}
		// The tokens of one node have the same key, so the first speaks for all.
		if node.token < node.tokenEnd && !regular[node.token] {
			sum.ascii[0] |= irregularBit
		}
	}
}
