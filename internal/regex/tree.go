package regex

import "slices"

// A Tree is a parsed expression or a part of one, for those who take it apart.
type Tree struct{ root *node }

// An Op is what a [Tree] is at its top. A group is no more than what it holds.
type Op byte

// The ops.
const (
	OpClass     Op = iota // one character
	OpSequence            // which matches the empty string if it has no parts
	OpChoice              // with its parts in the order in which they were written
	OpRepeat              // of its one part
	OpStart               // of the text
	OpEnd                 // of the text
	OpAssertion           // any other, such as \b or a lookaround
)

// Op returns what t is at its top.
func (t Tree) Op() Op { return Op(min(t.root.kind, kind(OpAssertion))) }

// Parts returns those of a sequence, a choice or a repeat.
func (t Tree) Parts() (parts []Tree) {
	if t.Op() == OpAssertion {
		return nil
	}
	for _, part := range t.root.parts {
		parts = append(parts, Tree{part})
	}
	return parts
}

// Chars returns the sorted ranges of a class. The caller must not change them.
func (t Tree) Chars() []Range { return t.root.chars }

// Counts describes a repeat. hi may be [Unbounded].
func (t Tree) Counts() (lo, hi int, lazy bool) { return int(t.root.min), int(t.root.max), t.root.lazy }

// HoldsAtStart reports whether t is an assertion that asks nothing of the start of a text.
func (t Tree) HoldsAtStart() bool {
	return t.root.kind == isStart || t.root.kind == isNegativeLookbehind && t.root.parts[0].minLength > 0
}

// HoldsAtEnd is the same for the end.
func (t Tree) HoldsAtEnd() bool {
	return t.root.kind == isEnd || t.root.kind == isNegativeLookahead && t.root.parts[0].minLength > 0
}

// Pattern returns the strings that t matches from end to end, for which laziness makes no difference.
func (t Tree) Pattern() *Pattern {
	return fromTree(t.root, string(t.root.key.Append([]byte("P"))), "a regular expression", !t.root.asserts)
}

// Unanchored returns t without the ^ that starts it and the $ that ends it, or those of each of its
// branches. They say nothing where it must match from end to end.
func (t Tree) Unanchored() Tree {
	switch n := t.root; {
	case n.kind == isSequence && n.asserts:
		return Tree{withoutAnchors(n)}
	case n.kind == isChoice && n.asserts:
		branches := slices.Clone(n.parts)
		for i, branch := range branches {
			if branch.kind == isSequence {
				branches[i] = withoutAnchors(branch)
			}
		}
		return Tree{choice(branches...)}
	}
	return t
}

// withoutAnchors takes a sequence.
func withoutAnchors(n *node) *node {
	parts := n.parts
	if len(parts) > 0 && parts[0].kind == isStart {
		parts = parts[1:]
	}
	if last := len(parts) - 1; last >= 0 && parts[last].kind == isEnd {
		parts = parts[:last]
	}
	return sequence(parts...)
}
