package schema

import (
	"cmp"
	"iter"
	"slices"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// This file takes disjuncts away from others, for not, oneOf and if.
//
// A value is outside a disjunct of its kind if it violates any one of its constraints. So
// "a but not b" is the union of a's intersections with each violation of b. A violation
// that concerns a member or an item refers to the negation of that node, which is worked
// out only when that value's conjunction is: negation moves inward one level at a time.
//
// Scalars are always subtracted here. A container may get the negation as a check instead.

// maxSubtractWork is what one negation may take before the containers that are left get it
// as a check. It is an eighth of the default limit, so that a schema can afford several.
const maxSubtractWork = 500_000

// subtract returns the part of disjuncts that does not match n.
func (s *Schema) subtract(disjuncts []disjunct, n *node) []disjunct {
	excluded := s.rawDisjuncts(s.conjunction(n))
	deadline := s.work + maxSubtractWork
	var rest []disjunct
	for i, d := range disjuncts {
		// Each disjunct that is still to come keeps a place for one result.
		toCome := len(disjuncts) - 1 - i
		limit := max(maxDisjuncts-len(rest)-toCome, 1)
		left, ok := s.without(d, excluded, limit, deadline)
		if !ok {
			left = []disjunct{d.withCheck(s.negate(n))}
		}
		rest = append(rest, left...)
	}
	return s.dropSubsumedStrings(rest)
}

// dropSubsumedStrings drops the disjuncts of strings that ask all that another asks, and more.
// Negating patterns in turn makes many of those.
func (s *Schema) dropSubsumedStrings(disjuncts []disjunct) []disjunct {
	s.spend(len(disjuncts) / 2)
	if !slices.ContainsFunc(disjuncts, func(d disjunct) bool { return d.strings != nil }) {
		return disjuncts
	}
	var kept []disjunct
	for i, d := range disjuncts {
		if d.strings != nil && !d.strings.finite {
			s.spend(len(disjuncts) * (1 + len(d.strings.patterns)/8) / 4)
			subsumes := func(other disjunct) bool { return other.strings != nil && other.strings.subsumes(d.strings) }
			// Of the earlier ones only those that were kept count, so one of two equals stays.
			if slices.ContainsFunc(kept, subsumes) || slices.ContainsFunc(disjuncts[i+1:], subsumes) {
				continue
			}
		}
		kept = append(kept, d)
	}
	return kept
}

// subsumes reports whether r plainly allows every string that narrower does.
func (r *stringRule) subsumes(narrower *stringRule) bool {
	if r.finite || r.excluded != nil || r.min > narrower.min || r.max < narrower.max {
		return false
	}
	if r.quote != nil && (narrower.quote == nil || narrower.quote.negated != r.quote.negated) {
		return false
	}
	for _, p := range r.patterns {
		same := func(q pattern) bool { return p.negated == q.negated && p.inner.Equal(q.inner) }
		if !slices.ContainsFunc(narrower.patterns, same) {
			return false
		}
	}
	return true
}

// without takes the excluded disjuncts out of d. It gives up on a container if
// that would leave more than limit disjuncts, or once the meter has passed deadline.
func (s *Schema) without(d disjunct, excluded []disjunct, limit int, deadline int64) ([]disjunct, bool) {
	left := []disjunct{d}
	s.spend(len(excluded) / 16)
	for _, b := range excluded {
		if b.kind != d.kind {
			continue
		}
		var next, ways []disjunct
		for _, a := range left {
			if d.isContainer() && s.work > deadline {
				return nil, false
			}
			_, overlaps := s.intersect(a, b)
			if !overlaps {
				next = append(next, a)
				continue
			}
			// To fail a check is one more way to violate b, which violations does not list.
			if b.checks != nil {
				return nil, false
			}
			if ways == nil {
				ways = s.violations(b)
				s.spend(2 * len(ways))
			}
			apart, undecided := s.splitByKeys(a, b)
			next = append(next, apart...)
			for _, u := range undecided {
				for _, way := range ways {
					if broken, ok := s.intersect(u, way); ok {
						s.spend(2)
						next = append(next, s.expandWitnesses(broken)...)
					}
					if d.isContainer() && len(next) > limit {
						return nil, false
					}
				}
			}
		}
		left = s.dropSubsumedStrings(next)
	}
	return left, !d.isContainer() || len(left) <= limit
}

// splitByKeys sets apart the objects of a that have a key on whose value a and b
// disagree. The violations of b overlap, and without this a text that has given such
// a key would keep all the others alive for nothing.
func (s *Schema) splitByKeys(a, b disjunct) (apart, undecided []disjunct) {
	undecided = []disjunct{a}
	for _, r := range b.objects {
		for _, p := range r.properties {
			mine := s.appendValue(nil, a.objects, p.name)
			s.spend(1 + lookUpCost(a.objects, p.name))
			if mine == nil || s.plainlyContradict(mine) {
				// a says nothing of the key, or already forbids it.
				continue
			}
			if !s.plainlyContradict(append(mine, p.value)) {
				continue
			}
			// With the key, an object of a cannot be in b. Only those without it still can.
			apart = append(apart, s.intersectAll(undecided, []disjunct{withMember(p.name, s.anything())})...)
			undecided = s.intersectAll(undecided, []disjunct{withValue(p.name, s.nothing())})
		}
	}
	return apart, undecided
}

// violations lists the ways for a value of b's kind not to be in b.
func (s *Schema) violations(b disjunct) (ways []disjunct) {
	if b.numbers != nil {
		for _, set := range b.numbers.Complement() {
			ways = append(ways, disjunct{kind: jsonvalue.Number, numbers: set})
		}
	}
	if b.strings != nil {
		ways = b.strings.violations()
	}
	for _, r := range b.arrays {
		ways = append(ways, s.arrayViolations(r)...)
	}
	for _, r := range b.objects {
		if _, known := s.violationsOf[r]; !known {
			put(&s.violationsOf, r, s.objectViolations(r))
		}
		ways = append(ways, s.violationsOf[r]...)
	}
	return ways
}

// outside yields the ranges of sizes that are not from lo to hi.
func outside(lo, hi int) iter.Seq2[int, int] {
	return func(yield func(lo, hi int) bool) {
		if lo > 0 && !yield(0, lo-1) {
			return
		}
		if hi != Unbounded {
			yield(hi+1, Unbounded)
		}
	}
}

func (r *stringRule) violations() (ways []disjunct) {
	for lo, hi := range outside(r.min, r.max) {
		ways = append(ways, stringDisjunct(stringRule{min: lo, max: hi}))
	}
	if r.finite {
		ways = append(ways, stringDisjunct(stringRule{max: Unbounded, excluded: r.values}))
	}
	if len(r.excluded) > 0 {
		ways = append(ways, stringDisjunct(stringRule{max: Unbounded, finite: true, values: r.excluded}))
	}
	for _, p := range r.patterns {
		p.negated = !p.negated
		ways = append(ways, stringDisjunct(stringRule{max: Unbounded, patterns: []pattern{p}}))
	}
	// The values of a finite rule all meet its quote, so to fail that is to be none of them.
	if r.quote != nil && !r.finite {
		opposite := *r.quote
		opposite.negated = !opposite.negated
		ways = append(ways, stringDisjunct(stringRule{max: Unbounded, quote: &opposite}))
	}
	return ways
}

// negateOrNil returns the negation of n, or nil if everything matches n.
func (s *Schema) negateOrNil(n *node) *node {
	if n == nil || n.target() == s.anything() {
		return nil
	}
	return s.negate(n)
}

func (s *Schema) arrayViolations(r *arrayRule) (ways []disjunct) {
	add := func(rule arrayRule) {
		// A subschema that fails evaluates no items.
		rule.evaluatesNothing = true
		ways = append(ways, arrayDisjunct(rule))
	}
	for lo, hi := range outside(r.min, r.max) {
		add(arrayRule{min: lo, max: hi})
	}
	for i, item := range r.prefix {
		wrong := s.negateOrNil(item)
		if wrong != nil {
			s.spend(i)
			add(arrayRule{min: i + 1, max: Unbounded, prefix: append(make([]*node, i), wrong)})
		}
	}
	wrong := s.negateOrNil(r.rest)
	if wrong != nil {
		from := len(r.prefix)
		// Some item after the prefix is wrong.
		add(arrayRule{min: from + 1, max: Unbounded, contains: &contains{node: wrong, from: from, min: 1, max: Unbounded}})
	}
	if c := r.contains; c != nil {
		for lo, hi := range outside(c.min, c.max) {
			if hi == 0 {
				// No match at all needs no counting: every item fails the node.
				add(arrayRule{max: Unbounded, prefix: make([]*node, c.from), rest: s.negate(c.node)})
			} else {
				add(arrayRule{max: Unbounded, contains: &contains{node: c.node, from: c.from, min: lo, max: hi}})
			}
		}
	}
	if r.unique {
		// No rule can say that two items are equal.
		distinct := s.newNode(arrayDisjunct(arrayRule{max: Unbounded, unique: true}))
		ways = append(ways, arrayDisjunct(arrayRule{min: 2, max: Unbounded}).withCheck(s.negate(distinct)))
	}
	return ways
}

// derivedObject makes a disjunct of a rule that the schema does not state, but that follows
// from a negation. Neither unevaluatedProperties nor closing may take its keys as declared.
func derivedObject(rule objectRule) disjunct {
	rule.evaluatesNothing, rule.testOnly = true, true
	return objectDisjunct(rule)
}

// withValue is the objects that have such a value under a key, if they have the key.
func withValue(key string, value *node) disjunct {
	return derivedObject(objectRule{max: Unbounded, properties: []property{{key, value}}})
}

// withMember is the objects that have a key with such a value.
func withMember(key string, value *node) disjunct {
	return derivedObject(objectRule{max: Unbounded, required: []string{key}, properties: []property{{key, value}}})
}

func (s *Schema) objectViolations(r *objectRule) (ways []disjunct) {
	someMember := func(key, value *node) {
		if key != nil && value != nil {
			ways = append(ways, derivedObject(objectRule{min: 1, max: Unbounded, witness: &witness{key, value}}))
		}
	}
	for lo, hi := range outside(r.min, r.max) {
		ways = append(ways, derivedObject(objectRule{min: lo, max: hi}))
	}
	// A required key is broken by being absent or wrong, which is one disjunct.
	required := slices.Sorted(slices.Values(r.required))
	for _, key := range r.required {
		ways = append(ways, withValue(key, s.negate(cmp.Or(r.property(key), s.anything()))))
	}
	// The keys that additionalProperties applies to are neither declared nor match a pattern.
	additional := stringRule{max: Unbounded}
	for _, p := range r.properties {
		additional.excluded = append(additional.excluded, p.name)
		wrong := s.negateOrNil(p.value)
		if wrong != nil && !has(required, p.name) {
			ways = append(ways, withMember(p.name, wrong))
		}
	}
	for _, p := range r.patterns {
		additional.patterns = append(additional.patterns, pattern{inner: p.pattern, outer: p.pattern, negated: true})
		matching := stringRule{max: Unbounded, patterns: []pattern{{inner: p.pattern, outer: p.pattern}}}
		someMember(s.newNode(stringDisjunct(matching)), s.negateOrNil(p.value))
	}
	wrong := s.negateOrNil(r.additional)
	if wrong != nil {
		slices.Sort(additional.excluded)
		someMember(s.newNode(stringDisjunct(additional)), wrong)
	}
	someMember(s.negateOrNil(r.names), s.anything())
	if r.witness != nil {
		// The negation of a witness speaks of all keys that match a node, which no rule can.
		ways = append(ways, disjunct{kind: jsonvalue.Object}.withCheck(s.negate(s.newNode(derivedObject(*r)))))
	}
	return ways
}

// expandWitnesses replaces a witness in an object whose keys are all known, by one disjunct
// for each key that could be it.
func (s *Schema) expandWitnesses(d disjunct) []disjunct {
	at := slices.IndexFunc(d.objects, func(r *objectRule) bool { return r.witness != nil })
	closed := slices.IndexFunc(d.objects, func(r *objectRule) bool {
		return r.additional != nil && r.additional.target() == s.nothing() && r.patterns == nil
	})
	if at < 0 || closed < 0 {
		return []disjunct{d}
	}
	s.descend()
	defer s.ascend()
	ways, ok := s.waysToWitness(d.objects[at].witness, d.objects[closed])
	if !ok {
		return []disjunct{d}
	}
	others := d
	others.objects = slices.Concat(d.objects[:at], d.objects[at+1:])
	var expanded []disjunct
	for _, way := range ways {
		if both, ok := s.intersect(others, way); ok {
			expanded = append(expanded, s.expandWitnesses(both)...)
		}
		if len(expanded) > maxDisjuncts {
			return []disjunct{d}
		}
	}
	return expanded
}

type witnessKey struct {
	witness *witness
	closed  *objectRule
}

// waysToWitness returns a disjunct for each key of a closed rule that could be a witness. It
// reports false if a format leaves that open for some key.
func (s *Schema) waysToWitness(w *witness, closed *objectRule) (ways []disjunct, ok bool) {
	if known, ok := s.witnessWays[witnessKey{w, closed}]; ok {
		return known, true
	}
	for _, p := range closed.properties {
		switch s.judgeKey(w.key, p.name) {
		case maybe:
			return nil, false
		case yes:
			ways = append(ways, withMember(p.name, w.value))
		}
	}
	put(&s.witnessWays, witnessKey{w, closed}, ways)
	return ways, true
}

func (s *Schema) judgeKey(n *node, key string) verdict {
	s.spend(1)
	return validator{&s.meter}.key(n, key)
}
