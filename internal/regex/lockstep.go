package regex

import (
	"encoding/binary"
	"maps"
	"slices"

	"github.com/flangeway/flangeway/internal/machine"
)

// A cursor is a vertex of one of several graphs.
type cursor struct{ graph, vertex int }

// A lockstep is a graph that moves many cursors at once.
type lockstep struct {
	Graph
	places [][]int // for each of its vertices, that of each cursor
}

// newLockstep takes graphs from [Pattern.Graph].
func newLockstep(graphs []Graph, cursors []cursor, budget *machine.Budget) (l lockstep, err error) {
	var patterns []*Pattern
	for _, g := range graphs {
		patterns = append(patterns, g.Pattern())
	}
	b := builder{left: int64(budget.AutomatonBytes)}
	letters := newAlphabet(And(patterns...), &b)
	if b.overBudget() {
		return l, budget.TooLarge()
	}
	numbers := map[string]int{}
	number := func(move func(i int) int) int {
		place := make([]int, len(cursors))
		for i := range place {
			place[i] = move(i)
		}
		key := keyOfInts(place)
		if _, known := numbers[key]; !known {
			numbers[key], l.places = len(l.places), append(l.places, place)
		}
		return numbers[key]
	}
	number(func(i int) int { return cursors[i].vertex })
	labels := map[string]*Pattern{}
	for v := 0; v < len(l.places); v++ {
		const movesPerElement = 4
		if err := budget.Count(len(letters.representatives) * (nodeCost + len(cursors)/movesPerElement)); err != nil {
			return l, err
		}
		classesTo := map[int][]int{}
		for class, char := range letters.representatives {
			if !surrogates.has(char) {
				to := number(func(i int) int { return graphs[cursors[i].graph].Step(l.places[v][i], char) })
				classesTo[to] = append(classesTo[to], class)
			}
		}
		var vertex Vertex
		for _, to := range slices.Sorted(maps.Keys(classesTo)) {
			key := keyOfInts(classesTo[to])
			if labels[key] == nil {
				if err := budget.Count(len(letters.starts)); err != nil {
					return l, err
				}
				labels[key] = Tree{oneOf(letters.members(classesTo[to]))}.Pattern()
			}
			vertex.Edges = append(vertex.Edges, Edge{labels[key], to})
		}
		l.Graph = append(l.Graph, vertex)
	}
	return l, nil
}

func keyOfInts(numbers []int) string {
	var key []byte
	for _, n := range numbers {
		key = binary.AppendUvarint(key, uint64(n))
	}
	return string(key)
}

// members returns the characters of some classes, which are sorted.
func (a *alphabet) members(classes []int) charSet {
	var ranges []Range
	for i, class := range a.classes {
		if _, ok := slices.BinarySearch(classes, int(class)); ok {
			ranges = append(ranges, Range{a.starts[i], a.end(i)})
		}
	}
	return normalize(ranges)
}

// leadingTo returns the strings that lead to one of some vertices, which are sorted. It leaves out
// the edges that lead to none, so that no search need find that out.
func (g Graph) leadingTo(goals []int) *Pattern {
	sources := make([][]int, len(g))
	for from, v := range g {
		for _, e := range v.Edges {
			sources[e.To] = append(sources[e.To], from)
		}
	}
	useful := make(Graph, len(g))
	isUseful := make([]bool, len(g))
	for open := slices.Clone(goals); len(open) > 0; open = open[1:] {
		if v := open[0]; !isUseful[v] {
			isUseful[v], open = true, append(open, sources[v]...)
		}
	}
	for v := range g {
		_, useful[v].Accepts = slices.BinarySearch(goals, v)
		useful[v].Edges = slices.DeleteFunc(slices.Clone(g[v].Edges), func(e Edge) bool { return !isUseful[e.To] })
	}
	return useful.Pattern()
}
