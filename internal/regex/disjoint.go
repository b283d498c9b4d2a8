package regex

import (
	"slices"

	"github.com/flangeway/flangeway/internal/machine"
)

// Disjoint reports whether no string matches from both states. It reads their own
// automata side by side instead of building a third, and gives up, with false,
// where that would take long.
func Disjoint(m *machine.Meter, a, b *State) (disjoint bool, steps int) {
	const mostPairs, comparisonsPerStep = 200, 16
	queue := [][2]*State{{a, b}}
	for i := 0; i < len(queue); i++ {
		a, b := queue[i][0], queue[i][1]
		if a.Matches() && b.Matches() || len(queue) > mostPairs {
			return false, steps
		}
		steps += len(a.a.starts)
		for chars, nextA := range a.Edges(m, allChars[0]) {
			for _, nextB := range b.Edges(m, chars) {
				steps += 1 + len(queue)/comparisonsPerStep
				if pair := [2]*State{nextA, nextB}; !slices.Contains(queue, pair) {
					queue = append(queue, pair)
				}
			}
		}
	}
	// After a passed limit, the edges to a common match may be missing.
	return m.Err() == nil, steps
}
