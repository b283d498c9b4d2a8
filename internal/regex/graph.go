package regex

import (
	"maps"
	"slices"

	"github.com/flangeway/flangeway/internal/machine"
)

// This file has the sets of strings that are given as an automaton and not as an expression.
// A graph's pattern is a tree, so it also lets what is made with [And] or [Not] be a part of another.

// A Graph is an automaton whose edges read strings. It starts at its first vertex.
type Graph []Vertex

// A Vertex is a state of a [Graph].
type Vertex struct {
	Accepts bool
	Edges   []Edge
}

// An Edge reads a string of a plain pattern that does not have the empty one.
type Edge struct {
	Label *Pattern
	To    int
}

// A vertex is what a node of the kind isVertex has in the place of parts, since it may lead to itself.
type vertex struct {
	accepts bool
	edges   [][2]*node // a label, and the vertex after it
}

// Pattern returns the strings that lead from the start to a vertex that accepts.
func (g Graph) Pattern() *Pattern { return g.paths(0, func(v int) bool { return g[v].Accepts }) }

// Between returns the strings that lead from one vertex to another.
func (g Graph) Between(from, to int) *Pattern {
	return g.paths(from, func(v int) bool { return v == to })
}

func (g Graph) paths(from int, accepts func(v int) bool) *Pattern {
	key := newKey(nodeKey+uint64(isVertex), 0, 0, Key{}, Key{})
	nodes := make([]node, len(g))
	var labels []*node
	seen := map[Key]bool{}
	for i, v := range g {
		own := &vertex{accepts: accepts(i)}
		key = key.with(truth(own.accepts).key)
		for _, e := range v.Edges {
			label := e.Label.root
			own.edges = append(own.edges, [2]*node{label, &nodes[e.To]})
			key = key.with(label.key).with(Key{hi: 1, lo: uint64(e.To)})
			if !seen[label.key] {
				seen[label.key], labels = true, append(labels, label)
			}
		}
		// Its lengths are mere bounds, as those of a node with an assertion are.
		nodes[i] = node{kind: isVertex, vertex: own, asserts: true, lengths: anyLength}
	}
	for i := range nodes {
		nodes[i].key = key.with(Key{hi: 2, lo: uint64(i)})
	}
	root := nodes[from]
	root.parts = labels // for those who look for a tree's characters
	return Tree{&root}.Pattern()
}

// consumeVertex is consume for a vertex.
func (r deriver) consumeVertex(v *vertex, rest *expr) *expr {
	var ways []*expr
	r.spend(len(v.edges))
	for _, e := range v.edges {
		if label, next := e[0], e[1]; r.mayStart(label) {
			ways = append(ways, r.consumeNode(label, r.then(next, rest)))
		}
	}
	return r.or(ways...)
}

// Graph returns the deterministic automaton of p. Each label is a class, and each vertex has an
// edge for every character. The error is a passed limit.
func (p *Pattern) Graph(budget *machine.Budget) (Graph, error) {
	const vertexCost = 64
	m := &budget.Compiling
	states := []*State{NewPool(budget).Start(m, p)} // nil stands for all that are dead
	numbers := map[Key]int{}
	number := func(s *State) int {
		var key Key
		if s != nil {
			key = s.key
		}
		if _, ok := numbers[key]; !ok {
			numbers[key] = len(numbers)
			states = append(states[:len(numbers)-1], s)
		}
		return numbers[key]
	}
	number(states[0])
	var g Graph
	for i := 0; i < len(states) && m.Err() == nil; i++ {
		var live []Range
		targets := map[int][]Range{}
		if s := states[i]; s != nil {
			for chars, next := range s.Edges(m, allChars[0]) {
				to := number(next)
				live, targets[to] = append(live, chars), append(targets[to], chars)
			}
		}
		if err := budget.Count(vertexCost + len(live)); err != nil {
			return nil, err
		}
		if rest := Outside(append(live, surrogates...)); len(rest) > 0 {
			targets[number(nil)] = rest
		}
		v := Vertex{Accepts: states[i] != nil && states[i].Matches()}
		for _, to := range slices.Sorted(maps.Keys(targets)) {
			v.Edges = append(v.Edges, Edge{Tree{oneOf(normalize(targets[to]))}.Pattern(), to})
		}
		g = append(g, v)
	}
	return g, m.Err()
}

// Step follows the edge for a character in a graph from [Pattern.Graph].
func (g Graph) Step(from int, r rune) int {
	edges := g[from].Edges
	return edges[slices.IndexFunc(edges, func(e Edge) bool { return e.Label.root.chars.has(r) })].To
}

// IsSettled reports whether no text leads away from a vertex.
func (g Graph) IsSettled(v int) bool { return len(g[v].Edges) == 1 && g[v].Edges[0].To == v }

// AsPart returns p as a tree, which can be a part of a [Sequence], a [Choice] or a [Repeat]. The
// error is a passed limit.
func (p *Pattern) AsPart(budget *machine.Budget) (*Pattern, error) {
	if p.root != nil {
		return p, nil
	}
	g, err := p.Graph(budget)
	if err != nil {
		return nil, err
	}
	return g.Pattern().Named(p.String()), nil
}

// Tree returns the tree of p, and reports whether it is one.
func (p *Pattern) Tree() (Tree, bool) { return Tree{p.root}, p.root != nil }
