package schema

import (
	"cmp"
	"slices"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/schema/decimal"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// This file intersects disjuncts. Numbers and strings are merged into one set or rule,
// while the rules of containers are only listed together.
//
// A result that is plainly empty is dropped at once, which keeps products small. The tests
// for that may miss a contradiction, but never report a false one. Whether the other
// results have any value is decided later, in satisfiable.go.

// intersectAll multiplies two unions: it intersects each of as with each of bs.

func (s *Schema) intersectAll(as, bs []disjunct) []disjunct {
	var both []disjunct
	for _, a := range as {
		for _, b := range bs {
			d, ok := s.intersect(a, b)
			if ok {
				s.spend(2)
				both = append(both, d)
			}
		}
	}
	return both
}

// intersect returns the values that are in both a and b, or false if there are plainly none.
func (s *Schema) intersect(a, b disjunct) (disjunct, bool) {
	s.spend(1)
	if a.kind != b.kind || a.truth != b.truth {
		return a, false
	}
	for c := b.checks; c != nil; c = c.next {
		s.spend(1)
		a = a.withCheck(c.node)
	}
	const fewRules = 32 // more than these take long to copy
	ok := true
	switch a.kind {
	case jsonvalue.Number:
		a.numbers, ok = s.intersectNumbers(a.numbers, b.numbers)
		a.plain = a.plain || b.plain
	case jsonvalue.String:
		a.strings, ok = s.intersectStrings(a.strings, b.strings)
	case jsonvalue.Array:
		s.spend(max(len(a.arrays)+len(b.arrays)-fewRules, 0))
		ok = !s.arraysContradict(a.arrays, b.arrays)
		if ok {
			a.arrays = merge(a.arrays, b.arrays)
		}
	case jsonvalue.Object:
		s.spend(max(len(a.objects)+len(b.objects)-fewRules, 0))
		ok = !s.objectsContradict(a.objects, b.objects)
		if ok {
			a.objects = merge(a.objects, b.objects)
		}
	}
	return a, ok
}

func (s *Schema) intersectNumbers(a, b *decimal.Set) (*decimal.Set, bool) {
	if a == nil && b == nil {
		return nil, true
	}
	s.spend(4 + 7*max(cmp.Or(a, decimal.All).Cost(), cmp.Or(b, decimal.All).Cost()))
	both := intersectSets(a, b)
	// The step is a least common multiple, which can be far longer than any in the schema.
	if both.Step().Width() > s.budget.Digits {
		panic(abort{s.budget.Passed(machine.Digits, "the least number that all of multipleOf allow has too many digits")})
	}
	return both, !both.IsEmpty()
}

// intersectSets takes nil for all numbers.
func intersectSets(a, b *decimal.Set) *decimal.Set {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	return a.Intersect(b)
}

// merge returns a and then what b adds to it, without changing either.
func merge[T comparable](a, b []T) []T {
	if len(a) == 0 {
		return b
	}
	const few = 16
	has := func(x T) bool { return slices.Contains(a, x) }
	if min(len(a), len(b)) > few {
		set := make(map[T]bool, len(a))
		for _, x := range a {
			set[x] = true
		}
		has = func(x T) bool { return set[x] }
	}
	both := slices.Clip(a)
	for _, x := range b {
		if !has(x) {
			both = append(both, x)
		}
	}
	return both
}

func (s *Schema) intersectStrings(a, b *stringRule) (*stringRule, bool) {
	if a == nil || b == nil {
		return cmp.Or(a, b), true
	}
	// If either rule is finite, a becomes the shorter list, which is then filtered.
	if !a.finite || b.finite && len(b.values) < len(a.values) {
		a, b = b, a
	}
	both := stringRule{min: max(a.min, b.min), max: min(a.max, b.max), finite: a.finite, quote: cmp.Or(a.quote, b.quote)}
	if a.quote != nil && b.quote != nil && a.quote.negated != b.quote.negated {
		return nil, false
	}
	if a.finite {
		for _, text := range a.values {
			// A "maybe" stays, since the result may yet be negated. The patterns stay too,
			// and [Schema.admits] has the last word.
			if s.judge(a, text) != no && s.judge(b, text) != no {
				both.values = append(both.values, text)
			}
		}
		if both.values == nil {
			return nil, false
		}
	} else {
		both.excluded = slices.Concat(a.excluded, b.excluded)
		slices.Sort(both.excluded)
		both.excluded = slices.Compact(both.excluded)
		s.spend(len(both.excluded))
	}
	s.spend(1 + len(a.patterns)*(1+len(b.patterns))/2)
	both.patterns = slices.Clip(a.patterns)
	for _, p := range b.patterns {
		if i := slices.IndexFunc(a.patterns, func(q pattern) bool { return q.inner.Equal(p.inner) }); i < 0 {
			both.patterns = append(both.patterns, p)
		} else if a.patterns[i].negated != p.negated {
			// No string both matches a pattern and fails it.
			return nil, false
		}
	}

	return new(both), both.min <= both.max
}

// arrayBounds returns the least and the greatest length that all the rules allow, and the
// index from which they treat all items alike.
func arrayBounds(lists ...[]*arrayRule) (lo, hi, prefix int) {
	hi = Unbounded
	for _, rules := range lists {
		for _, r := range rules {
			lo, hi = max(lo, r.min), min(hi, r.max)
			prefix = max(prefix, len(r.prefix))
			if c := r.contains; c != nil {
				prefix = max(prefix, c.from)
			}
		}
	}
	return lo, hi, prefix
}

// appendItem appends the nodes that the rules apply to the item at an index.
func appendItem(nodes []*node, rules []*arrayRule, i int) []*node {
	for _, r := range rules {
		if item := r.item(i); item != nil {
			nodes = append(nodes, item)
		}
	}
	return nodes
}

// arraysContradict looks for lengths that the two sides disagree on, or an item that
// must be there and that they disagree on.
func (s *Schema) arraysContradict(a, b []*arrayRule) bool {
	if a == nil || b == nil {
		return false
	}
	lo, hi, prefix := arrayBounds(a, b)
	if lo > hi {
		return true
	}
	// The first item after the prefix stands for all the later ones.
	for i := range min(lo, prefix+1) {
		s.spend(len(a) + len(b))
		nodes := appendItem(nil, a, i)
		nodes = appendItem(nodes, b, i)
		if s.contradict(nodes) {
			return true
		}
	}
	return false
}

// objectBounds returns bounds on the number of members that all the rules allow.
func objectBounds(lists ...[]*objectRule) (lo, hi int) {
	hi = Unbounded
	for _, rules := range lists {
		for _, r := range rules {
			// Required keys may repeat, so they vouch for only one member.
			lo = max(lo, r.min, min(len(r.required), 1))
			hi = min(hi, r.max)
		}
	}
	return lo, hi
}

// appendValue appends the nodes that the rules apply to the value of a key.
func (s *Schema) appendValue(nodes []*node, rules []*objectRule, key string) []*node {
	for _, r := range rules {
		nodes = r.appendValue(s.Meter, nodes, key)
	}
	return nodes
}

// lookUpCost is the work of [appendValue], beyond a step.
func lookUpCost(rules []*objectRule, key string) int {
	cost := len(rules) * (1 + len(key)/256) / 8
	for _, r := range rules {
		cost += len(r.patterns) * (1 + len(key)/16)
	}
	return cost
}

// objectsContradict looks for a required key whose value the two sides disagree on.
// Most branches of a oneOf differ in a constant or a type, so it looks for that
// in all keys before it goes deeper into any.
func (s *Schema) objectsContradict(a, b []*objectRule) bool {
	if a == nil || b == nil {
		return false
	}
	if lo, hi := objectBounds(a, b); lo > hi {
		return true
	}
	var buf [8]*node
	for _, deep := range [2]bool{false, true} {
		for side, rules := range [2][]*objectRule{a, b} {
			// Several rules of a have been compared with each other, and most of their keys mean nothing to b.
			compared := side == 0 && len(a) > 1
			for _, r := range rules {
				for _, key := range r.required {
					s.spend(1 + lookUpCost(b, key))
					if compared && len(s.appendValue(buf[:0], b, key)) == 0 {
						continue
					}
					s.spend(lookUpCost(a, key))
					nodes := s.appendValue(buf[:0], a, key)
					fromA := len(nodes)
					nodes = s.appendValue(nodes, b, key)
					if !deep && s.plainlyContradict(nodes) {
						return true
					}
					// Going deeper is slow, and only pays where both sides speak of the key.
					bothApply := 0 < fromA && fromA < len(nodes)
					if deep && bothApply && s.contradict(nodes) {
						return true
					}
				}
			}
		}
	}
	return false
}

// plainlyContradict looks only at the nodes' own types and string constants.
func (s *Schema) plainlyContradict(nodes []*node) bool {
	types := allTypes
	var constant *stringRule
	for _, n := range nodes {
		own := n.target().own
		var has typeSet
		s.spend(len(own) / 16)
		for i := range own {
			has |= typeOf(own[i].kind)
		}
		types &= has
		isConstant := len(own) == 1 && own[0].strings != nil && len(own[0].strings.values) == 1
		if !isConstant {
			continue
		}
		if constant != nil && constant.values[0] != own[0].strings.values[0] {
			return true
		}
		constant = own[0].strings
	}
	return types == 0
}

// contradict reports whether the nodes leave no disjunct. It may miss that they do.
func (s *Schema) contradict(nodes []*node) bool {
	const maxDepth = 40
	conj := s.conjunction(nodes...)
	// A recursive schema leads back to a conjunction that is being multiplied out. To give
	// up is safe, since satisfiable.go still has the last word on the disjunct.
	if conj.building == s.pass || s.depth >= maxDepth {
		return false
	}
	return len(s.rawDisjuncts(conj)) == 0
}
