package regex

import (
	"slices"
	"unicode/utf8"
)

// A node is part of a parsed expression.
type node struct {
	kind        kind
	asserts     bool // it has an assertion
	looksBehind bool // it has a lookbehind
	lazy        bool // it is a repeat that prefers fewer rounds, which changes none of its matches
	hasFar      bool // it has a repeat whose greatest count is far; see counts.go
	chars       charSet
	parts       []*node
	min, max    int32 // of a repeat
	vertex      *vertex
	lengths
	sees sight
	key  Key
}

// lengths bound those of the matches, and without assertions are exactly the least and the greatest.
type lengths struct {
	minLength int32 // Unbounded only if nothing matches
	maxLength int32
	growsTo   int32 // without assertions, any start of a match can go on to one at least so long
}

// longest is where a least length saturates.
const longest = Unbounded - 1

var (
	noMatch   = lengths{Unbounded, 0, Unbounded}
	anyLength = lengths{0, Unbounded, Unbounded}
)

// followedBy returns the lengths of a sequence.
func (l lengths) followedBy(next lengths) lengths {
	switch {
	case l == noMatch || next == noMatch:
		return noMatch
	case next == lengths{}:
		return l
	}
	least := int64(l.minLength)
	return lengths{
		int32(min(least+int64(next.minLength), longest)), clamp(int64(l.maxLength) + int64(next.maxLength)), clamp(least + int64(next.growsTo)),
	}
}

// or returns the lengths of a choice.
func (l lengths) or(other lengths) lengths {
	return lengths{min(l.minLength, other.minLength), max(l.maxLength, other.maxLength), min(l.growsTo, other.growsTo)}
}

// times returns the lengths of a repeat.
func (l lengths) times(lo, hi int32) lengths {
	switch {
	case l == noMatch && lo > 0:
		return noMatch
	case l.maxLength == 0 || hi == 0:
		return lengths{}
	}
	least := int64(l.minLength)
	return lengths{int32(min(int64(lo)*least, longest)), clamp(int64(hi) * int64(l.maxLength)), clamp(int64(hi-1)*least + int64(l.growsTo))}
}

// clamp makes a length saturate at Unbounded.
func clamp(n int64) int32 { return int32(min(n, Unbounded)) }

// A kind is what a node is. The first ones are in the order of the ops of a [Tree].
type kind byte

const (
	isChar kind = iota
	isSequence
	isChoice
	isRepeat
	isStart
	isEnd
	isBoundary           // \b
	isNotBoundary        // \B
	isLookahead          // (?=
	isNegativeLookahead  // (?!
	isLookbehind         // (?<=
	isNegativeLookbehind // (?<!
	isVertex             // of a graph
)

func (k kind) isLookahead() bool { return k == isLookahead || k == isNegativeLookahead }

func (k kind) isLookbehind() bool { return k == isLookbehind || k == isNegativeLookbehind }

// seal works out what follows from a new node's parts, but for its lengths.
func (n *node) seal() *node {
	n.asserts = n.kind >= isStart
	n.looksBehind = n.kind.isLookbehind()
	n.hasFar = isFar(n.max)
	n.key = newKey(nodeKey+uint64(n.kind), n.min, n.max, Key{}, Key{})
	for _, r := range n.chars {
		n.key = n.key.with(Key{uint64(r.Lo), uint64(r.Hi)})
	}
	for _, part := range n.parts {
		n.asserts = n.asserts || part.asserts
		n.looksBehind = n.looksBehind || part.looksBehind
		n.hasFar = n.hasFar || part.hasFar
		n.key = n.key.with(part.key)
	}
	if n.asserts {
		n.sees = sightOf(n)
	}
	return n
}

func oneOf(chars charSet) *node {
	if chars.isASCIIChar() {
		return asciiNodes[chars[0].Lo]
	}
	return newClass(chars)
}

func newClass(chars charSet) *node {
	n := &node{kind: isChar, chars: chars, lengths: lengths{1, 1, 1}}
	if surrogates.covers(chars) {
		n.lengths = noMatch // UTF-8 cannot spell any of them
	}
	return n.seal()
}

// asciiNodes let a character of a long literal cost only a pointer.
var asciiNodes = func() (nodes [utf8.RuneSelf]*node) {
	for r := range rune(len(nodes)) {
		nodes[r] = newClass(charSet{{r, r}})
	}
	return nodes
}()

func sequence(parts ...*node) *node {
	if len(parts) == 1 {
		return parts[0]
	}
	n := &node{kind: isSequence, parts: parts}
	for _, part := range parts {
		n.lengths = n.followedBy(part.lengths)
	}
	return n.seal()
}

func choice(parts ...*node) *node {
	if len(parts) == 1 {
		return parts[0]
	}
	n := &node{kind: isChoice, parts: parts, lengths: noMatch}
	for _, part := range parts {
		n.lengths = n.or(part.lengths)
	}
	return n.seal()
}

func repeat(part *node, lo, hi int32) *node {
	return (&node{kind: isRepeat, parts: []*node{part}, min: lo, max: hi, lengths: part.times(lo, hi)}).seal()
}

func lazyRepeat(part *node, lo, hi int32) *node {
	n := repeat(part, lo, hi)
	n.lazy, n.key = true, n.key.with(Key{})
	return n
}

// assertion returns a node that reads nothing. Only a lookaround has a part.
func assertion(kind kind, parts ...*node) *node { return (&node{kind: kind, parts: parts}).seal() }

var (
	anyText = repeat(oneOf(allChars), 0, Unbounded)
	atStart = assertion(isStart)
	atEnd   = assertion(isEnd)
)

// anchored reports whether n can match only at the start of the text.
func (n *node) anchored() bool {
	switch n.kind {
	case isSequence:
		return len(n.parts) > 0 && n.parts[0].anchored()
	case isChoice:
		return !slices.ContainsFunc(n.parts, func(part *node) bool { return !part.anchored() })
	}
	return n.kind == isStart
}

func (n *node) size() int {
	total := 1
	for _, part := range n.parts {
		total += part.size()
	}
	return total
}
