package regex

import (
	"errors"
	"fmt"
	"slices"

	"github.com/flangeway/flangeway/internal/machine"
)

// This file takes the assertions off the edges of a terminal. A pattern by itself takes its own
// text for all that there is. A terminal stands inside a longer text, and there /if(?![a-z])/ asks
// about what follows it, which only the machine that runs it can know.

// A Way is one way for a terminal to match: its own text is in Body, all the text before it is in
// Behind, and all the text after it is in Ahead. Those two are nil where any text will do.
//
// For /(?<!\\)"(?=,)/, Behind is the texts that do not end in a backslash, Body is the quote, and
// Ahead is the texts that start with a comma.
type Way struct{ Behind, Body, Ahead *Pattern }

// Ways returns the ways for a tree to match inside a longer text. Most have one, and one that does
// not look beyond its own text is its own Body. Each Body is a tree that does not.
//
// The error is a passed limit, or wraps [errors.ErrUnsupported] for an assertion that may see beyond
// the terminal and does not stand at its edge.
func (p *Pattern) Ways(budget *machine.Budget) (ways []Way, err error) {
	if !p.SeesNeighbours() {
		return []Way{{Body: p}}, nil
	}
	pool := NewPool(budget)
	for _, front := range peel(p.root, behind, &err) {
		for _, back := range peel(front.rest, ahead, &err) {
			way := Way{allOf(front.assertions), Tree{back.rest}.Pattern().Named(p.name), allOf(back.assertions)}
			if err := budget.Count(way.Body.size); err != nil {
				return nil, err
			}
			// Of the two ways to meet a \b, the terminal's own text mostly rules out one.
			if pool.Start(&budget.Compiling, way.Body) != nil {
				ways = append(ways, way)
			}
		}
	}
	if err != nil {
		return nil, err
	}
	return ways, budget.Compiling.EndStep()
}

// SeesNeighbours reports whether p has an assertion that may see beyond its own text.
func (p *Pattern) SeesNeighbours() bool { return p.root != nil && p.root.sees != (sight{}) }

func allOf(assertions []*node) *Pattern {
	if assertions == nil {
		return nil
	}
	var conditions []*Pattern
	for _, n := range assertions {
		conditions = append(conditions, n.condition())
	}
	return And(conditions...)
}

// A side is one of the two ends of a match.
type side int

const (
	behind side = iota
	ahead
)

// A sight says how many characters beyond each side of a node's match its assertions may see.
type sight [2]int32

// sightOf takes a node whose parts have their sights.
func sightOf(n *node) (s sight) {
	switch n.kind {
	case isStart:
		return sight{behind: 1}
	case isEnd:
		return sight{ahead: 1}
	case isBoundary, isNotBoundary:
		return sight{1, 1}
	case isSequence:
		for i, part := range n.parts {
			mirrored := n.parts[len(n.parts)-1-i]
			s[ahead] = max(shorten(s[ahead], part.minLength), part.sees[ahead])
			s[behind] = max(shorten(s[behind], mirrored.minLength), mirrored.sees[behind])
		}
		return s
	}
	for _, part := range n.parts {
		s = sight{max(s[behind], part.sees[behind]), max(s[ahead], part.sees[ahead])}
	}
	if n.kind.isLookahead() {
		s[ahead] = clamp(int64(s[ahead]) + int64(n.parts[0].maxLength))
	} else if n.kind.isLookbehind() {
		s[behind] = clamp(int64(s[behind]) + int64(n.parts[0].maxLength))
	}
	return s
}

func shorten(length, by int32) int32 {
	if length == Unbounded {
		return length
	}
	return max(length-by, 0)
}

// A peeled is some assertions at one side of a node, and the rest of it, which sees nothing there.
type peeled struct {
	assertions []*node
	rest       *node
}

// mostPeeled bounds the ways at each side, and the assertions of each.
const mostPeeled = 32

var (
	errInside  = fmt.Errorf("%w: an assertion that may see beyond its terminal, and does not stand at the terminal's edge", errors.ErrUnsupported)
	errCrowded = machine.Fixed(mostPeeled, "a terminal has too many assertions at its edge")
)

// peel returns alternatives that together are n. If there are none such, it sets an error.
func peel(n *node, at side, err *error) (all []peeled) {
	switch {
	case *err != nil:
		return nil
	case n.sees[at] == 0:
		return []peeled{{rest: n}}
	case n.kind == isSequence:
		all = peelSequence(n.parts, at, mostPeeled, err)
	case n.kind == isChoice:
		for _, part := range n.parts {
			all = append(all, peel(part, at, err)...)
		}
	case n.kind == isRepeat && n.min == 0 && n.max == 1:
		all = append(peel(n.parts[0], at, err), peeled{rest: sequence()})
	case n.kind != isRepeat && n.sees[1-at] == 0:
		return []peeled{{[]*node{n}, sequence()}}
	default:
		*err = errInside
	}
	if len(all) > mostPeeled {
		*err = errCrowded
	}
	return all
}

// peelSequence goes at most so many parts deep.
func peelSequence(parts []*node, at side, most int, err *error) (all []peeled) {
	outer, inner := parts[0], parts[1:]
	join := func(outer, inner *node) *node { return sequence(outer, inner) }
	if at == ahead {
		outer, inner = parts[len(parts)-1], parts[:len(parts)-1]
		join = func(outer, inner *node) *node { return sequence(inner, outer) }
	}
	others := sequence(inner...)
	for _, first := range peel(outer, at, err) {
		switch {
		case shorten(others.sees[at], first.rest.minLength) == 0:
			all = append(all, peeled{first.assertions, join(first.rest, others)})
		case first.rest.maxLength > 0:
			*err = errInside
		case most == 0 || len(all) > mostPeeled:
			*err = errCrowded
		default:
			// The outer part reads nothing, so the next one is at the edge as well.
			for _, second := range peelSequence(inner, at, most-1, err) {
				all = append(all, peeled{slices.Concat(first.assertions, second.assertions), join(first.rest, second.rest)})
			}
		}
	}
	return all
}
