package regex

import (
	"errors"
	"fmt"
	"slices"

	"github.com/flangeway/flangeway/internal/machine"
)

// This file deals with the assertions that stand inside a terminal and may see beyond it, as that of
// /(?!if )[a-z]+/ does. Such an assertion is an automaton that reads some of the terminal's text and
// some of its neighbours'. It can tell only a few kinds of neighbours apart, which are called views:
// here the texts that start with " ", with "f ", with "if ", and all others. Given a view, the
// assertion depends on the terminal's own text alone. Before "f ", it is (?!i$).

// A view is some texts at one side of a terminal, and what the terminal is next to them.
type view struct {
	texts *Pattern // nil for all
	rest  *node
}

var errBothWays = fmt.Errorf("%w: a lookaround that may see beyond its terminal, and out of whose middle another looks the other way", errors.ErrUnsupported)

// viewsOf returns the views at one side of n.
func viewsOf(n *node, at side, budget *machine.Budget) (views []view, err error) {
	var watchers []*node
	numbers := map[Key]int{}
	replaceWatchers(n, at, 0, func(w *node) *node {
		if _, known := numbers[w.key]; !known {
			numbers[w.key], watchers = len(watchers), append(watchers, w)
		}
		return w
	})
	if watchers == nil {
		return []view{{rest: n}}, nil
	}
	s, err := newSurvey(watchers, at, budget)
	if err != nil {
		return nil, err
	}
	// A list of keywords has a view for each of their ends, and a grammar would be split by them all.
	// Nearly all are of a word that runs into another, so those are given up.
	const manyViews = 8
	groups := s.groups(false)
	if len(groups) > manyViews && !n.mayHold(' ') {
		groups = s.groups(true)
	}
	for _, group := range groups {
		if err := budget.Count(nodeCost * (n.size() + s.size)); err != nil {
			return nil, err
		}
		inside := s.inside(group[0])
		views = append(views, view{s.leadingTo(group), replaceWatchers(n, at, 0, func(w *node) *node { return inside[numbers[w.key]] })})
	}
	return views, nil
}

// mayHold is false only if no match of n has the character.
func (n *node) mayHold(char rune) bool {
	isLookaround := n.kind.isLookahead() || n.kind.isLookbehind()
	return n.chars.has(char) || !isLookaround && slices.ContainsFunc(n.parts, func(part *node) bool { return part.mayHold(char) })
}

// A survey runs the automata of some assertions over all the texts at one side of a terminal. Its
// last graph, and its last cursor, tell whether a text has no word at the terminal's edge.
type survey struct {
	lockstep
	at      side
	graphs  []Graph
	cursors []cursor
	size    int // in vertices
}

func newSurvey(watchers []*node, at side, budget *machine.Budget) (s survey, err error) {
	s.at = at
	noWord := assertion([...]kind{behind: isNegativeLookbehind, ahead: isNegativeLookahead}[at], oneOf(wordChars))
	for i, w := range append(watchers, noWord) {
		if w.sees[1-at] > 0 {
			return s, errBothWays
		}
		g, err := w.condition().Graph(budget)
		if err != nil {
			return s, err
		}
		s.graphs, s.size = append(s.graphs, g), s.size+len(g)
		// The text before the terminal is read from an automaton's start, and that after it from
		// wherever the terminal's own has led.
		for v := range g {
			if at == behind && v == 0 || at == ahead && !g.IsSettled(v) {
				s.cursors = append(s.cursors, cursor{i, v})
			}
		}
	}
	s.lockstep, err = newLockstep(s.graphs, s.cursors, budget)
	s.size += len(s.Graph)
	return s, err
}

// accepts reports whether the texts that lead to a vertex of the lockstep are accepted from a cursor.
func (s survey) accepts(v, cursor int) bool {
	return s.graphs[s.cursors[cursor].graph][s.places[v][cursor]].Accepts
}

// groups sorts the vertices of the lockstep into views.
func (s survey) groups(withoutWords bool) (groups [][]int) {
	last, numbers := len(s.cursors)-1, map[string]int{}
	for v, place := range s.places {
		if withoutWords && !s.accepts(v, last) {
			continue
		}
		// What counts of a text before is where it leads the cursors, and of a text after only which accept it.
		signs := place[:last]
		if s.at == ahead {
			signs = nil
			for c := range last {
				if s.accepts(v, c) {
					signs = append(signs, c)
				}
			}
		}
		key := keyOfInts(signs)
		if _, known := numbers[key]; !known {
			numbers[key], groups = len(groups), append(groups, nil)
		}
		groups[numbers[key]] = append(groups[numbers[key]], v)
	}
	return groups
}

// inside returns what each assertion asks of the terminal's own text, next to the texts that lead
// to a vertex of the lockstep.
func (s survey) inside(v int) (assertions []*node) {
	goals := map[cursor]bool{}
	for i, c := range s.cursors {
		goals[c] = s.accepts(v, i)
	}
	for i, g := range s.graphs[:len(s.graphs)-1] {
		if s.at == behind {
			assertions = append(assertions, g.lookbehindFrom(s.places[v][i]))
		} else {
			assertions = append(assertions, g.lookaheadTo(func(vertex int) bool { return goals[cursor{i, vertex}] }))
		}
	}
	return assertions
}

// replaceWatchers replaces the assertions of n that may see beyond one side of a terminal. At least
// so many characters lie between n and that side.
func replaceWatchers(n *node, at side, room int32, replace func(*node) *node) *node {
	switch {
	case shorten(n.sees[at], room) == 0:
		return n
	case n.kind > isRepeat:
		return replace(n)
	}
	parts := slices.Clone(n.parts)
	for i := range parts {
		if at == ahead {
			i = len(parts) - 1 - i
		}
		parts[i] = replaceWatchers(parts[i], at, room, replace)
		if n.kind == isSequence {
			room = clamp(int64(room) + int64(parts[i].minLength))
		}
	}
	changed := *n
	changed.parts = parts
	return changed.seal()
}

// lookbehindFrom returns the assertion that the text so far leads from a vertex to one that accepts.
func (g Graph) lookbehindFrom(from int) *node {
	return assertion(isLookbehind, sequence(atStart, g.paths(from, func(v int) bool { return g[v].Accepts }).root))
}

// lookaheadTo returns the assertion that the rest of the text is accepted whatever follows it, or
// else leads to one of some vertices.
func (g Graph) lookaheadTo(isGoal func(v int) bool) *node {
	// It stops at a settled vertex, so that the states after that are simple again.
	cut := slices.Clone(g)
	for v := range cut {
		if g.IsSettled(v) {
			cut[v].Edges = nil
		}
	}
	early := cut.paths(0, func(v int) bool { return g.IsSettled(v) && g[v].Accepts })
	return assertion(isLookahead, choice(early.root, sequence(cut.paths(0, isGoal).root, atEnd)))
}

// separate respells a lookaround that starts with one of the other direction, so that each sees only
// one way: (?=\bx) is \b(?=x).
func separate(n *node, err *error) *node {
	back := behind
	if n.kind.isLookbehind() {
		back = ahead
	}
	if n.parts == nil || n.sees[back] == 0 {
		return n
	}
	isNegative := n.kind == isNegativeLookahead || n.kind == isNegativeLookbehind
	var cases []*node
	for _, inner := range peel(splitFirstRepeat(n.parts[0], back), back, err) {
		own := assertion(n.kind, inner.rest)
		if !isNegative {
			cases = append(cases, sequence(append(slices.Clone(inner.assertions), own)...))
			continue
		}
		failures := []*node{own}
		for _, a := range inner.assertions {
			failures = append(failures, a.opposite())
		}
		cases = append(cases, choice(failures...))
	}
	if isNegative {
		return sequence(cases...)
	}
	return choice(cases...)
}

// splitFirstRepeat spells x*y as y|x+y, or its mirror image, so that the assertions of y are either
// at the edge or further from it.
func splitFirstRepeat(n *node, at side) *node {
	if n.kind != isSequence {
		return n
	}
	i := int(at) * (len(n.parts) - 1)
	first := n.parts[i]
	if first.kind != isRepeat || first.min > 0 || first.max == 0 {
		return n
	}
	atLeastOnce := slices.Clone(n.parts)
	atLeastOnce[i] = repeat(first.parts[0], 1, first.max)
	return choice(sequence(slices.Delete(slices.Clone(n.parts), i, i+1)...), sequence(atLeastOnce...))
}

// opposite takes an anchor or a lookaround.
func (n *node) opposite() *node {
	switch n.kind {
	case isStart:
		return assertion(isLookbehind, oneOf(allChars))
	case isEnd:
		return assertion(isLookahead, oneOf(allChars))
	case isLookahead, isLookbehind:
		return assertion(n.kind+1, n.parts...)
	}
	return assertion(n.kind-1, n.parts...)
}
