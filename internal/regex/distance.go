package regex

import (
	"cmp"
	"container/heap"
)

// This file finds how far a state is from a match. A derivative can be empty without
// looking so, as "a and not [ab]" is, so unless a state is simple, only a search shows that
// it is no dead end.

// isLive finds the distance of s, and reports whether it has one. If the search passes the
// budget, the answer is void.
//
// The search is A*, with an expr's minLength as the estimate. For most
// patterns the estimate is exact, so only the states on one path are expanded, even
// if the whole automaton would be exponentially large.
func (a *automaton) isLive(s *State) bool {
	if s.distance != unknown {
		return s.distance != unreachable
	}
	const expansionCost = 8
	best := map[*State]int32{s: 0} // the shortest path so far to each state
	for open := (&frontier{{state: s}}); open.Len() > 0; {
		p := heap.Pop(open).(*path)
		// A known distance is as good as a match: it was this path's estimate, and no other
		// estimate is lower or too high.
		if known := p.state.distance; known != unknown {
			// What is left of a shortest path is a shortest path too.
			for total := int64(p.length) + int64(known); p.from != nil; p = p.from {
				p.from.state.distance = int32(min(total-int64(p.from.length), longest))
			}
			return true
		}
		successors := a.successors(p.state)
		a.spend(expansionCost + len(successors))
		if a.overBudget() {
			return false
		}
		for _, next := range successors {
			length, seen := best[next]
			shorter := !seen || p.length+1 < length
			if shorter && next.distance != unreachable {
				best[next] = p.length + 1
				left := max(next.distance, next.expr.minLength) // unknown is less than any length
				heap.Push(open, &path{next, p, p.length + 1, int64(p.length) + 1 + int64(left)})
			}
		}
	}
	// The search has seen all that these states lead to, and nothing matched.
	for state := range best {
		state.distance = unreachable
	}
	return false
}

// A path leads from the start of a search to a state.
type path struct {
	state    *State
	from     *path
	length   int32
	estimate int64 // the least length of a match along it
}

// A frontier is a heap of paths: the most promising first, and of those the longest.
type frontier []*path

func (f frontier) Len() int      { return len(f) }
func (f frontier) Swap(i, j int) { f[i], f[j] = f[j], f[i] }
func (f *frontier) Push(p any)   { *f = append(*f, p.(*path)) }

func (f frontier) Less(i, j int) bool {
	return cmp.Or(cmp.Compare(f[i].estimate, f[j].estimate), cmp.Compare(f[j].length, f[i].length)) < 0
}

func (f *frontier) Pop() any {
	last := (*f)[len(*f)-1]
	*f = (*f)[:len(*f)-1]
	return last
}
