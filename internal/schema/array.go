package schema

import (
	"slices"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// This file lays out an array disjunct as a small counting automaton. A machine asks it for
// the moves from a state, and gets only those after which the array can still be finished.

// An Array is one alternative for an array. Its state is the number of items so
// far, and how many of them matched "contains".
type Array struct {
	Unique bool
	Checks

	slots    []slot // one for each item of the prefix, and the last for the rest
	min, max int
	counts   *contains // the one "contains" that the state counts; any others are checks
	hints    []*Conjunction
}

// A slot has the conjunctions of an item that is counted and of one that is not. A conjunction
// that is empty is nil.
type slot struct{ counted, other *Conjunction }

// A Move is a way to add an item.
type Move struct {
	Item    *Conjunction
	Matches int32 // the count after it
}

// array lays out a disjunct, or returns nil if it is empty.
func (s *Schema) array(d disjunct) *Array {
	a := &Array{Checks: Checks{d.checks}}
	var prefix int
	var deferred []*node
	a.min, a.max, prefix = arrayBounds(d.arrays)
	for _, r := range d.arrays {
		a.Unique = a.Unique || r.unique
		switch c := r.contains; {
		case c == nil || c.min == 0 && c.max == Unbounded:
		// Any count will do.
		case a.counts == nil:
			a.counts = c
		default:
			// The state has only one counter.
			a.list = a.list.with(s.newNode(arrayDisjunct(arrayRule{max: Unbounded, contains: c})))
			deferred = append(deferred, c.node)
		}
	}
	s.spend(4 + (prefix+1)*len(d.arrays))
	for i := 0; i <= prefix && i < a.max; i++ {
		a.slots = append(a.slots, s.slot(d.arrays, a.counts, i))
		if a.slots[i] == (slot{}) {
			// No item fits here, so the array must end before it.
			a.max = i
		}
	}
	if len(a.slots) > 0 {
		a.hints = s.hints(a.slot(prefix).other, deferred)
	}
	if !a.viable(0, 0) {
		return nil
	}
	// Distinct values are counted only where all items are alike. [Schema.arrayMayDeadEnd]
	// owns up to the other cases.
	if a.Unique && a.min > 1 && len(a.slots) == 1 {
		item := s.conjunction(appendItem(nil, d.arrays, 0)...)
		if !s.hasValues(item, a.min) {
			return nil
		}
	}
	return a
}

// hints narrows a conjunction, which may be nil, by each of some nodes that checks look
// for. A machine that writes a completion tries those values, to get past the checks.
func (s *Schema) hints(conj *Conjunction, nodes []*node) (hints []*Conjunction) {
	if conj == nil {
		return nil
	}
	for _, n := range nodes {
		hint := s.usable(append(slices.Clip(conj.nodes), n)...)
		if hint != nil {
			hints = append(hints, hint)
		}
	}
	return hints
}

// Hints returns the conjunction of an item after the prefix, and parts of it that
// the checks look for.
func (a *Array) Hints() (item *Conjunction, hints []*Conjunction) {
	if a.hints == nil {
		return nil, nil
	}
	return a.slot(Unbounded).other, a.hints
}

func (s *Schema) slot(rules []*arrayRule, c *contains, i int) slot {
	nodes := slices.Clip(appendItem(nil, rules, i))
	if c == nil || i < c.from {
		return slot{other: s.usable(nodes...)}
	}
	counted := s.usable(append(nodes, c.node)...)
	// Without a greatest count, leaving a match uncounted does no harm.
	if c.max != Unbounded {
		nodes = append(nodes, s.negate(c.node))
	}
	return slot{counted, s.usable(nodes...)}
}

func (a *Array) slot(i int) slot { return a.slots[min(i, len(a.slots)-1)] }

// Alike returns how many items are needed from a state on, if they are all of one conjunction and
// nothing else is needed. Otherwise it returns 0.
func (a *Array) Alike(items, matches int32) int32 {
	if int(items) < len(a.slots)-1 || a.counts != nil && !a.HasEnough(matches) || a.slot(int(items)).other == nil {
		return 0
	}
	return max(int32(a.min)-items, 0)
}

// viable reports whether an array can be finished from a state.
func (a *Array) viable(items, matches int) bool {
	if items > a.max || a.min > a.max {
		return false
	}
	c := a.counts
	if c == nil {
		return true
	}
	// The count can end up anywhere from fewest to most, and both only grow, so
	// the shortest length at which most is enough decides.
	fewest, most := matches, matches
	for items < a.min || most < c.min {
		if items == a.max {
			return false
		}
		slot := a.slot(items)
		n := 1
		if items >= len(a.slots)-1 {
			// All further items are alike, so take at once as many as are needed.
			n = max(a.min-items, c.min-most)
			tooLong := n > a.max-items
			neverEnough := most < c.min && slot.counted == nil
			if tooLong || neverEnough {
				return false
			}
		}
		if slot.counted != nil {
			most += n
		}
		if slot.other == nil {
			// These items cannot help matching.
			fewest += n
		}
		items += n
	}
	return max(fewest, c.min) <= c.max
}

// Moves returns the ways to add an item. Those that are not possible have no Item.
func (a *Array) Moves(items, matches int32) (moves [2]Move) {
	if int(items) >= a.max {
		return moves
	}
	slot, c := a.slot(int(items)), a.counts
	if slot.other != nil && a.viable(int(items)+1, int(matches)) {
		moves[0] = Move{slot.other, matches}
	}
	// Without a greatest count, counting stops at the least, and the other move takes all items.
	worthCounting := slot.counted != nil && (c.max != Unbounded || int(matches) < c.min)
	if worthCounting && a.viable(int(items)+1, int(matches)+1) {
		moves[1] = Move{slot.counted, matches + 1}
	}
	return moves
}

// Ends reports whether the array may end in a state, leaving its checks aside.
func (a *Array) Ends(items, matches int32) bool {
	return int(items) >= a.min && a.HasEnough(matches)
}

// HasEnough reports whether so many matches satisfy "contains".
func (a *Array) HasEnough(matches int32) bool { return a.counts == nil || int(matches) >= a.counts.min }

// maxCounted is how many distinct values or keys are counted out. Where a
// schema needs more and there are this many, it is assumed that there are enough.
const maxCounted = 10_000

// hasValues reports whether a conjunction may have n distinct values. Containers are not
// counted, so with one the answer is yes.
func (s *Schema) hasValues(conj *Conjunction, n int) bool {
	disjuncts := s.disjuncts(conj)
	for i := range disjuncts {
		// An array that needs distinct items cannot be the first of its own.
		if d := &disjuncts[i]; d.isContainer() && !slices.Contains(s.counting, d) {
			s.counting = append(s.counting, d)
			satisfiable := s.disjunctSatisfiable(*d)
			s.counting = s.counting[:len(s.counting)-1]
			if satisfiable {
				return true
			}
		}
	}
	f := s.scalars(conj)
	// Alternatives may overlap, so the values are told apart by their keys.
	keys := map[string]bool{}
	needsMore := func(key []byte) bool {
		s.spend(4 + len(key))
		keys[string(key)] = true
		return len(keys) < min(n, maxCounted)
	}
	for word, ok := range map[string]bool{jsonvalue.Null.String(): f.Null, "false": f.False, "true": f.True} {
		if ok {
			needsMore([]byte(word))
		}
	}
	for _, numbers := range f.Numbers {
		numbers.Members(needsMore)
	}
	for i := int32(0); f.Names != nil && i < f.Names.Len(); i++ {
		needsMore(append([]byte{StringMark}, f.Names.Bare(i)...))
	}
	for _, text := range f.Texts {
		if s.isEndless(text) {
			return true
		}
		ranOut := s.each(text, []byte{StringMark}, needsMore)
		if !ranOut {
			return true
		}
	}
	return len(keys) >= min(n, maxCounted)
}
