package schema

import (
	"cmp"
	"slices"

	"github.com/flangeway/flangeway/internal/decimal"
	"github.com/flangeway/flangeway/internal/jsonvalue"
)

// This file intersects shapes. A result that plainly holds nothing is dropped at
// once, which keeps products small; whether the others hold anything is decided
// later, in inhabited.go.

func (s *Schema) meetAll(as, bs []shape) []shape {
	var both []shape
	for _, a := range as {
		for _, b := range bs {
			if sh, ok := s.meet(a, b); ok {
				both = append(both, sh)
			}
		}
	}
	return both
}

func (s *Schema) meet(a, b shape) (shape, bool) {
	if s.spend(1); a.kind != b.kind || a.truth != b.truth {
		return a, false
	}
	for c := b.checks; c != nil; c = c.next {
		a = a.withCheck(c.node)
	}
	ok := true
	switch a.kind {
	case jsonvalue.Number:
		a.numbers, a.plain = intersect(a.numbers, b.numbers), a.plain || b.plain
		ok = a.numbers == nil || !a.numbers.IsEmpty()
	case jsonvalue.String:
		a.strings, ok = s.meetStrings(a.strings, b.strings)
	case jsonvalue.Array:
		if ok = !s.arraysClash(a.arrays, b.arrays); ok {
			a.arrays = merge(a.arrays, b.arrays)
		}
	case jsonvalue.Object:
		if ok = !s.objectsClash(a.objects, b.objects); ok {
			a.objects = merge(a.objects, b.objects)
		}
	}
	return a, ok
}

func intersect(a, b *decimal.Set) *decimal.Set {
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
	a = slices.Clip(a)
	for _, x := range b {
		if !slices.Contains(a, x) {
			a = append(a, x)
		}
	}
	return a
}

func (s *Schema) meetStrings(a, b *stringRule) (*stringRule, bool) {
	if a == nil || b == nil {
		return cmp.Or(a, b), true
	}
	if !a.finite || b.finite && len(b.values) < len(a.values) {
		a, b = b, a
	}
	both := stringRule{min: max(a.min, b.min), max: min(a.max, b.max), finite: a.finite}
	if a.finite {
		s.spend(len(a.values) / 8)
		for _, text := range a.values {
			if a.judge(text) != no && b.judge(text) != no {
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
		s.spend(len(both.excluded) / 8)
	}
	both.patterns = slices.Clip(a.patterns)
	for _, p := range b.patterns {
		if i := slices.IndexFunc(a.patterns, func(q pattern) bool { return q.inner.Equal(p.inner) }); i < 0 {
			both.patterns = append(both.patterns, p)
		} else if a.patterns[i].negated != p.negated {
			return nil, false
		}
	}
	return new(both), both.min <= both.max
}

func arrayBounds(lists ...[]*arrayRule) (lo, hi, prefix int) {
	hi = Unbounded
	for _, rules := range lists {
		for _, r := range rules {
			lo, hi, prefix = max(lo, r.min), min(hi, r.max), max(prefix, len(r.prefix))
			if c := r.contains; c != nil {
				prefix = max(prefix, c.from)
			}
		}
	}
	return lo, hi, prefix
}

func appendItem(nodes []*node, rules []*arrayRule, i int) []*node {
	for _, r := range rules {
		if item := r.item(i); item != nil {
			nodes = append(nodes, item)
		}
	}
	return nodes
}

func (s *Schema) arraysClash(a, b []*arrayRule) bool {
	if a == nil || b == nil {
		return false
	}
	lo, hi, prefix := arrayBounds(a, b)
	for i := 0; lo <= hi && i < min(lo, prefix+1); i++ {
		if s.clash(appendItem(appendItem(nil, a, i), b, i)) {
			return true
		}
	}
	return lo > hi
}

func objectBounds(lists ...[]*objectRule) (lo, hi int) {
	hi = Unbounded
	for _, rules := range lists {
		for _, r := range rules {
			lo, hi = max(lo, r.min, min(len(r.required), 1)), min(hi, r.max)
		}
	}
	return lo, hi
}

func appendValue(nodes []*node, rules []*objectRule, key string) []*node {
	for _, r := range rules {
		nodes = r.appendValue(nodes, key)
	}
	return nodes
}

// objectsClash looks for a required key whose value the two sides disagree on.
// Most branches of a oneOf differ in a constant or a type, so it looks for that
// in all keys before it goes deeper into any.
func (s *Schema) objectsClash(a, b []*objectRule) bool {
	if a == nil || b == nil {
		return false
	}
	if lo, hi := objectBounds(a, b); lo > hi {
		return true
	}
	var room [8]*node
	for _, deep := range [2]bool{false, true} {
		for _, rules := range [2][]*objectRule{a, b} {
			for _, r := range rules {
				s.spend(len(r.required))
				for _, key := range r.required {
					nodes := appendValue(room[:0], a, key)
					fromA := len(nodes)
					nodes = appendValue(nodes, b, key)
					if deep && 0 < fromA && fromA < len(nodes) && s.clash(nodes) || !deep && plainlyClash(nodes) {
						return true
					}
				}
			}
		}
	}
	return false
}

// plainlyClash looks only at the nodes' own types and string constants.
func plainlyClash(nodes []*node) bool {
	types := allTypes
	var constant *stringRule
	for _, n := range nodes {
		own, has := n.target().own, typeSet(0)
		for i := range own {
			has |= typeOf(own[i].kind)
		}
		types &= has
		if len(own) != 1 || own[0].strings == nil || len(own[0].strings.values) != 1 {
			continue
		}
		if constant != nil && constant.values[0] != own[0].strings.values[0] {
			return true
		}
		constant = own[0].strings
	}
	return types == 0
}

// clash reports whether the nodes leave no shape. It may miss that they do.
func (s *Schema) clash(nodes []*node) bool {
	const deepest = 40
	t := s.term(nodes...)
	return t.building != s.pass && s.depth < deepest && len(s.rawShapes(t)) == 0
}
