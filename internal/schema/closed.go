package schema

import "slices"

// This file closes objects, for [Options.Closed]. That comes after the logic is multiplied
// out, so that the keys of all parts of an allOf are kept. It only adds a rule, and so can
// only narrow a schema.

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
		// otherKeys has already kept the properties of d's own rules.
		fromCheck := i >= len(d.objects)
		if fromCheck {
			for _, p := range r.properties {
				rule.properties = append(rule.properties, property{p.name, s.anything()})
			}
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
			rules = s.appendRules(rules, c.then, seen)
			rules = s.appendRules(rules, c.otherwise, seen)
		}
	}
	return rules
}
