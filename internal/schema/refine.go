package schema

import (
	"slices"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// maxShapes is how far products may multiply containers before what is left of
// the logic becomes a check. A plain list of alternatives may be longer.
const maxShapes = 256

// A refiner multiplies out a node's logic from the outside in, so that each
// branch meets what is already known and most wrong combinations die at once.
type refiner struct {
	*Schema
	// tracking keeps every combination of branches apart, because an enclosing
	// unevaluatedProperties or unevaluatedItems depends on which of them match.
	tracking bool
}

// refine returns the part of shapes that matches n.
func (r refiner) refine(shapes []shape, n *node) []shape {
	return r.conjoin(shapes, n, nil)
}

// conjoin is refine for one of several nodes that all apply. It skips those in
// applied, which are already part of shapes.
func (r refiner) conjoin(shapes []shape, n *node, applied map[*node]bool) []shape {
	switch {
	case n == nil || len(shapes) == 0 || applied[n]:
		return shapes
	case n.logic == nil:
		return r.meetOwn(shapes, n)
	case applied != nil:
		applied[n] = true
	}
	if n.tracks() {
		return r.bounded(shapes, n, r.meetAll(shapes, r.evaluate(n)))
	}
	return r.apply(shapes, n, applied)
}

func (r refiner) meetOwn(shapes []shape, n *node) []shape {
	switch {
	case n.isOpen():
		return shapes
	case len(shapes) == len(everything) && &shapes[0] == &everything[0]:
		return n.own
	}
	return r.meetAll(shapes, n.own)
}

func (r refiner) apply(shapes []shape, n *node, applied map[*node]bool) []shape {
	r.descend()
	defer r.ascend()
	if !n.allFirst {
		shapes = r.meetOwn(shapes, n)
	}
	if applied == nil && len(n.all) > 1 {
		applied = map[*node]bool{}
	}
	for _, part := range n.all {
		shapes = r.conjoin(shapes, part, applied)
	}
	if n.allFirst {
		shapes = r.meetOwn(shapes, n)
	}
	if n.any != nil {
		shapes = r.branch(shapes, logic{any: n.any}, r.anyOf)
	}
	if n.one != nil {
		shapes = r.branch(shapes, logic{one: n.one}, r.oneOf)
	}
	for i := range n.conditions {
		shapes = r.branch(shapes, logic{conditions: n.conditions[i : i+1]}, r.condition)
	}
	if n.not != nil {
		shapes = r.subtract(shapes, n.not)
	}
	return shapes
}

// branch splits shapes by one keyword, or leaves the keyword as a check.
func (r refiner) branch(shapes []shape, keyword logic, split func([]shape, *logic) ([]shape, bool)) []shape {
	r.spend(len(shapes))
	if !tooHeavy(shapes) {
		if after, ok := split(shapes, &keyword); ok && !tooMany(shapes, after) {
			return after
		}
	}
	r.spend(3 * len(shapes))
	n := r.newNode(everything...)
	n.logic = &keyword
	scalars, _ := split(slices.DeleteFunc(slices.Clone(shapes), shape.isContainer), &keyword)
	return withChecks(scalars, shapes, n)
}

// bounded returns after, the part of before that matches n, unless that is too many.
func (r refiner) bounded(before []shape, n *node, after []shape) []shape {
	if !tooMany(before, after) {
		return after
	}
	return withChecks(slices.DeleteFunc(after, shape.isContainer), before, n)
}

// withChecks appends the containers among shapes, each with n as a check.
func withChecks(to, shapes []shape, n *node) []shape {
	for _, sh := range shapes {
		if sh.isContainer() {
			to = append(to, sh.withCheck(n))
		}
	}
	return to
}

// tooMany reports whether a product has grown past the limit.
func tooMany(before, after []shape) bool {
	return len(after) > maxShapes && containers(before) > 1 && containers(after) > max(maxShapes, containers(before))
}

// tooHeavy reports whether shapes have gathered so many rules and checks that even trying
// to split them again is slow. A long list of conditions on one object comes to that.
func tooHeavy(shapes []shape) bool {
	const most, mostForEach = 3000, 24
	weight := 0
	for i := range shapes {
		weight += len(shapes[i].arrays) + len(shapes[i].objects) + shapes[i].checks.len()
	}
	return weight > most && weight > mostForEach*len(shapes)
}

// containers counts the arrays or the objects, whichever are more.
func containers(shapes []shape) int {
	var count [jsonvalue.Object + 1]int
	for i := range shapes {
		count[shapes[i].kind]++
	}
	return max(count[jsonvalue.Array], count[jsonvalue.Object])
}

// unite appends more shapes to a union.
func (r refiner) unite(union, more []shape) []shape {
	r.spend(1 + 3*len(more))
	return append(union, more...)
}

// outgrows is [tooMany] for a union that is asked after each branch.
func (r refiner) outgrows(before, after []shape) bool {
	if len(after) > maxShapes {
		r.spend((len(before) + len(after)) / 32)
	}
	return tooMany(before, after)
}

func (r refiner) anyOf(shapes []shape, l *logic) (union []shape, ok bool) {
	isProduct := containers(shapes) > 1
	for _, branch := range l.any {
		if r.tracking {
			r.spend(len(union) / 4)
			matched := slices.DeleteFunc(slices.Clone(union), func(sh shape) bool { return !sh.isContainer() })
			if union = append(union, r.refine(matched, branch)...); containers(union) > maxShapes {
				return nil, false
			}
		}
		if union = r.unite(union, r.refine(shapes, branch)); isProduct && r.outgrows(shapes, union) {
			return nil, false
		}
	}
	return distinct(union), true
}

func (r refiner) oneOf(shapes []shape, l *logic) (union []shape, ok bool) {
	rivals, isProduct := r.rivals(l.one), containers(shapes) > 1
	for i, branch := range l.one {
		only := r.refine(shapes, branch)
		for other := range rivals(i) {
			if len(only) == 0 {
				break
			}
			only = r.subtract(only, other)
		}
		if union = r.unite(union, only); isProduct && r.outgrows(shapes, union) {
			return nil, false
		}
	}
	return distinct(union), true
}

func (r refiner) condition(shapes []shape, l *logic) (union []shape, ok bool) {
	c := l.conditions[0]
	if c.then == nil && c.otherwise == nil && !r.tracking {
		return shapes, true
	}
	for i := range shapes {
		// A shape that cannot meet the test needs no negation of it.
		one := shapes[i : i+1]
		if passed := r.refine(one, c.when); len(passed) > 0 {
			union = r.unite(union, r.refine(passed, c.then))
			one = r.subtract(one, c.when)
		}
		union = r.unite(union, r.refine(one, c.otherwise))
	}
	return distinct(union), true
}

// distinct drops the shapes that an unconstrained one of their kind covers. Only
// scalars are looked at, since containers also carry what they evaluate.
func distinct(shapes []shape) []shape {
	var covered, kept [jsonvalue.Object + 1][2]bool
	side := func(sh shape) int { return int(verdictOf(sh.truth) / yes) }
	isFree := func(sh shape) bool { return !sh.isContainer() && sh.numbers == nil && sh.strings == nil }
	for _, sh := range shapes {
		covered[sh.kind][side(sh)] = covered[sh.kind][side(sh)] || isFree(sh)
	}
	return slices.DeleteFunc(shapes, func(sh shape) bool {
		if !isFree(sh) {
			return covered[sh.kind][side(sh)]
		}
		again := kept[sh.kind][side(sh)]
		kept[sh.kind][side(sh)] = true
		return again
	})
}
