package schema

import (
	"cmp"
	"iter"
	"slices"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// mostSubtractWork is what one negation may take before the containers that are left get it
// as a check. It is an eighth of the default limit, so that a schema can afford several.
const mostSubtractWork = 500_000

// subtract returns the part of shapes that does not match n.
func (s *Schema) subtract(shapes []shape, n *node) []shape {
	excluded := s.rawShapes(s.term(n))
	deadline := s.work + mostSubtractWork
	var rest []shape
	for i, sh := range shapes {
		left, ok := s.without(sh, excluded, max(maxShapes-len(rest)-(len(shapes)-1-i), 1), deadline)
		if !ok {
			left = []shape{sh.withCheck(s.negate(n))}
		}
		rest = append(rest, left...)
	}
	return s.dropCovered(rest)
}

// dropCovered drops the shapes of strings that ask all that another asks, and more.
// Negating patterns in turn makes many of those.
func (s *Schema) dropCovered(shapes []shape) []shape {
	var kept []shape
	s.spend(len(shapes) / 2)
	for i, sh := range shapes {
		if sh.strings != nil && !sh.strings.finite {
			s.spend(len(shapes) * (1 + len(sh.strings.patterns)/8) / 4)
			covers := func(other shape) bool { return other.strings != nil && other.strings.covers(sh.strings) }
			if slices.ContainsFunc(kept, covers) || slices.ContainsFunc(shapes[i+1:], covers) {
				continue
			}
		}
		kept = append(kept, sh)
	}
	return kept
}

func (r *stringRule) covers(narrower *stringRule) bool {
	if r.finite || r.excluded != nil || r.min > narrower.min || r.max < narrower.max {
		return false
	}
	return !slices.ContainsFunc(r.patterns, func(p pattern) bool {
		return !slices.ContainsFunc(narrower.patterns, func(q pattern) bool { return p.negated == q.negated && p.inner.Equal(q.inner) })
	})
}

// without takes the excluded shapes out of sh. It gives up on a container if
// that would leave more than room shapes, or once the meter has passed deadline.
func (s *Schema) without(sh shape, excluded []shape, room int, deadline int64) ([]shape, bool) {
	left := []shape{sh}
	s.spend(len(excluded) / 16)
	for _, b := range excluded {
		if b.kind != sh.kind {
			continue
		}
		var next, ways []shape
		for _, a := range left {
			if sh.isContainer() && s.work > deadline {
				return nil, false
			}
			if _, overlaps := s.meet(a, b); !overlaps {
				next = append(next, a)
				continue
			}
			if b.checks != nil {
				return nil, false
			}
			if ways == nil {
				ways = s.violations(b)
				s.spend(2 * len(ways))
			}
			apart, undecided := s.splitByKeys(a, b)
			next = append(next, apart...)
			for _, broken := range s.meetAll(undecided, ways) {
				next = append(next, s.settle(broken)...)
			}
			if sh.isContainer() && len(next) > room {
				return nil, false
			}
		}
		left = s.dropCovered(next)
	}
	return left, !sh.isContainer() || len(left) <= room
}

// splitByKeys sets apart the objects of a that have a key on whose value a and b
// disagree. The ways to break b overlap, and without this a text that has given such
// a key would keep all the others alive for nothing.
func (s *Schema) splitByKeys(a, b shape) (apart, undecided []shape) {
	undecided = []shape{a}
	for _, r := range b.objects {
		for _, p := range r.properties {
			mine := appendValue(nil, a.objects, p.name)
			if s.spend(1 + lookUpCost(a.objects, p.name)); mine == nil || s.plainlyClash(mine) || !s.plainlyClash(append(mine, p.value)) {
				continue
			}
			apart = append(apart, s.meetAll(undecided, []shape{withMember(p.name, s.anything())})...)
			undecided = s.meetAll(undecided, []shape{withValue(p.name, s.nothing())})
		}
	}
	return apart, undecided
}

// violations lists the ways for a value of b's kind not to have shape b.
func (s *Schema) violations(b shape) (ways []shape) {
	if b.numbers != nil {
		for _, set := range b.numbers.Complement() {
			ways = append(ways, shape{kind: jsonvalue.Number, numbers: set})
		}
	}
	if b.strings != nil {
		ways = b.strings.violations()
	}
	for _, r := range b.arrays {
		ways = append(ways, s.arrayViolations(r)...)
	}
	for _, r := range b.objects {
		ways = append(ways, s.objectViolations(r)...)
	}
	return ways
}

// outside yields the ranges of sizes that are not from lo to hi.
func outside(lo, hi int) iter.Seq2[int, int] {
	return func(yield func(lo, hi int) bool) {
		if (lo == 0 || yield(0, lo-1)) && hi != Unbounded {
			yield(hi+1, Unbounded)
		}
	}
}

func (r *stringRule) violations() (ways []shape) {
	for lo, hi := range outside(r.min, r.max) {
		ways = append(ways, stringShape(stringRule{min: lo, max: hi}))
	}
	if r.finite {
		ways = append(ways, stringShape(stringRule{max: Unbounded, excluded: r.values}))
	}
	if len(r.excluded) > 0 {
		ways = append(ways, stringShape(stringRule{max: Unbounded, finite: true, values: r.excluded}))
	}
	for _, p := range r.patterns {
		p.negated = !p.negated
		ways = append(ways, stringShape(stringRule{max: Unbounded, patterns: []pattern{p}}))
	}
	return ways
}

// breakable returns the negation of n, or nil if everything matches n.
func (s *Schema) breakable(n *node) *node {
	if n == nil || n.target() == s.anything() {
		return nil
	}
	return s.negate(n)
}

func (s *Schema) arrayViolations(r *arrayRule) (ways []shape) {
	add := func(rule arrayRule) {
		rule.silent = true
		ways = append(ways, arrayShape(rule))
	}
	for lo, hi := range outside(r.min, r.max) {
		add(arrayRule{min: lo, max: hi})
	}
	for i, item := range r.prefix {
		if wrong := s.breakable(item); wrong != nil {
			s.spend(i)
			add(arrayRule{min: i + 1, max: Unbounded, prefix: append(make([]*node, i), wrong)})
		}
	}
	if wrong := s.breakable(r.rest); wrong != nil {
		from := len(r.prefix)
		add(arrayRule{min: from + 1, max: Unbounded, contains: &contains{node: wrong, from: from, min: 1, max: Unbounded}})
	}
	if c := r.contains; c != nil {
		for lo, hi := range outside(c.min, c.max) {
			if hi == 0 {
				add(arrayRule{max: Unbounded, prefix: make([]*node, c.from), rest: s.negate(c.node)})
			} else {
				add(arrayRule{max: Unbounded, contains: &contains{node: c.node, from: c.from, min: lo, max: hi}})
			}
		}
	}
	if r.unique {
		distinct := s.newNode(arrayShape(arrayRule{max: Unbounded, unique: true}))
		ways = append(ways, arrayShape(arrayRule{min: 2, max: Unbounded}).withCheck(s.negate(distinct)))
	}
	return ways
}

// aside makes a shape of a rule that only follows from others.
func aside(rule objectRule) shape {
	rule.silent, rule.quiet = true, true
	return objectShape(rule)
}

// withValue is the objects that have such a value under a key, if they have the key.
func withValue(key string, value *node) shape {
	return aside(objectRule{max: Unbounded, properties: []property{{key, value}}})
}

// withMember is the objects that have a key with such a value.
func withMember(key string, value *node) shape {
	return aside(objectRule{max: Unbounded, required: []string{key}, properties: []property{{key, value}}})
}

func (s *Schema) objectViolations(r *objectRule) (ways []shape) {
	someMember := func(key, value *node) {
		if key != nil && value != nil {
			ways = append(ways, aside(objectRule{min: 1, max: Unbounded, witness: &witness{key, value}}))
		}
	}
	for lo, hi := range outside(r.min, r.max) {
		ways = append(ways, aside(objectRule{min: lo, max: hi}))
	}
	// A required key is broken by being absent or wrong, which is one shape.
	required := slices.Sorted(slices.Values(r.required))
	for _, key := range r.required {
		ways = append(ways, withValue(key, s.negate(cmp.Or(r.property(key), s.anything()))))
	}
	additional := stringRule{max: Unbounded}
	for _, p := range r.properties {
		additional.excluded = append(additional.excluded, p.name)
		if wrong := s.breakable(p.value); wrong != nil && !has(required, p.name) {
			ways = append(ways, withMember(p.name, wrong))
		}
	}
	for _, p := range r.patterns {
		additional.patterns = append(additional.patterns, pattern{inner: p.pattern, outer: p.pattern, negated: true})
		matching := stringRule{max: Unbounded, patterns: []pattern{{inner: p.pattern, outer: p.pattern}}}
		someMember(s.newNode(stringShape(matching)), s.breakable(p.value))
	}
	if wrong := s.breakable(r.additional); wrong != nil {
		slices.Sort(additional.excluded)
		someMember(s.newNode(stringShape(additional)), wrong)
	}
	someMember(s.breakable(r.names), s.anything())
	if r.witness != nil {
		ways = append(ways, shape{kind: jsonvalue.Object}.withCheck(s.negate(s.newNode(aside(*r)))))
	}
	return ways
}

// settle replaces a witness in an object whose keys are all known, by one shape
// for each key that could be it.
func (s *Schema) settle(sh shape) []shape {
	at := slices.IndexFunc(sh.objects, func(r *objectRule) bool { return r.witness != nil })
	closed := slices.IndexFunc(sh.objects, func(r *objectRule) bool {
		return r.additional != nil && r.additional.target() == s.nothing() && r.patterns == nil
	})
	if at < 0 || closed < 0 {
		return []shape{sh}
	}
	s.descend()
	defer s.ascend()
	w, others := sh.objects[at].witness, sh
	others.objects = slices.Concat(sh.objects[:at], sh.objects[at+1:])
	var settled []shape
	for _, p := range sh.objects[closed].properties {
		switch s.judgeKey(w.key, p.name) {
		case maybe:
			return []shape{sh}
		case yes:
			if both, ok := s.meet(others, withMember(p.name, w.value)); ok {
				settled = append(settled, s.settle(both)...)
			}
		}
		if len(settled) > maxShapes {
			return []shape{sh}
		}
	}
	return settled
}

func (s *Schema) judgeKey(n *node, key string) verdict {
	s.spend(1)
	return validator{&s.meter}.key(n, key)
}
