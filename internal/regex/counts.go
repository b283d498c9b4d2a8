package regex

import (
	"iter"
	"slices"

	"github.com/flangeway/flangeway/internal/machine"
)

// This file keeps counted repeats cheap. A count is a number in a chain, so a state is quick
// to make. But where a repeat can start at many places, a state has an alternative for each,
// and a text seldom comes to the same state twice. Three things make up for that:
//
//   - Alternatives that differ only in counts are joined, and those that another covers are dropped.
//   - A state splits into its alternatives. Those are few, even where their combinations are many.
//   - A state relaxes to one that counts only up to the horizon, and that many states share.

// Horizon is how many characters a relaxed state judges as the exact one does.
const Horizon = 16

// isFar reports whether a greatest count is one that no text within the horizon uses up.
func isFar(count int32) bool { return Horizon < count && count < Unbounded }

// joinCounts makes one of two alternatives wherever it can. They must be sorted.
func (b *builder) joinCounts(choices []*expr) []*expr {
	const mostCompared = 64
	kept := choices[:0]
	for _, e := range choices {
		for i := len(kept) - 1; i >= max(len(kept)-mostCompared, 0) && kept[i].shape == e.shape; i-- {
			if joined := b.join(kept[i], e); joined != nil {
				// What is joined may now take in the ones that were passed over.
				kept = slices.Delete(kept, i, i+1)
				e, i = joined, len(kept)
			}
		}
		kept = append(kept, e)
	}
	return kept
}

// join returns one chain for "x or y", or nil. There is one if they differ only in counts, and
// either those of one include the other's, or they differ in one repeat, where they meet:
// a{0,3}b or a{2,5}b is a{0,5}b.
func (b *builder) join(x, y *expr) *expr {
	xCovers, yCovers := true, true
	differences, meet := 0, false
	for p, q := x, y; p.key != q.key; p, q = p.rest, q.rest {
		b.spend(1)
		if p.op != then || q.op != then || p.unit() != q.unit() {
			return nil
		}
		if p.min != q.min || p.max != q.max {
			xCovers = xCovers && p.min <= q.min && q.max <= p.max
			yCovers = yCovers && q.min <= p.min && p.max <= q.max
			// Adding 1 to Unbounded would overflow, so it is taken from the other side.
			meet = p.min-1 <= q.max && q.min-1 <= p.max
			differences++
		}
	}
	switch {
	case xCovers:
		return x
	case yCovers:
		return y
	case differences > 1 || !meet:
		return nil
	}
	var chains []chain
	for ; x.key != y.key; x, y = x.rest, y.rest {
		chains = append(chains, chain{x.node, min(x.min, y.min), max(x.max, y.max), nil})
	}
	return b.link(chains, x)
}

// link returns the nodes of some chains, one after another, and then rest.
func (b *builder) link(chains []chain, rest *expr) *expr {
	for _, c := range slices.Backward(chains) {
		c.rest = rest
		rest = b.chain(c)
	}
	return rest
}

// IsCounted reports whether s is simple and has counts.
func (s *State) IsCounted() bool { return s.expr.simple && s.expr.counted }

// Split yields states whose strings together are those of s: one for each alternative that
// has counts, and one for the rest. A state that is not counted yields itself.
func (s *State) Split(m *machine.Meter) iter.Seq[*State] {
	return func(yield func(*State) bool) {
		if !s.IsCounted() || s.expr.op != or {
			yield(s)
			return
		}
		for _, part := range s.split(m) {
			if !yield(part) {
				return
			}
		}
	}
}

func (s *State) split(m *machine.Meter) (parts []*State) {
	if known := s.parts.Load(); known != nil {
		return *known
	}
	a := s.a
	ok := a.pool.build(m, func() {
		var others []*expr
		for _, e := range s.expr.args {
			if e.counted {
				parts = append(parts, a.state(e, afterOther))
			} else {
				others = append(others, e)
			}
		}
		if others != nil {
			parts = append(parts, a.state(a.or(others...), afterOther))
		}
		if !a.overBudget() {
			a.pool.track(s)
			s.parts.Store(new(parts))
		}
	})
	if !ok {
		return nil
	}
	return parts
}

// Union returns the state that has the strings of two simple states of one pattern. It is nil
// if a limit is passed.
func Union(m *machine.Meter, s, t *State) (union *State) {
	a := s.a
	if !a.pool.build(m, func() { union = a.state(a.or(s.expr, t.expr), afterOther) }) {
		return nil
	}
	return union
}

// Relaxed returns a state that goes on with the same strings as s up to [Horizon] characters,
// and with no fewer beyond. After each of the former, s is further from a match than it by just
// as much as now, and matches if it does. It is s itself unless that is one alternative with
// counts beyond the horizon, or free text with such a bound.
func (s *State) Relaxed(m *machine.Meter) *State {
	if bound := s.expr.boundOfFreeText(); bound >= 0 {
		return s.withoutBound(m, bound)
	}
	if !s.IsCounted() || s.expr.op != then {
		return s
	}
	a, relaxed := s.a, s
	ok := a.pool.build(m, func() {
		var chains []chain
		e := s.expr
		for ; e.counted; e = e.rest {
			c := chain{node: a.relax(e.node), min: min(e.min, Horizon+1), max: e.max}
			if isFar(c.max) {
				c.max = Unbounded
			}
			chains = append(chains, c)
		}
		relaxed = a.state(a.link(chains, e), afterOther)
	})
	if !ok || relaxed.key == s.key {
		return s
	}
	return relaxed
}

// relax returns n without its far greatest counts. The least ones stay: whether a text comes to
// them depends on its way, and so would the difference that they make to its distance.
func (b *builder) relax(n *node) *node {
	if !n.hasFar {
		return n
	}
	relaxed := b.relaxed[n]
	if relaxed != nil {
		return relaxed
	}
	parts := make([]*node, len(n.parts))
	for i, part := range n.parts {
		parts[i] = b.relax(part)
	}
	switch {
	case n.kind == isSequence:
		relaxed = sequence(parts...)
	case n.kind == isChoice:
		relaxed = choice(parts...)
	case isFar(n.max):
		relaxed = repeat(parts[0], n.min, Unbounded)
	default:
		relaxed = repeat(parts[0], n.min, n.max)
	}
	b.grow(exprBytes + argBytes*len(parts))
	b.relaxed[n] = relaxed
	return relaxed
}
