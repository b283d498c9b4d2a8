package lark

import (
	"slices"

	"github.com/flangeway/flangeway/grammar/internal/notation"
	"github.com/flangeway/flangeway/internal/machine/rules"
	"github.com/flangeway/flangeway/internal/regex"
)

// This file works what terminals ask of their neighbours into the rules.
//
// All that matters of the text before a point is one of a few contexts; see context.go. So each rule
// is split into variants, one for each context that it starts in and each that it ends in. That is
// the intersection of a grammar with an automaton, and is an ordinary grammar again: what breaks
// a demand is no longer in it, and the machine finds no dead ends.

// A demand is one thing that is asked at a point of the text.
type demand struct {
	behind, ahead *regex.Pattern // all the text before the point, or after it, must be in this
	stop          string         // it has just been written, so a string that comes next need not start with it again
}

// demand returns an empty rule that stands for d until [file.meetDemands].
func (f *file) demand(offset int, d demand) *rules.Rule {
	rule := &rules.Rule{Offset: offset, Body: rules.Sequence{}}
	f.demands = append(f.demands, rule)
	f.demanded[rule] = d
	return rule
}

// An outcome is the texts of an expression that end in one context.
type outcome struct {
	end  *context
	expr rules.Expr
}

// outcomes has at most one for each context.
type outcomes []outcome

func (all *outcomes) add(end *context, e rules.Expr) {
	i := slices.IndexFunc(*all, func(o outcome) bool { return o.end == end })
	if i < 0 {
		*all = append(*all, outcome{end, e})
	} else if choice, ok := (*all)[i].expr.(rules.Choice); ok {
		(*all)[i].expr = append(choice, e)
	} else {
		(*all)[i].expr = rules.Choice{(*all)[i].expr, e}
	}
}

// A family is the variants of a rule that start in one context.
type family struct {
	familyKey
	variants outcomes // each is a rule
	users    map[*family]bool
	order    []*family // of the users
	stale    bool      // it is to be worked out again
}

type familyKey struct {
	rule  *rules.Rule
	start *context
}

type loopKey struct {
	part     *rules.Rule
	min, max int
}

// A splitter finds families until none gains a variant.
type splitter struct {
	*contexts
	families map[familyKey]*family
	stale    []*family
	current  *family
	bodies   map[*rules.Rule]rules.Expr // see bodyOf
	loops    map[loopKey]*rules.Rule
}

// meetDemands returns the texts of a grammar that meet all its demands.
func (f *file) meetDemands(root rules.Expr) rules.Expr {
	if f.demands == nil {
		return root
	}
	s := splitter{contexts: f.newContexts(), families: map[familyKey]*family{}, bodies: map[*rules.Rule]rules.Expr{}, loops: map[loopKey]*rules.Rule{}}
	whole := s.family(&rules.Rule{Body: root}, s.first)
	for len(s.stale) > 0 && f.Err() == nil {
		s.current, s.stale = s.stale[len(s.stale)-1], s.stale[:len(s.stale)-1]
		s.update(s.current)
	}
	var complete rules.Choice
	for _, o := range whole.variants {
		if s.mayEnd(o.end) {
			complete = append(complete, o.expr)
		}
	}
	return &rules.Rule{Name: "start", Body: complete}
}

func (s *splitter) family(rule *rules.Rule, start *context) *family {
	key := familyKey{rule, start}
	if s.families[key] == nil {
		s.Spend(rule.Offset, 4*notation.PartCost)
		s.families[key] = &family{familyKey: key, users: map[*family]bool{}}
		s.makeStale(s.families[key])
	}
	return s.families[key]
}

func (s *splitter) makeStale(f *family) {
	if !f.stale {
		f.stale, s.stale = true, append(s.stale, f)
	}
}

func (s *splitter) update(f *family) {
	f.stale = false
	for _, o := range s.split(s.bodyOf(f.rule), f.start) {
		i := slices.IndexFunc(f.variants, func(v outcome) bool { return v.end == o.end })
		if i < 0 {
			i = len(f.variants)
			f.variants = append(f.variants, outcome{o.end, &rules.Rule{Capture: f.rule.Capture, Ignored: f.rule.Ignored}})
			s.Spend(f.rule.Offset, len(f.order))
			for _, user := range f.order {
				s.makeStale(user)
			}
		}
		f.variants[i].expr.(*rules.Rule).Body = o.expr
	}
}

// bodyOf returns a rule's body with a rule for the part of each repeat, by which that is known again.
func (s *splitter) bodyOf(rule *rules.Rule) rules.Expr {
	var name func(e rules.Expr) rules.Expr
	nameAll := func(parts []rules.Expr) (named []rules.Expr) {
		for _, part := range parts {
			named = append(named, name(part))
		}
		return named
	}
	name = func(e rules.Expr) rules.Expr {
		switch e := e.(type) {
		case rules.Sequence:
			return rules.Sequence(nameAll(e))
		case rules.Choice:
			return rules.Choice(nameAll(e))
		case rules.Repeat:
			e.Part = &rules.Rule{Offset: rule.Offset, Body: e.Part}
			return e
		}
		return e
	}
	if s.bodies[rule] == nil {
		s.bodies[rule] = name(rule.Body)
	}
	return s.bodies[rule]
}

// split returns what is known so far of an expression that starts in a context.
func (s *splitter) split(e rules.Expr, start *context) (all outcomes) {
	offset := s.current.rule.Offset
	if s.Spend(offset, 1); s.Err() != nil {
		return nil
	}
	switch e := e.(type) {
	case *rules.Rule:
		if d, ok := s.demanded[e]; ok {
			return s.meet(d, start)
		}
		f := s.family(e, start)
		if !f.users[s.current] {
			f.users[s.current], f.order = true, append(f.order, s.current)
		}
		all = f.variants
	case rules.Choice:
		for _, part := range e {
			for _, o := range s.split(part, start) {
				s.Spend(offset, len(all))
				all.add(o.end, o.expr)
			}
		}
	case rules.Sequence:
		all = s.splitSequence(e, start)
	case rules.Repeat:
		// Most repeats stay in their context, and are left as they are.
		if rounds := s.split(e.Part, start); len(rounds) == 1 && rounds[0].end == start {
			e.Part = rounds[0].expr
			return outcomes{{start, e}}
		}
		all = s.split(s.loop(loopKey{e.Part.(*rules.Rule), e.Min, e.Max}), start)
	default:
		all = s.read(e, start, offset)
	}
	return all
}

func (s *splitter) splitSequence(parts rules.Sequence, start *context) outcomes {
	heads := outcomes{{start, rules.Sequence{}}}
	for _, part := range parts {
		var longer outcomes
		for _, head := range heads {
			tails := s.split(part, head.end)
			before, isFlat := head.expr.(rules.Sequence)
			// A head that goes on in several ways is written once, as a rule.
			if len(before) > 0 && len(tails) > 1 || !isFlat {
				before = rules.Sequence{&rules.Rule{Body: head.expr}}
			}
			for _, tail := range tails {
				s.Spend(s.current.rule.Offset, 1+len(longer))
				longer.add(tail.end, append(before, tail.expr))
				before = slices.Clip(before)
			}
		}
		heads = longer
	}
	return heads
}

// loop returns a repeat as a rule that makes the last round and leaves the others to another.
func (s *splitter) loop(key loopKey) *rules.Rule {
	if s.loops[key] != nil {
		return s.loops[key]
	}
	rule := &rules.Rule{Offset: key.part.Offset}
	s.loops[key] = rule
	others := rules.Repeat{Part: key.part, Min: max(key.min-1, 0), Max: key.max - 1}
	if key.max == rules.Unbounded {
		others.Max = rules.Unbounded
	}
	switch round := (rules.Sequence{others, key.part}); {
	case key.max == 0:
		s.bodies[rule] = rules.Sequence{}
	case key.min == 0:
		s.bodies[rule] = rules.Choice{round, rules.Sequence{}}
	default:
		s.bodies[rule] = round
	}
	return rule
}
