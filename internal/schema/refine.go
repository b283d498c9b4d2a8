package schema

import (
	"slices"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// This file multiplies out logic. Each keyword takes the union of disjuncts so far, and
// returns the part of it that the keyword allows:
//
//	allOf, $ref   intersect with each part in turn
//	anyOf         the union of the intersections with each branch
//	oneOf         the same, with the other branches subtracted from each
//	if            (if and then), united with (not if, and else)
//	not           subtract
//
// Products grow exponentially. Once one is too large, its containers are kept as they were
// before the keyword, which they get as a check. Scalars cannot carry checks, so they are
// always multiplied out.

// maxDisjuncts is how far products may multiply containers before what is left of
// the logic becomes a check. A plain list of alternatives may be longer.
const maxDisjuncts = 256

// A refiner multiplies out a node's logic from the outside in, so that each
// branch is intersected with what is already known and most wrong combinations die at once.
type refiner struct {
	*Schema
	// tracking keeps every combination of branches apart, because an enclosing
	// unevaluatedProperties or unevaluatedItems depends on which of them match.
	tracking bool
}

// refine returns the part of disjuncts that matches n.
func (r refiner) refine(disjuncts []disjunct, n *node) []disjunct {
	return r.conjoin(disjuncts, n, nil)
}

// conjoin is refine for one of several nodes that all apply. It skips those in
// applied, which are already part of disjuncts.
func (r refiner) conjoin(disjuncts []disjunct, n *node, applied map[*node]bool) []disjunct {
	switch {
	case n == nil || len(disjuncts) == 0 || applied[n]:
		return disjuncts
	case n.logic == nil:
		return r.intersectOwn(disjuncts, n)
	case applied != nil:
		applied[n] = true
	}
	if n.hasUnevaluated() {
		// What is unevaluated depends on n's rules alone, so they are worked out apart.
		return r.resultOrCheck(disjuncts, n, r.intersectAll(disjuncts, r.evaluate(n)))
	}
	return r.apply(disjuncts, n, applied)
}

// intersectOwn returns the part of disjuncts that n's own keywords allow.
func (r refiner) intersectOwn(disjuncts []disjunct, n *node) []disjunct {
	switch {
	case n.ownAllowsAll():
		return disjuncts
	case isEverything(disjuncts):
		return n.own
	}
	return r.intersectAll(disjuncts, n.own)
}

// apply is conjoin for a node with logic, but leaves out its unevaluated keywords.
func (r refiner) apply(disjuncts []disjunct, n *node, applied map[*node]bool) []disjunct {
	r.descend()
	defer r.ascend()
	// The order does not change the set of values, but it is the declared order of the keys.
	if !n.allFirst {
		disjuncts = r.intersectOwn(disjuncts, n)
	}
	// Parts that share a base would apply it once for each path to it, and paths can be
	// exponentially many.
	if applied == nil && len(n.all) > 1 {
		applied = map[*node]bool{}
	}
	for _, part := range n.all {
		disjuncts = r.conjoin(disjuncts, part, applied)
	}
	if n.allFirst {
		disjuncts = r.intersectOwn(disjuncts, n)
	}
	if n.any != nil {
		disjuncts = r.branch(disjuncts, logic{any: n.any}, r.anyOf)
	}
	if n.one != nil {
		disjuncts = r.branch(disjuncts, logic{one: n.one}, r.oneOf)
	}
	for i := range n.conditions {
		disjuncts = r.branch(disjuncts, logic{conditions: n.conditions[i : i+1]}, r.condition)
	}
	if n.not != nil {
		disjuncts = r.subtract(disjuncts, n.not)
	}
	return disjuncts
}

// branch splits disjuncts by one keyword, or leaves the keyword as a check.
func (r refiner) branch(disjuncts []disjunct, keyword logic, split func([]disjunct, *logic) ([]disjunct, bool)) []disjunct {
	r.spend(len(disjuncts))
	if !tooHeavy(disjuncts) {
		after, ok := split(disjuncts, &keyword)
		if ok && !tooMany(disjuncts, after) {
			return after
		}
	}
	r.spend(3 * len(disjuncts))
	n := r.newNode(everything...)
	n.logic = &keyword
	// A split gives up only for too many containers, so this one cannot fail.
	scalars, _ := split(slices.DeleteFunc(slices.Clone(disjuncts), disjunct.isContainer), &keyword)
	return withChecks(scalars, disjuncts, n)
}

// resultOrCheck returns after, the part of before that matches n, unless that is too many.
func (r refiner) resultOrCheck(before []disjunct, n *node, after []disjunct) []disjunct {
	if !tooMany(before, after) {
		return after
	}
	return withChecks(slices.DeleteFunc(after, disjunct.isContainer), before, n)
}

// withChecks appends the containers among disjuncts, each with n as a check.
func withChecks(to, disjuncts []disjunct, n *node) []disjunct {
	for _, d := range disjuncts {
		if d.isContainer() {
			to = append(to, d.withCheck(n))
		}
	}
	return to
}

// tooMany reports whether a product has grown past the limit.
func tooMany(before, after []disjunct) bool {
	if len(after) <= maxDisjuncts {
		return false
	}
	// From one container, the result is only as long as the schema's own list of branches.
	had := containers(before)
	return had > 1 && containers(after) > max(maxDisjuncts, had)
}

// tooHeavy reports whether disjuncts have gathered so many rules and checks that even trying
// to split them again is slow. A long list of conditions on one object comes to that.
func tooHeavy(disjuncts []disjunct) bool {
	const most, mostForEach = 3000, 24
	weight := 0
	for i := range disjuncts {
		weight += len(disjuncts[i].arrays) + len(disjuncts[i].objects) + disjuncts[i].checks.len()
	}
	return weight > most && weight > mostForEach*len(disjuncts)
}

// containers counts the arrays or the objects, whichever are more.
func containers(disjuncts []disjunct) int {
	var count [jsonvalue.Object + 1]int
	for i := range disjuncts {
		count[disjuncts[i].kind]++
	}
	return max(count[jsonvalue.Array], count[jsonvalue.Object])
}

// unite appends more disjuncts to a union.
func (r refiner) unite(union, more []disjunct) []disjunct {
	r.spend(1 + 3*len(more))
	return append(union, more...)
}

// outgrows is [tooMany] for a union that is asked after each branch.
func (r refiner) outgrows(before, after []disjunct) bool {
	if len(after) > maxDisjuncts {
		r.spend((len(before) + len(after)) / 32)
	}
	return tooMany(before, after)
}

func (r refiner) anyOf(disjuncts []disjunct, l *logic) (union []disjunct, ok bool) {
	isProduct := containers(disjuncts) > 1
	for _, branch := range l.any {
		if r.tracking {
			// A value may match this branch as well as earlier ones, and then has the members
			// and items of them all evaluated. So each such combination is a disjunct too.
			r.spend(len(union) / 4)
			matched := slices.DeleteFunc(slices.Clone(union), func(d disjunct) bool { return !d.isContainer() })
			union = append(union, r.refine(matched, branch)...)
			if containers(union) > maxDisjuncts {
				return nil, false
			}
		}
		union = r.unite(union, r.refine(disjuncts, branch))
		if isProduct && r.outgrows(disjuncts, union) {
			return nil, false
		}
	}
	return dropSubsumedScalars(union), true
}

func (r refiner) oneOf(disjuncts []disjunct, l *logic) (union []disjunct, ok bool) {
	overlapping := r.overlapping(l.one)
	isProduct := containers(disjuncts) > 1
	for i, branch := range l.one {
		only := r.refine(disjuncts, branch)
		for other := range overlapping(i) {
			if len(only) == 0 {
				break
			}
			only = r.subtract(only, other)
		}
		union = r.unite(union, only)
		if isProduct && r.outgrows(disjuncts, union) {
			return nil, false
		}
	}
	return dropSubsumedScalars(union), true
}

func (r refiner) condition(disjuncts []disjunct, l *logic) (union []disjunct, ok bool) {
	c := l.conditions[0]
	// A lone "if" allows everything, but it does evaluate members and items.
	if c.then == nil && c.otherwise == nil && !r.tracking {
		return disjuncts, true
	}
	for i := range disjuncts {
		// A disjunct that cannot pass the test needs no negation of it.
		one := disjuncts[i : i+1]
		passed := r.refine(one, c.when)
		if len(passed) > 0 {
			union = r.unite(union, r.refine(passed, c.then))
			one = r.subtract(one, c.when)
		}
		union = r.unite(union, r.refine(one, c.otherwise))
	}
	return dropSubsumedScalars(union), true
}

// dropSubsumedScalars drops the disjuncts that an unconstrained one of their kind covers. Only
// scalars are looked at, since containers also carry what they evaluate.
func dropSubsumedScalars(disjuncts []disjunct) []disjunct {
	// The second index keeps true and false apart, since neither covers the other.
	var covered, kept [jsonvalue.Object + 1][2]bool
	side := func(d disjunct) int {
		if d.truth {
			return 1
		}
		return 0
	}
	isFree := func(d disjunct) bool { return !d.isContainer() && d.numbers == nil && d.strings == nil }
	for _, d := range disjuncts {
		if isFree(d) {
			covered[d.kind][side(d)] = true
		}
	}
	return slices.DeleteFunc(disjuncts, func(d disjunct) bool {
		if !isFree(d) {
			return covered[d.kind][side(d)]
		}
		again := kept[d.kind][side(d)]
		kept[d.kind][side(d)] = true
		return again
	})
}
