package regex

import (
	"strconv"
)

// quantified reads the quantifier of a part.
func (p *parser) quantified(part *node, spaced bool) *node {
	start := p.at
	lo, hi, _ := p.quantifier(spaced)
	if lo > hi {
		p.invalid(start, "the counts are out of order")
		return part
	}
	p.spend(nodeCost)
	var n *node
	switch {
	case p.take("+"):
		if n = withoutBacktracking(repeat(part, lo, hi)); n == nil {
			p.refuse(start, "a possessive quantifier on a part that varies in length")
			return part
		}
	case p.take("?") != p.flags.ungreedy:
		n = lazyRepeat(part, lo, hi)
	default:
		n = repeat(part, lo, hi)
	}
	// A second quantifier is an error in most languages, and more likely a slip than meant.
	p.skipComments()
	if _, _, ok := p.quantifier(false); ok {
		p.invalid(start, "invalid nested repetition operator")
	}
	return n
}

func (p *parser) seesQuantifier(spaced bool) bool {
	if !p.seesAny("*+?{") {
		return false
	}
	ahead := *p
	_, _, ok := ahead.quantifier(spaced)
	return ok
}

// quantifier reads one if it comes next. spaced lets its counts hold spaces.
func (p *parser) quantifier(spaced bool) (lo, hi int32, ok bool) {
	switch {
	case p.take("*"):
		return 0, Unbounded, true
	case p.take("+"):
		return 1, Unbounded, true
	case p.take("?"):
		return 0, 1, true
	case p.sees("{"):
		return p.counts(spaced)
	}
	return 0, 0, false
}

// counts reads {n}, {n,}, {,m} or {n,m}. Anything else is left unread, since its brace stands
// for itself.
func (p *parser) counts(spaced bool) (lo, hi int32, ok bool) {
	start := p.at
	p.take("{")
	lo, hasLo := p.count(spaced)
	hi = lo
	hasComma := p.take(",")
	if hasComma {
		var hasHi bool
		if hi, hasHi = p.count(spaced); !hasHi {
			hi = Unbounded
		}
	}
	if !p.take("}") || !hasLo && !hasComma {
		p.at = start
		return 0, 0, false
	}
	return lo, hi, true
}

func (p *parser) count(spaced bool) (int32, bool) {
	if spaced {
		p.while(" ")
		defer p.while(" ")
	}
	number := p.while(decimalDigits)
	if number == "" {
		return 0, false
	}
	n, _ := strconv.ParseInt(number, 10, 32) // saturates at Unbounded
	return int32(n), true
}

// withoutBacktracking returns a node for the one match of n that a backtracking matcher finds
// first. It is nil if that depends on the order in which it tries.
func withoutBacktracking(n *node) *node {
	isFixed := func(n *node) bool { return n.minLength == n.maxLength }
	switch {
	case isFixed(n):
		return n
	case n.kind != isRepeat || !isFixed(n.parts[0]) || n.parts[0].asserts: // the part is used thrice, which must not nest
		return nil
	}
	part := n.parts[0]
	if n.lazy {
		return repeat(part, n.min, n.min)
	}
	// The repeat stops only where no further round fits, or at its greatest count.
	stuck := sequence(n, assertion(isNegativeLookahead, part))
	if n.max == Unbounded {
		return stuck
	}
	return choice(repeat(part, n.max, n.max), stuck)
}
