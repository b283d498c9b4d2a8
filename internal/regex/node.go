package regex

import (
	"slices"
	"unicode/utf8"
)

// A node is part of a parsed expression.
type node struct {
	kind      kind
	chars     charSet
	parts     []*node
	min, max  int32 // of a repeat
	minLength int32 // no match is shorter; assertions may make the shortest one longer
}

type kind byte

const (
	isChar kind = iota
	isSequence
	isChoice
	isRepeat
	isStart
	isEnd
	isLineStart
	isLineEnd
	isBoundary          // \b
	isNotBoundary       // \B
	isLookahead         // (?=
	isNegativeLookahead // (?!
)

// needsContext reports whether an assertion depends on which character came before it, or
// tells newlines from others. The start and the end of the text do neither.
func (k kind) needsContext() bool { return isLineStart <= k && k <= isNotBoundary }

func oneOf(chars charSet) *node {
	if chars.isASCIIChar() {
		return &asciiNodes[chars[0].Lo]
	}
	return &node{kind: isChar, chars: chars, minLength: 1}
}

// asciiNodes let a character of a long literal cost only a pointer.
var asciiNodes = func() (nodes [utf8.RuneSelf]node) {
	for r := range rune(len(nodes)) {
		nodes[r] = node{kind: isChar, chars: charSet{{r, r}}, minLength: 1}
	}
	return nodes
}()

func sequence(parts ...*node) *node {
	if len(parts) == 1 {
		return parts[0]
	}
	n := &node{kind: isSequence, parts: parts}
	for _, part := range parts {
		n.minLength = clamp(int64(n.minLength) + int64(part.minLength))
	}
	return n
}

func choice(parts ...*node) *node {
	if len(parts) == 1 {
		return parts[0]
	}
	n := &node{kind: isChoice, parts: parts, minLength: Unbounded}
	for _, part := range parts {
		n.minLength = min(n.minLength, part.minLength)
	}
	return n
}

func repeat(part *node, lo, hi int32) *node {
	return &node{kind: isRepeat, parts: []*node{part}, min: lo, max: hi, minLength: clamp(int64(lo) * int64(part.minLength))}
}

// clamp makes a length saturate at Unbounded.
func clamp(n int64) int32 { return int32(min(n, Unbounded)) }

var anyText = repeat(oneOf(allChars), 0, Unbounded)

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
