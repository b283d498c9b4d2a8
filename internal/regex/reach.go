package regex

import (
	"cmp"
	"container/heap"
	"encoding/binary"
	"slices"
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

type reachKey struct {
	state  *State
	lo, hi int
}

// FewChars is the greatest least length that a shared automaton can be asked to reach.
const FewChars = 64

// Reaches reports whether a string of lo to hi characters leads to a match. No
// bound is an hi of [Unbounded]. If it passes a limit, it sets [State.Err].
func (s *State) Reaches(lo, hi int) bool {
	if d := int(s.distance); d > hi || lo > hi || d >= lo {
		return d <= hi && lo <= hi
	}
	a := s.a
	a.lock()
	defer a.unlock()
	key := reachKey{s, lo, hi}
	if ok, known := a.reaches[key]; known {
		return ok
	} else if ok, known := a.paidReaches[key]; known {
		return ok
	}
	// A quick answer is free and may be forgotten. A slow one is paid for, but only once.
	const quick, mostRemembered = 1 << 10, 1 << 12
	steps := 0
	ok := a.reach(s, lo, hi, func(n int) bool {
		steps += n
		return steps > quick && a.budget != nil && a.spend(n)
	})
	if a.reaches == nil || len(a.reaches) == mostRemembered {
		a.reaches = map[reachKey]bool{}
	}
	if steps <= quick || a.budget == nil {
		a.reaches[key] = ok
		return ok
	}
	if a.paidReaches == nil {
		a.paidReaches = map[reachKey]bool{}
	}
	a.paidReaches[key] = ok
	return ok
}

// ReachesWithin is [State.Reaches] for any lo, with the caller's own bound: it gives up
// once spend reports that the steps so far are too many.
func (s *State) ReachesWithin(lo, hi int, spend func(steps int) (tooMany bool)) bool {
	s.a.lock()
	defer s.a.unlock()
	return lo <= hi && s.a.reach(s, lo, hi, spend)
}

// reach follows the set of all states after 0, 1, 2... characters. The sets come
// round again, which lets it skip to lo however far that is.
func (a *automaton) reach(s *State, lo, hi int, spend func(steps int) bool) bool {
	level, seen := []*State{s}, map[string]int{}
	for length := 0; len(level) > 0; length++ {
		var key []byte
		var following []*State
		for _, state := range level {
			successors := a.successors(state)
			if a.overBudget() || spend(4+len(successors)/2) {
				return false
			}
			// A state that loops on itself can make a short match as long as needed.
			if end := length + int(state.distance); end <= hi && (end >= lo || slices.Contains(successors, state)) {
				return true
			}
			key = append(binary.LittleEndian.AppendUint32(key, uint32(state.expr.id)), byte(state.before))
			for _, next := range successors {
				if a.isLive(next) && length+1+int(next.distance) <= hi {
					following = append(following, next)
				}
			}
		}
		if first, ok := seen[string(key)]; ok {
			period := length - first
			length += max(lo-1-length, 0) / period * period
			clear(seen)
		}
		seen[string(key)] = length
		slices.SortFunc(following, func(x, y *State) int {
			return cmp.Or(cmp.Compare(x.expr.id, y.expr.id), cmp.Compare(x.before, y.before))
		})
		level = slices.Compact(following)
	}
	return false
}
