package regex

import (
	"cmp"
	"container/heap"
)

// isLive finds the distance of s, and reports whether it has one.
//
// The search is A*, with an expr's shortest string as the estimate. For most
// patterns the estimate is exact, so only the states on one path are built, even
// if the whole automaton would be exponentially large.
func (a *automaton) isLive(s *State) bool {
	if s.distance != unknown {
		return s.distance != unreachable
	}
	best := map[*State]int32{s: 0}
	for open := (&frontier{{state: s}}); open.Len() > 0; {
		p := heap.Pop(open).(*path)
		if known := p.state.distance; known != unknown {
			// What is left of a shortest path is a shortest path too.
			for total := p.length + known; p.from != nil; p = p.from {
				p.from.state.distance = total - p.from.length
			}
			return true
		}
		successors := a.successors(p.state)
		if a.spend(8 + len(successors)) {
			return false
		}
		for _, next := range successors {
			if length, seen := best[next]; next.distance != unreachable && (!seen || p.length+1 < length) {
				best[next] = p.length + 1
				left := max(next.distance, next.expr.minLength)
				heap.Push(open, &path{next, p, p.length + 1, int64(p.length) + 1 + int64(left)})
			}
		}
	}
	for state := range best {
		state.distance = unreachable
	}
	return false
}

type path struct {
	state    *State
	from     *path
	length   int32
	estimate int64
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
