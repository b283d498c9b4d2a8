package ebnf

import (
	"errors"
	"slices"
)

// This file serves llama.cpp, which follows the start of each rule until it comes to a character.
// That never ends for a rule that starts with itself, or for a repeat of what may be empty.
//
// The rules that start with each other are linear equations, such as a = a x | b y | z. Arden's
// rule solves one as a = (b y | z) x*, which is then put into the others. The unknowns are the
// rules without their empty texts, so that a hidden start, as in a = b? a x, shows too.

// A sum is some texts that are not empty, by how they start.
type sum struct {
	after map[*Rule]Expr // what follows each unknown
	rest  Expr           // the texts that start with none
}

func (s *sum) add(t sum, tail Expr) {
	for unknown, after := range t.after {
		if s.after[unknown] == nil {
			s.after[unknown] = Nothing
		}
		s.after[unknown] = Choice(s.after[unknown], Sequence(after, tail))
	}
	s.rest = Choice(s.rest, Sequence(t.rest, tail))
}

func newSum() sum { return sum{map[*Rule]Expr{}, Nothing} }

type solver struct {
	nullable property
	nonEmpty map[*Rule]*Rule // a rule without its empty text
	pending  []*Rule         // for which that has no body yet
	work     int             // that is left
}

var errTangled = errors.New("its left recursion is too tangled to remove")

func removeLeftRecursion(root *Rule) error {
	const mostWork = 1_000_000
	rules := reachable(root)
	s := &solver{nullable: nullable(rules), nonEmpty: map[*Rule]*Rule{}, work: mostWork}
	for _, group := range components(rules, s.starts) {
		if isCycle(group, s.starts) {
			s.solve(group)
		}
	}
	// Each step may make rules that need the same.
	queue, seen := []*Rule{root}, map[*Rule]bool{root: true}
	for ; len(queue) > 0 && s.work > 0; queue = queue[1:] {
		r := queue[0]
		r.Body = rewrite(r.Body, s.withoutEmptyRounds)
		for ; len(s.pending) > 0; s.pending = s.pending[1:] {
			s.nonEmpty[s.pending[0]].Body = s.split(s.pending[0].Body, nil).rest
		}
		for _, used := range uses(r) {
			if !seen[used] {
				seen[used], queue = true, append(queue, used)
			}
		}
	}
	if s.work <= 0 {
		return errTangled
	}
	prune(root)
	return nil
}

// starts returns the rules that r may start with.
func (s *solver) starts(r *Rule) []*Rule { return appendStarts(nil, r.Body, s.nullable) }

func appendStarts(rules []*Rule, e Expr, nullable property) []*Rule {
	if r, ok := e.(*Rule); ok {
		return append(rules, r)
	}
	_, inRow := e.(sequence)
	for _, part := range partsOf(e) {
		if rules = appendStarts(rules, part, nullable); inRow && !nullable.holds(part) {
			break
		}
	}
	return rules
}

// solve rewrites rules that start with each other.
func (s *solver) solve(group []*Rule) {
	isUnknown := map[*Rule]bool{}
	for _, r := range group {
		isUnknown[r], s.nonEmpty[r] = true, &Rule{Nothing}
	}
	sums := make([]sum, len(group))
	for i, r := range group {
		sums[i] = s.split(r.Body, isUnknown)
	}
	for i, r := range group {
		if s.work -= len(group); s.work <= 0 {
			return
		}
		loop := Empty
		if again := sums[i].after[r]; again != nil {
			loop = s.share(Repeat(again, 0, Unbounded))
		}
		solved := sum{map[*Rule]Expr{}, s.share(Sequence(sums[i].rest, loop))}
		ways := []Expr{solved.rest}
		for _, later := range group[i+1:] {
			if after := sums[i].after[later]; after != nil {
				solved.after[later] = s.share(Sequence(after, loop))
				ways = append(ways, Sequence(s.nonEmpty[later], solved.after[later]))
			}
		}
		s.nonEmpty[r].Body, r.Body = Choice(ways...), s.nonEmpty[r]
		if s.nullable.rules[r] {
			r.Body = Optional(r.Body)
		}
		for j := i + 1; j < len(group); j++ {
			if after := sums[j].after[r]; after != nil {
				s.work -= 8 * len(solved.after)
				sums[j].add(solved, s.share(after))
			}
		}
	}
}

func (s *solver) share(e Expr) Expr {
	shared := Shared(e)
	if r, ok := shared.(*Rule); ok {
		s.nullable.rules[r] = s.nullable.holds(e)
	}
	return shared
}

// split returns the texts of e that are not empty.
func (s *solver) split(e Expr, isUnknown map[*Rule]bool) sum {
	total := newSum()
	if s.work--; s.work <= 0 {
		return total
	}
	switch e := e.(type) {
	case *Rule:
		if isUnknown[e] {
			total.after[e] = Empty
		} else {
			total.rest = s.withoutEmpty(e)
		}
	case choice:
		// By halves, since adding copies all that there is so far.
		if len(e) > 0 {
			total.add(s.split(Choice(e[:len(e)/2]...), isUnknown), Empty)
			total.add(s.split(Choice(e[len(e)/2:]...), isUnknown), Empty)
		}
	case sequence:
		for i, part := range e {
			s.work -= len(e) - i
			if total.add(s.split(part, isUnknown), s.share(Sequence(e[i+1:]...))); !s.nullable.holds(part) || s.work <= 0 {
				break
			}
		}
	case repeat:
		lo, hi := max(e.min-1, 0), e.max
		if s.nullable.holds(e.part) {
			lo = 0
		}
		if hi != Unbounded {
			hi--
		}
		total.add(s.split(e.part, isUnknown), s.share(Repeat(e.part, lo, hi)))
	default:
		total.rest = e
	}
	return total
}

func (s *solver) withoutEmpty(r *Rule) *Rule {
	if !s.nullable.rules[r] {
		return r
	}
	if s.nonEmpty[r] == nil {
		s.nonEmpty[r], s.pending = &Rule{Nothing}, append(s.pending, r)
	}
	return s.nonEmpty[r]
}

func (s *solver) withoutEmptyRounds(e Expr) Expr {
	if r, ok := e.(repeat); ok && r.max > 1 && s.nullable.holds(r.part) {
		return Repeat(s.split(r.part, nil).rest, 0, r.max)
	}
	return e
}

// measureStarts returns how deep llama.cpp goes to follow the start of a rule, and the most rules
// that it visits for one. It visits a rule once for each way to it.
func measureStarts(rules []*Rule) (deepest, mostVisits int) {
	mayBeEmpty, depths, visits := nullable(rules), map[*Rule]int{}, map[*Rule]int{}
	starts := func(r *Rule) []*Rule { return appendStarts(nil, r.Body, mayBeEmpty) }
	for _, r := range slices.Concat(components(rules, starts)...) {
		depths[r], visits[r] = 1, 1
		for _, start := range starts(r) {
			depths[r], visits[r] = max(depths[r], depths[start]+1), min(visits[r]+visits[start], Unbounded)
		}
		deepest, mostVisits = max(deepest, depths[r]), max(mostVisits, visits[r])
	}
	return deepest, mostVisits
}
