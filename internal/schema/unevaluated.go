package schema

import (
	"slices"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// This file has the two steps that depend on everything else said of a value:
// what to do with the unevaluated, and closing.

// evaluate returns the shapes of a node with unevaluatedProperties or
// unevaluatedItems. It starts from nothing known, so that each shape's rules are
// exactly those that the node applies.
func (r refiner) evaluate(n *node) []shape {
	shapes := slices.Clone(refiner{r.Schema, true}.apply(everything, n, nil))
	r.spend(len(shapes))
	for i, sh := range shapes {
		switch {
		case sh.checks != nil || slices.ContainsFunc(sh.arrays, evaluatesByContent):
			shapes[i] = sh.withCheck(n)
		case sh.kind == jsonvalue.Object && n.unevaluatedProperties != nil:
			if rule := r.otherKeys(sh.objects, n.unevaluatedProperties, func(r *objectRule) bool { return !r.silent }); rule != nil {
				rule.quiet = n.quiet
				shapes[i].objects = append(slices.Clip(sh.objects), rule.indexed())
			}
		case sh.kind == jsonvalue.Array && n.unevaluatedItems != nil:
			if rule := r.otherItems(sh.arrays, n.unevaluatedItems); rule != nil {
				shapes[i].arrays = append(slices.Clip(sh.arrays), rule)
			}
		}
	}
	return shapes
}

func evaluatesByContent(r *arrayRule) bool { return r.contains != nil && r.contains.evaluates }

// otherItems returns a rule that applies rest to the items that no rule
// evaluates, or nil if there can be none.
func (s *Schema) otherItems(rules []*arrayRule, rest *node) *arrayRule {
	evaluated := 0
	for _, r := range rules {
		if r.silent {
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
func (s *Schema) close(sh shape) shape {
	speaks := func(r *objectRule) bool { return !r.quiet }
	if !slices.ContainsFunc(sh.objects, func(r *objectRule) bool { return speaks(r) && r.declares }) {
		return sh
	}
	rule := s.otherKeys(sh.objects, s.nothing(), speaks)
	if rule == nil {
		return sh
	}
	// What is left as a check may declare keys too, and the object may need them.
	rules := slices.Clip(sh.objects)
	seen := map[*node]bool{}
	for c := sh.checks; c != nil; c = c.next {
		rules = s.appendRules(rules, c.node, seen)
	}
	for i, r := range rules {
		if !speaks(r) {
			continue
		}
		s.spend(len(r.required) + len(r.properties))
		for _, name := range r.required {
			rule.properties = append(rule.properties, property{name, s.anything()})
		}
		for j := 0; i >= len(sh.objects) && j < len(r.properties); j++ {
			rule.properties = append(rule.properties, property{r.properties[j].name, s.anything()})
		}
	}
	sh.objects = append(slices.Clip(sh.objects), rule.indexed())
	return sh
}

// appendRules appends the object rules that n may apply to a value.
func (s *Schema) appendRules(rules []*objectRule, n *node, seen map[*node]bool) []*objectRule {
	if n == nil || seen[n] {
		return rules
	}
	s.descend()
	defer s.ascend()
	seen[n] = true
	for _, sh := range n.own {
		rules = append(rules, sh.objects...)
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
