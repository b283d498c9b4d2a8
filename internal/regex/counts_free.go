package regex

import (
	"slices"

	"github.com/flangeway/flangeway/internal/machine"
)

// This file relaxes free text of a bounded length: the product of one counted class, such as
// .{1,200}, and of patterns that only bar what a text may hold. Any start of a text that those
// allow is allowed too. So the greatest count has no say in whether a match can still be
// reached, or how soon, and it can be left out as from a simple state.

// CanRelax reports whether [State.Relaxed] may return another state for a part of s.
func (s *State) CanRelax() bool { return s.IsCounted() || s.expr.boundOfFreeText() >= 0 }

// boundOfFreeText returns the index of the counted class in such a product, or -1 if e is none
// or its greatest count is not far.
func (e *expr) boundOfFreeText() int {
	if e.op != product {
		return -1
	}
	bound := slices.IndexFunc(e.args, func(arg *expr) bool {
		return arg.startsWithRun() && isFar(arg.max) && arg.rest.node == atEnd && arg.rest.rest == always
	})
	for i, arg := range e.args {
		if bound < 0 || i != bound && (arg.op != not || !arg.args[0].staysMatched()) {
			return -1
		}
	}
	return bound
}

// staysMatched reports whether e surely holds for whatever is added to a text for which it holds.
func (e *expr) staysMatched() bool {
	for e.op == then && !e.node.asserts {
		e = e.rest
	}
	return e == always || e.op == or && !slices.ContainsFunc(e.args, func(arg *expr) bool { return !arg.staysMatched() })
}

// withoutBound is [State.Relaxed] for free text whose counted class has an index.
func (s *State) withoutBound(m *machine.Meter, bound int) *State {
	a, relaxed := s.a, s
	ok := a.pool.build(m, func() {
		args := slices.Clone(s.expr.args)
		c := args[bound].chain
		c.max = Unbounded
		args[bound] = a.chain(c)
		if loose := a.state(a.product(args), s.before); a.isLive(loose) {
			relaxed = loose
		}
	})
	if !ok {
		return s
	}
	return relaxed
}
