package regex

import "slices"

// Disjoint reports whether no string matches from both states. It reads their own
// automata side by side instead of building a third, and gives up, with false,
// where that would take long.
func Disjoint(a, b *State) bool {
	const mostPairs = 200
	queue := [][2]*State{{a, b}}
	for i := 0; i < len(queue); i++ {
		a, b := queue[i][0], queue[i][1]
		if a.Matches() && b.Matches() || len(queue) > mostPairs {
			return false
		}
		for chars, nextA := range a.Edges(allChars[0]) {
			for _, nextB := range b.Edges(chars) {
				if pair := [2]*State{nextA, nextB}; !slices.Contains(queue, pair) {
					queue = append(queue, pair)
				}
			}
		}
	}
	return a.Err() == nil && b.Err() == nil
}
