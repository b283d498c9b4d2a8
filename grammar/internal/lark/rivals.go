package lark

import (
	"cmp"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/grammar/internal/notation"
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/rules"
	"github.com/flangeway/flangeway/internal/regex"
)

// This file lets a lazy rule win over the patterns that start where it does, as in llguidance. Under
//
//	start: call* TEXT
//	call: head %json {...}
//	head[lazy]: TEXT "<function"
//
// a text that comes to "<function" must go on as a call. Otherwise the last TEXT would take it all,
// and the grammar would ask for nothing. So that TEXT loses the strings that start with a head.
//
// The rivals of a pattern are the lazy rules that the operators around it offer in its place. A rule
// is copied for each set of rivals that it starts and ends among.

// rivals are the numbers of some lazy patterns, sorted, each as one rune.
type rivals string

func (a rivals) with(b rivals) rivals {
	if a == "" || b == "" || a == b {
		return max(a, b)
	}
	all := []rune(a + b)
	slices.Sort(all)
	return rivals(slices.Compact(all))
}

func (a rivals) onlyIf(holds bool) rivals {
	if holds {
		return a
	}
	return ""
}

// An outline is what the neighbours of an expression need to know of it.
type outline struct {
	nullable    bool
	first, last rivals // that it offers at its start, and where it may end
}

func (a outline) then(b outline) outline {
	return outline{a.nullable && b.nullable, a.first.with(b.first.onlyIf(a.nullable)), b.last.with(a.last.onlyIf(b.nullable))}
}

// A setting is the rivals that stand at the start and the end of an expression, outside it.
type setting struct{ before, after rivals }

type copyKey struct {
	rule *rules.Rule
	setting
}

type contestKey struct {
	pattern *regex.Pattern
	rivals  rivals
}

// An umpire settles the rivalries of one file.
type umpire struct {
	*file
	offset   int  // of the rule under way
	inLazy   bool // that rule is lazy itself
	order    []*rules.Rule
	outlines map[*rules.Rule]outline
	copies   map[copyKey]*rules.Rule
	unfilled []func()
	losers   map[contestKey]*regex.Pattern
	automata *regex.Pool
}

// lazyRules are those of a file. Equal patterns have one number.
type lazyRules struct {
	patterns []*regex.Pattern // trees
	numbers  map[string]rivals
	rules    map[*rules.Rule]rivals
}

// addLazy notes a rule that ends at the first match of a tree.
func (f *file) addLazy(rule *rules.Rule, tree *regex.Pattern) {
	if f.lazy.rules == nil {
		f.lazy.numbers, f.lazy.rules = map[string]rivals{}, map[*rules.Rule]rivals{}
	}
	if f.lazy.numbers[tree.Key()] == "" {
		const most = 1000
		if len(f.lazy.patterns) == most {
			f.check(rule.Offset, machine.Fixed(most, "too many different rules are lazy"))
		}
		f.lazy.numbers[tree.Key()] = rivals(rune(len(f.lazy.patterns)))
		f.lazy.patterns = append(f.lazy.patterns, tree)
	}
	f.lazy.rules[rule] = f.lazy.numbers[tree.Key()]
}

// favourLazy returns a grammar in which each pattern yields to its rivals.
func (f *file) favourLazy(root rules.Expr) rules.Expr {
	if f.lazy.rules == nil {
		return root
	}
	u := umpire{
		file: f, outlines: map[*rules.Rule]outline{}, copies: map[copyKey]*rules.Rule{},
		losers: map[contestKey]*regex.Pattern{}, automata: regex.NewPool(f.Budget),
	}
	u.findOutlines(root)
	root = u.settle(root, setting{})
	for len(u.unfilled) > 0 && f.Err() == nil {
		fill := u.unfilled[0]
		u.unfilled = u.unfilled[1:]
		fill()
	}
	return root
}

func (u *umpire) findOutlines(root rules.Expr) {
	u.outline(root)
	for i := 0; i < len(u.order); i++ { // which grows as rules are met
		u.outline(u.order[i].Body)
	}
	// Rules are mostly met before those that they use, so going backwards takes few rounds.
	for changed := true; changed && u.Err() == nil; {
		changed = false
		for _, rule := range slices.Backward(u.order) {
			u.offset = rule.Offset
			if o := u.outline(rule.Body); o != u.outlines[rule] {
				u.outlines[rule], changed = o, true
			}
		}
	}
}

func (u *umpire) outline(e rules.Expr) (o outline) {
	if u.Err() != nil {
		return o
	}
	switch e := e.(type) {
	case *rules.Rule:
		if lazy, ok := u.lazy.rules[e]; ok {
			return outline{first: lazy}
		}
		if _, met := u.outlines[e]; !met {
			u.outlines[e], u.order = o, append(u.order, e)
		}
		o = u.outlines[e]
	case rules.Sequence:
		o.nullable = true
		for _, part := range e {
			o = o.then(u.outline(part))
			u.Spend(u.offset, len(o.first+o.last))
		}
	case rules.Choice:
		for _, part := range e {
			p := u.outline(part)
			o = outline{o.nullable || p.nullable, o.first.with(p.first), o.last.with(p.last)}
			u.Spend(u.offset, len(o.first+o.last))
		}
		o.last = o.last.with(o.first.onlyIf(o.nullable))
	case rules.Repeat:
		o = u.outline(e.Part)
		o.nullable, o.last = o.nullable || e.Min == 0, o.last.with(o.first.onlyIf(e.Min < e.Max))
	}
	u.Spend(u.offset, 1)
	return o
}

// settle returns an expression as it is in a setting.
func (u *umpire) settle(e rules.Expr, s setting) rules.Expr {
	if u.Spend(u.offset, 1+len(s.before+s.after)); u.Err() != nil {
		return e
	}
	switch e := e.(type) {
	case *rules.Rule:
		return u.copyOf(e, s)
	case rules.Pattern:
		e.Pattern = u.yield(e.Pattern, s.before)
		return e
	case rules.Sequence:
		return u.settleSequence(e, s)
	case rules.Choice:
		o := u.outline(e)
		s.before = s.before.with(o.first).with(s.after.onlyIf(o.nullable))
		settled := make(rules.Choice, len(e))
		for i, part := range e {
			settled[i] = u.settle(part, s)
		}
		return settled
	case rules.Repeat:
		o, again := u.outline(e.Part), e.Max > 1
		before := s.before.with(s.after.onlyIf(e.Min < e.Max)).with(o.last.onlyIf(again))
		e.Part = u.settle(e.Part, setting{before, s.after.with(o.first.onlyIf(again))})
		return e
	}
	return e
}

// A row is a sequence that is being settled.
type row struct {
	parts    rules.Sequence
	outlines []outline
	afters   []rivals
	rests    map[restKey]*rules.Rule
}

type restKey struct {
	from   int
	before rivals
}

func (u *umpire) settleSequence(parts rules.Sequence, s setting) rules.Sequence {
	r := &row{parts, make([]outline, len(parts)), make([]rivals, len(parts)), map[restKey]*rules.Rule{}}
	for i, part := range slices.Backward(parts) {
		r.outlines[i], r.afters[i] = u.outline(part), s.after
		s.after = r.outlines[i].first.with(s.after.onlyIf(r.outlines[i].nullable))
	}
	return u.settleFrom(r, 0, s.before)
}

func (u *umpire) settleFrom(r *row, from int, before rivals) (settled rules.Sequence) {
	for i := from; i < len(r.parts); i++ {
		// What follows an option has other rivals if that is taken than if it is skipped.
		if option, ok := r.parts[i].(rules.Repeat); ok && option.Min == 0 && option.Max > 0 && i+1 < len(r.parts) {
			option.Min = 1
			o := u.outline(option)
			if skipped := before.with(o.first); !o.nullable && skipped != o.last {
				taken := rules.Sequence{u.settle(option, setting{skipped.with(r.afters[i]), r.afters[i]}), u.rest(r, restKey{i + 1, o.last})}
				return append(settled, rules.Choice{taken, u.rest(r, restKey{i + 1, skipped})})
			}
		}
		settled = append(settled, u.settle(r.parts[i], setting{before, r.afters[i]}))
		before = r.outlines[i].last.with(before.onlyIf(r.outlines[i].nullable))
	}
	return settled
}

// rest returns the end of a row as a rule, whose body is settled later.
func (u *umpire) rest(r *row, key restKey) *rules.Rule {
	if r.rests[key] == nil {
		rule := &rules.Rule{Offset: u.offset}
		r.rests[key] = rule
		u.later(rule, func() rules.Expr { return u.settleFrom(r, key.from, key.before) })
	}
	return r.rests[key]
}

// later has a rule get its body from the top of the stack, since rules may chain far.
func (u *umpire) later(rule *rules.Rule, body func() rules.Expr) {
	u.Spend(rule.Offset, 2*notation.PartCost)
	u.unfilled = append(u.unfilled, func() {
		u.offset, u.inLazy = rule.Offset, false
		rule.Body = body()
	})
}

func (u *umpire) copyOf(rule *rules.Rule, s setting) *rules.Rule {
	if _, isDemand := u.demanded[rule]; isDemand || rule.Ignored {
		return rule
	}
	own, isLazy := u.lazy.rules[rule]
	if isLazy {
		s = setting{before: rivals(strings.ReplaceAll(string(s.before), string(own), ""))}
	}
	key := copyKey{rule, s}
	if u.copies[key] == nil {
		u.copies[key] = new(*rule)
		u.later(u.copies[key], func() rules.Expr {
			u.inLazy = isLazy
			return u.settle(rule.Body, s)
		})
	}
	return u.copies[key]
}

// yield returns a pattern without the strings that start with a match of a rival. One that would
// lose all its strings cannot have been meant to, and keeps them.
func (u *umpire) yield(pattern *regex.Pattern, to rivals) *regex.Pattern {
	key := contestKey{pattern, to}
	if to == "" || u.losers[key] != nil {
		return cmp.Or(u.losers[key], pattern)
	}
	var winners []*regex.Pattern
	for _, number := range to {
		winner := u.lazy.patterns[number]
		u.Spend(u.offset, winner.Size())
		winners = append(winners, winner)
	}
	lost := regex.Sequence(regex.Choice(winners...), regex.Anything)
	if u.inLazy { // Lazy rules that end together all go on.
		lost = regex.Sequence(lost, regex.Class(nil, true))
	}
	left := regex.And(pattern, regex.Not(lost)).Named(pattern.String())
	m := &u.Budget.Compiling
	if u.automata.Start(m, regex.And(pattern, lost)) == nil || u.automata.Start(m, left) == nil {
		left = pattern
	}
	u.check(u.offset, m.Err())
	u.losers[key] = left
	return left
}
