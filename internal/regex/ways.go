package regex

import (
	"slices"

	"github.com/flangeway/flangeway/internal/machine"
)

// A pattern by itself takes its own text for all that there is. A terminal stands inside a longer
// text, and there /if(?![a-z])/ asks about what follows it. This file takes such assertions off
// the edges of a terminal, and view.go deals with those in its middle.

// A Way is one way for a terminal to match: its own text is in Body, all the text before it is in
// Behind, and all the text after it is in Ahead. Those two are nil where any text will do.
//
// For /(?<!\\)"(?=,)/, Behind is the texts that do not end in a backslash, Body is the quote, and
// Ahead is the texts that start with a comma.
type Way struct {
	Behind, Body, Ahead *Pattern

	// Sought is what the lookaheads at the terminal's end ask, and so what a lazy repeat waits for.
	// Ahead may ask more, to tell this way from the others; see view.go.
	Sought *Pattern
}

// Ways returns the ways for a tree to match inside a longer text. Most have one, and one that does
// not look beyond its own text is its own Body. Each Body is a tree, and needs no more than its own text.
//
// They leave out some texts in which a word runs into the terminal; see [viewsOf].
// The error is a passed limit, or wraps [errors.ErrUnsupported].
func (p *Pattern) Ways(budget *machine.Budget) (ways []Way, err error) {
	if !p.SeesNeighbours() {
		return []Way{{Body: p}}, nil
	}
	root := p.root
	for _, at := range []side{behind, ahead} {
		root = replaceWatchers(root, at, 0, func(n *node) *node { return separate(n, &err) })
	}
	pool := NewPool(budget)
	isEmpty := func(p *Pattern) bool { return p != nil && pool.Start(&budget.Compiling, p) == nil }
	for _, front := range halfWays(root, behind, budget, &err) {
		for _, back := range halfWays(front.rest, ahead, budget, &err) {
			way := Way{front.texts, Tree{back.rest}.Pattern().Named(p.name), back.texts, back.sought}
			if err := budget.Count(nodeCost * way.Body.size); err != nil {
				return nil, err
			}
			// Many combinations contradict themselves, as a \b before a letter does after one.
			if !isEmpty(way.Ahead) && !isEmpty(way.Behind) && !isEmpty(way.Body) {
				ways = append(ways, way)
			}
		}
	}
	if err != nil {
		return nil, err
	}
	return ways, budget.Compiling.EndStep()
}

// A halfWay is a [Way] that has been worked out for one side.
type halfWay struct {
	texts, sought *Pattern
	rest          *node
}

// halfWays returns the half ways of n at one side, or sets an error.
func halfWays(n *node, at side, budget *machine.Budget, err *error) (all []halfWay) {
	for _, edge := range peel(n, at, err) {
		var views []view
		if *err == nil {
			views, *err = viewsOf(edge.rest, at, budget)
		}
		for _, v := range views {
			all = append(all, halfWay{allOf(edge.assertions, v.texts), allOf(edge.assertions, nil), v.rest})
		}
	}
	return all
}

// SeesNeighbours reports whether p has an assertion that may see beyond its own text.
func (p *Pattern) SeesNeighbours() bool { return p.root != nil && p.root.sees != (sight{}) }

// allOf returns the texts of a view that meet some assertions. Nil is all texts.
func allOf(assertions []*node, view *Pattern) *Pattern {
	if assertions == nil {
		return view
	}
	var conditions []*Pattern
	for _, n := range assertions {
		conditions = append(conditions, n.condition())
	}
	if view != nil {
		conditions = append(conditions, view)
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

// A peeled is some assertions at one side of a node, and the rest of it.
type peeled struct {
	assertions []*node
	rest       *node
}

// mostPeeled bounds the ways at each side, and the assertions of each.
const mostPeeled = 32

var errCrowded = machine.Fixed(mostPeeled, "a terminal has too many assertions at its edge")

// peel returns alternatives that together are n. If they are too many, it sets an error.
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
		return []peeled{{rest: n}}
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
		case shorten(others.sees[at], first.rest.minLength) == 0, first.rest.maxLength > 0:
			all = append(all, peeled{first.assertions, join(first.rest, others)})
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
