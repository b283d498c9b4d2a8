package regex

import (
	"cmp"
	"encoding/binary"
	"slices"
)

// This file decides whether a match can have a length in some range, for a string that has
// both a pattern and bounds on its length. The distance alone does not tell: (abc)* has
// matches of 0 and 3 characters, and none of 1 or 2.

type reachKey struct {
	state  *State
	lo, hi int
}

// FewChars is the greatest least length that a shared automaton can be asked to reach.
const FewChars = 64

// Reaches reports whether a string of lo to hi characters leads to a match. No
// bound is an hi of [Unbounded]. If it passes a limit, it sets [State.Err].
func (s *State) Reaches(lo, hi int) bool {
	switch distance := int(s.distance); {
	case lo > hi || distance > hi:
		return false
	case distance >= lo:
		return true // the shortest match will do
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
		if steps <= quick || a.budget == nil {
			return false
		}
		a.spend(n)
		return a.overBudget()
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
	const stateCost = 4
	level := []*State{s}
	seen := map[string]int{} // the length at which each level was met
	for length := 0; len(level) > 0; length++ {
		var key []byte
		var following []*State
		for _, state := range level {
			successors := a.successors(state)
			if a.overBudget() {
				return false
			}
			if spend(stateCost + len(successors)/2) {
				return false
			}
			// A state that loops on itself can make a short match as long as needed.
			if end := length + int(state.distance); end <= hi && (end >= lo || slices.Contains(successors, state)) {
				return true
			}
			key = append(binary.LittleEndian.AppendUint32(key, uint32(state.expr.id)), byte(state.before))
			for _, next := range successors {
				// Dropping the states that cannot match by hi is what ends the search there.
				live := a.isLive(next)
				if live && length+1+int(next.distance) <= hi {
					following = append(following, next)
				}
			}
		}
		if first, ok := seen[string(key)]; ok {
			// Skip whole periods but stay short of lo, so that no length in range is missed.
			period := length - first
			length += max(lo-1-length, 0) / period * period
			clear(seen)
		}
		seen[string(key)] = length
		// Sorted and distinct, equal levels have equal keys.
		slices.SortFunc(following, func(x, y *State) int {
			return cmp.Or(cmp.Compare(x.expr.id, y.expr.id), cmp.Compare(x.before, y.before))
		})
		level = slices.Compact(following)
	}
	return false
}
