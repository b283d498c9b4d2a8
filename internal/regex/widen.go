package regex

import "slices"

// This file serves engines that know only classes, sequences, choices and repeats.

// Asserts reports whether t has a part that is none of those.
func (t Tree) Asserts() bool { return t.root.asserts }

// Widened returns a tree without assertions that matches all of p's strings, and perhaps more.
// Of the patterns that a string must all match, it keeps the largest.
func (p *Pattern) Widened() Tree { return Tree{p.widened()} }

// mostWidened bounds the recursion over a pattern, whose shared nodes are visited once for each use.
const mostWidened = 100_000

func (p *Pattern) widened() *node {
	if p.op == complement || p.size > mostWidened {
		return anyText
	} else if p.op == tree {
		return widen(p.root)
	}
	parts := make([]*node, len(p.args))
	for i, arg := range p.args {
		parts[i] = arg.widened()
	}
	if p.op == union {
		return choice(parts...)
	}
	return slices.MaxFunc(append(parts, anyText), func(a, b *node) int { return worth(a) - worth(b) })
}

// worth guesses how much a node says. One whose matches cannot grow without end says more than a search.
func worth(n *node) int {
	switch {
	case n == anyText:
		return 0
	case n.kind == isSequence && slices.Contains(n.parts, anyText):
		return 1
	}
	return 1 + n.size()
}

func widen(n *node) *node {
	switch {
	case !n.asserts:
		return n
	case n.kind == isVertex:
		return repeat(choice(n.parts...), 0, Unbounded)
	case n.kind == isRepeat:
		return repeat(widen(n.parts[0]), n.min, n.max)
	case n.kind == isChoice:
		return choice(mapped(n.parts, widen)...)
	case n.kind != isSequence:
		return sequence()
	}
	// A search has any text on both sides, which an anchor beside it leaves empty.
	parts := slices.Clone(n.parts)
	if last := len(parts) - 1; last > 0 && parts[last] == anyText && parts[last-1].asserts {
		parts = append(parts[:last-1], padded(parts[last-1], isEnd))
	}
	if len(parts) > 1 && parts[0] == anyText && parts[1].asserts {
		parts = parts[1:]
		parts[0] = padded(parts[0], isStart)
	}
	return sequence(mapped(parts, widen)...)
}

// padded returns n with any text at its start or its end, but for the branches that have that anchor there.
func padded(n *node, anchor kind) *node {
	switch {
	case n.kind == anchor:
		return sequence()
	case n.asserts && n.kind == isChoice:
		return choice(mapped(n.parts, func(part *node) *node { return padded(part, anchor) })...)
	case n.asserts && n.kind == isSequence:
		parts, edge := slices.Clone(n.parts), 0
		if anchor == isEnd {
			edge = len(parts) - 1
		}
		parts[edge] = padded(parts[edge], anchor)
		return sequence(parts...)
	case anchor == isStart:
		return sequence(anyText, widen(n))
	}
	return sequence(widen(n), anyText)
}

func mapped(nodes []*node, f func(*node) *node) []*node {
	results := make([]*node, len(nodes))
	for i, n := range nodes {
		results[i] = f(n)
	}
	return results
}
