package regex

import (
	"cmp"
	"encoding/binary"
	"slices"
)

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
