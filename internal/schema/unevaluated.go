package schema

import (
	"slices"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// This file has the two steps that depend on everything else said of a value:
// what to do with the unevaluated, and closing.

// evaluate returns the disjuncts of a node with unevaluatedProperties or
// unevaluatedItems. It starts from nothing known, so that each disjunct's rules are
// exactly those that the node applies.
func (r refiner) evaluate(n *node) []disjunct {
	disjuncts := slices.Clone(refiner{r.Schema, true}.apply(everything, n, nil))
	r.spend(len(disjuncts))
	for i, d := range disjuncts {
		switch {
		case d.checks != nil || slices.ContainsFunc(d.arrays, evaluatesByContent):
			disjuncts[i] = d.withCheck(n)
		case d.kind == jsonvalue.Object && n.unevaluatedProperties != nil:
			if rule := r.otherKeys(d.objects, n.unevaluatedProperties, func(r *objectRule) bool { return !r.evaluatesNothing }); rule != nil {
				rule.testOnly = n.testOnly
				disjuncts[i].objects = append(slices.Clip(d.objects), rule.indexed())
			}
		case d.kind == jsonvalue.Array && n.unevaluatedItems != nil:
			if rule := r.otherItems(d.arrays, n.unevaluatedItems); rule != nil {
				disjuncts[i].arrays = append(slices.Clip(d.arrays), rule)
			}
		}
	}
	return disjuncts
}

func evaluatesByContent(r *arrayRule) bool { return r.contains != nil && r.contains.evaluates }

// otherItems returns a rule that applies rest to the items that no rule
// evaluates, or nil if there can be none.
func (s *Schema) otherItems(rules []*arrayRule, rest *node) *arrayRule {
	evaluated := 0
	for _, r := range rules {
		if r.evaluatesNothing {
			continue
		}
		if r.rest != nil {
			return nil
		}
		evaluated = max(evaluated, len(r.prefix))
	}
	s.spend(evaluated / 4)
	return &arrayRule{max: Unbounded, prefix: slices.Repeat([]*node{s.anything()}, evaluated), rest: rest}
}

// otherKeys returns a rule that applies additional to the keys that none of the
// chosen rules speaks of, or nil if one of them speaks of all.
func (s *Schema) otherKeys(rules []*objectRule, additional *node, chosen func(*objectRule) bool) *objectRule {
	other := &objectRule{max: Unbounded, additional: additional}
	for _, r := range rules {
		if !chosen(r) {
			continue
		}
		if r.additional != nil {
			return nil
		}
		s.spend(len(r.properties) + len(r.patterns))
		for _, p := range r.properties {
			other.properties = append(other.properties, property{p.name, s.anything()})
		}
		for _, p := range r.patterns {
			other.patterns = append(other.patterns, patternProperty{p.pattern, s.anything()})
		}
	}
	return other
}

// close forbids the keys that an object neither declares nor requires, unless it
// has no "properties" or says itself what other keys may be.
func (s *Schema) close(d disjunct) disjunct {
	describes := func(r *objectRule) bool { return !r.testOnly }
	if !slices.ContainsFunc(d.objects, func(r *objectRule) bool { return describes(r) && r.hasProperties }) {
		return d
	}
	rule := s.otherKeys(d.objects, s.nothing(), describes)
	if rule == nil {
		return d
	}
	// What is left as a check may declare keys too, and the object may need them.
	rules := slices.Clip(d.objects)
	seen := map[*node]bool{}
	for c := d.checks; c != nil; c = c.next {
		rules = s.appendRules(rules, c.node, seen)
	}
	for i, r := range rules {
		if !describes(r) {
			continue
		}
		s.spend(len(r.required) + len(r.properties))
		for _, name := range r.required {
			rule.properties = append(rule.properties, property{name, s.anything()})
		}
		for j := 0; i >= len(d.objects) && j < len(r.properties); j++ {
			rule.properties = append(rule.properties, property{r.properties[j].name, s.anything()})
		}
	}
	d.objects = append(slices.Clip(d.objects), rule.indexed())
	return d
}

// appendRules appends the object rules that n may apply to a value.
func (s *Schema) appendRules(rules []*objectRule, n *node, seen map[*node]bool) []*objectRule {
	if n == nil || seen[n] {
		return rules
	}
	s.descend()
	defer s.ascend()
	seen[n] = true
	for _, d := range n.own {
		rules = append(rules, d.objects...)
	}
	if n.logic != nil {
		for _, part := range slices.Concat(n.all, n.any, n.one) {
			rules = s.appendRules(rules, part, seen)
		}
		for _, c := range n.conditions {
			rules = s.appendRules(s.appendRules(rules, c.then, seen), c.otherwise, seen)
		}
	}
	return rules
}
