package regex

import (
	"slices"

	"github.com/flangeway/flangeway/internal/machine"
)

// This file gives lazy repeats their meaning in a terminal, where nothing else says how far a
// match goes. A lazy repeat makes another round only if the rest of the terminal cannot match
// here. So with k for that rest, x*? is (?:(?!k)x)*.

// Lazily returns the strings of a tree in which each lazy repeat ends at its first chance. The
// tree is followed by the texts in ahead, or by any if that is nil.
//
// A repeat that nothing need follow would never make a round that it could leave out. Its author
// cannot have meant that, so it stays greedy. The error is a passed limit.
func (p *Pattern) Lazily(ahead *Pattern, budget *machine.Budget) (*Pattern, error) {
	if p.root == nil || !p.root.hasLazy() {
		return p, nil
	}
	rest := sequence()
	if ahead != nil {
		part, err := ahead.AsPart(budget)
		if err != nil {
			return nil, err
		}
		rest = sequence(part.root, atEnd)
	}
	t := temperer{budget: budget}
	root := t.temper(p.root, rest, rest.size())
	if t.err != nil {
		return nil, t.err
	}
	return Tree{root}.Pattern().Named(p.name), nil
}

func (n *node) hasLazy() bool {
	return n.lazy || n.kind <= isRepeat && slices.ContainsFunc(n.parts, (*node).hasLazy)
}

type temperer struct {
	budget *machine.Budget
	err    error
}

// temper rewrites n, which is followed by a rest of some size.
func (t *temperer) temper(n, rest *node, restSize int) *node {
	if t.err != nil || !n.hasLazy() {
		return n
	}
	// Each lookahead spells the rest out again.
	restSize += n.size()
	if t.err = t.budget.Count(restSize); t.err != nil {
		return n
	}
	parts := slices.Clone(n.parts)
	switch n.kind {
	case isChoice:
		for i, part := range parts {
			parts[i] = t.temper(part, rest, restSize)
		}
		return choice(parts...)
	case isSequence:
		for i, part := range parts {
			if t.err == nil && part.hasLazy() {
				parts[i] = t.temper(part, sequence(append(slices.Clone(n.parts[i+1:]), rest)...), restSize)
			}
		}
		return sequence(parts...)
	}

	part, optional := n.parts[0], n.max-n.min
	if n.max == Unbounded {
		optional = Unbounded
	}
	// What follows a round depends on how many are left, so each that differs is written out.
	round := func(lo, hi int32) *node { return t.temper(part, sequence(repeat(part, lo, hi), rest), restSize) }
	var onward []*node
	if n.lazy && (rest.minLength > 0 || rest.asserts) {
		onward = []*node{assertion(isNegativeLookahead, rest)}
	}
	if !part.hasLazy() {
		return sequence(repeat(part, n.min, n.min), repeat(sequence(append(onward, part)...), 0, optional))
	}
	parts = nil
	for left := n.min - 1; left >= 0 && t.err == nil; left-- {
		parts = append(parts, round(left, clamp(int64(left)+int64(optional))))
	}
	if optional == Unbounded {
		return sequence(append(parts, repeat(sequence(append(onward, round(0, Unbounded))...), 0, Unbounded))...)
	}
	for left := optional - 1; left >= 0 && t.err == nil; left-- {
		parts = append(parts, repeat(sequence(append(slices.Clone(onward), round(0, left))...), 0, 1))
	}
	return sequence(parts...)
}
