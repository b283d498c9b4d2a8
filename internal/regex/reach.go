package regex

import (
	"slices"

	"github.com/flangeway/flangeway/internal/machine"
)

// This file decides whether a match can have a length in some range, for a string that has
// both a pattern and bounds on its length. The distance alone does not tell: (abc)* has
// matches of 0 and 3 characters, and none of 1 or 2.

type reachKey struct {
	state  Key
	lo, hi int
}

// Reaches reports whether a string of lo to hi characters leads to a match. No
// bound is an hi of [Unbounded].
func (s *State) Reaches(m *machine.Meter, lo, hi int) bool {
	switch distance := int(s.distance); {
	case lo > hi || distance > hi:
		return false
	case distance >= lo:
		return true // the shortest match will do
	}
	if most := int(s.expr.maxLength); s.expr.simple && most <= hi {
		return most >= lo // only the longest match is in question
	}
	a, key, reaches := s.a, reachKey{s.key, lo, hi}, false
	ok := a.pool.build(m, func() {
		var known bool
		if reaches, known = a.pool.reaches[key]; !known {
			const answerBytes = 64
			a.grow(answerBytes)
			reaches = a.reach(s, lo, hi)
			a.pool.reaches[key] = reaches
		}
	})
	return ok && reaches
}

// GrowsTo returns a length that any start of a match of at most hi characters can go on to, within
// hi. It may well be too low.
func (s *State) GrowsTo(hi int) int {
	switch e := s.expr; {
	case !e.simple:
	case int(e.maxLength) <= hi:
		return int(e.growsTo)
	case e.startsWithRun() && e.rest.maxLength == 0:
		return hi // One class has matches of every length.
	}
	return 0
}

// reach follows the set of all states after 0, 1, 2... characters. The sets come
// round again, which lets it skip to lo however far that is.
func (a *automaton) reach(s *State, lo, hi int) bool {
	const stateCost = 4
	level := []*State{s}
	seen := map[Key]int{} // the length at which each level was met
	for length := 0; len(level) > 0; length++ {
		var key Key
		var following []*State
		for _, state := range level {
			successors := a.successors(state)
			a.spend(stateCost + len(successors)/2)
			if a.overBudget() {
				return false
			}
			// A state that loops on itself can make a short match as long as needed.
			if end := length + int(state.distance); end <= hi && (end >= lo || slices.Contains(successors, state)) {
				return true
			}
			key = key.with(state.key)
			for _, next := range successors {
				// Dropping the states that cannot match by hi is what ends the search there.
				live := a.isLive(next)
				if live && length+1+int(next.distance) <= hi {
					following = append(following, next)
				}
			}
		}
		if first, ok := seen[key]; ok {
			// Skip whole periods but stay short of lo, so that no length in range is missed.
			period := length - first
			length += max(lo-1-length, 0) / period * period
			clear(seen)
		}
		seen[key] = length
		// Sorted and distinct, equal levels have equal keys.
		slices.SortFunc(following, func(x, y *State) int { return x.key.Compare(y.key) })
		level = slices.Compact(following)
	}
	return false
}
