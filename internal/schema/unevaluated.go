package schema

import (
	"slices"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// This file turns unevaluatedProperties and unevaluatedItems into ordinary rules. Once the
// logic is multiplied out, the rules of each disjunct say which members and items it
// evaluates, and one more rule can speak of the rest.

// evaluate returns the disjuncts of a node with unevaluatedProperties or
// unevaluatedItems. It starts from nothing known, so that each disjunct's rules are
// exactly those that the node applies.
func (r refiner) evaluate(n *node) []disjunct {
	tracker := refiner{Schema: r.Schema, tracking: true}
	disjuncts := slices.Clone(tracker.apply(everything, n, nil))
	r.spend(len(disjuncts))
	for i, d := range disjuncts {
		switch {
		case d.checks != nil || slices.ContainsFunc(d.arrays, evaluatesByContent):
			// What a check or "contains" evaluates depends on the value, so no rule can say it.
			disjuncts[i] = d.withCheck(n)
		case d.kind == jsonvalue.Object && n.unevaluatedProperties != nil:
			evaluates := func(r *objectRule) bool { return !r.evaluatesNothing }
			rule := r.otherKeys(d.objects, n.unevaluatedProperties, evaluates)
			if rule != nil {
				rule.testOnly = n.testOnly
				disjuncts[i].objects = append(slices.Clip(d.objects), rule.indexed())
			}
		case d.kind == jsonvalue.Array && n.unevaluatedItems != nil:
			rule := r.otherItems(d.arrays, n.unevaluatedItems)
			if rule != nil {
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
