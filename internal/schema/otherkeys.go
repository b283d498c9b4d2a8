package schema

import (
	"cmp"
	"slices"

	"github.com/flangeway/flangeway/internal/regex"
)

// This file finds which keys that a schema does not name can be used: those for
// which some value fits the patternProperties that they match.
//
// With {"^a": {"type": "string"}, "z$": {"type": "number"}}, the keys "ab" and "yz" can be
// used, but "az" would need a value of both types. So the keys that match both patterns
// are taken out of the object's other keys, and a text is never led into one.

// A region is the keys that match some of an object's patterns and fail others.
// It has a verdict for each pattern, of which maybe leaves the pattern open.
type region []verdict

// maxRegions bounds how many regions of one object are looked at.
const maxRegions = 1024

// nodes returns those that apply to the value of a key in the region: to every
// such key if sure is yes, and to some if it is maybe.
func (r region) nodes(rules []*objectRule, sure verdict) (nodes []*node) {
	for _, rule := range rules {
		matched := no
		for i, p := range rule.patterns {
			matched = max(matched, r[i])
			if r[i] >= sure {
				nodes = append(nodes, p.value)
			}
		}
		r = r[len(rule.patterns):]
		// additionalProperties applies where none of its own rule's patterns matches.
		if matched.not() >= sure && rule.additional != nil {
			nodes = append(nodes, rule.additional)
		}
	}
	return nodes
}

// keys returns the pattern of the keys in the region.
func (r region) keys(patterns []*regex.Pattern) *regex.Pattern {
	var parts []*regex.Pattern
	for i, p := range patterns {
		if r[i] == yes {
			parts = append(parts, p)
		} else if r[i] == no {
			parts = append(parts, regex.Not(p))
		}
	}
	return regex.And(parts...)
}

func patternsOf(rules []*objectRule) (patterns []*regex.Pattern) {
	for _, r := range rules {
		for _, p := range r.patterns {
			patterns = append(patterns, p.pattern)
		}
	}
	return patterns
}

// splitRegions visits the region of all keys, and the halves of each region for
// which visit returns true. It leaves out those in which two patterns match that
// are apart, and reports false if there are too many.
func splitRegions(patterns int, apart func(i, j int) bool, visit func(region) bool) bool {
	queue := []region{slices.Repeat(region{maybe}, patterns)}
	for n := 0; n < len(queue) && n <= maxRegions; n++ {
		r := queue[n]
		i := slices.Index(r, maybe)
		split := visit(r)
		if split && i >= 0 {
			matching, failing := slices.Clone(r), r
			matching[i], failing[i] = yes, no
			for j := i + 1; j < patterns; j++ {
				if matching[j] == maybe && apart(i, j) {
					matching[j] = no
				}
			}
			queue = append(queue, matching, failing)
		}
	}
	return len(queue) <= maxRegions
}

// disjoint reports whether no key matches two of the object's patterns.
func (o *Object) disjoint(i, j int) bool {
	if o.patterns[i] == nil || o.patterns[j] == nil {
		return true
	}
	disjoint, steps := regex.Disjoint(o.schema.Meter, o.patterns[i], o.patterns[j])
	o.schema.spend(4 + steps/4)
	o.schema.check()
	return disjoint
}

// findOthers sets what an object knows of its other keys.
func (s *Schema) findOthers(o *Object, keyRules []*stringRule) {
	rules := o.disjunct.objects
	patterns := patternsOf(rules)
	o.keyRules = keyRules
	var within []*regex.Pattern
	if patterns == nil {
		o.other = s.usable(region(nil).nodes(rules, yes)...)
		if o.other == nil {
			return
		}
	} else {
		for _, p := range patterns {
			o.patterns = append(o.patterns, s.start(p))
		}
		within, o.Inexact = s.usableKeys(o, patterns)
		if len(patterns) == 1 {
			matched := s.usable(region{yes}.nodes(rules, yes)...)
			failed := s.usable(region{no}.nodes(rules, yes)...)
			// Keys without a value are ruled out, so if one side is empty, all have the other's.
			if matched == failed || matched == nil || failed == nil {
				o.other = cmp.Or(matched, failed)
			}
		}
	}
	for _, rule := range keyRules {
		text, ok := s.text(rule, within...)
		if ok {
			o.Others = append(o.Others, text)
		}
	}
	var isSure bool
	o.NumOthers, isSure = s.countKeys(o, o.Others...)
	o.Inexact = o.Inexact || !isSure
}

// usableKeys returns patterns that together rule out the keys that no value fits.
func (s *Schema) usableKeys(o *Object, patterns []*regex.Pattern) (within []*regex.Pattern, inexact bool) {
	rules := o.disjunct.objects
	var values []*node
	// First what one keyword rules out by itself, which is nearly always all.
	isEmpty := func(n *node) bool { return s.usable(n) == nil }
	for _, r := range rules {
		if r.additional != nil && isEmpty(r.additional) {
			// No key is additional, so each must match one of the rule's patterns.
			within = append(within, regex.Or(patternsOf([]*objectRule{r})...))
		}
		for _, p := range r.patterns {
			values = append(values, p.value)
			if isEmpty(p.value) {
				within = append(within, regex.Not(p.pattern))
			}
		}
	}
	// Nodes that are empty alone have been dealt with above.
	conflict := func(nodes ...*node) bool { return s.usable(slices.DeleteFunc(nodes, isEmpty)...) == nil }

	// Then the pairs of patterns whose values conflict, and last whatever is left.
	var apart map[[2]int]bool
	for j := range patterns {
		for i := range j {
			s.spend(2)
			if conflict(values[i], values[j]) {
				put(&apart, [2]int{i, j}, true) // no usable key matches both
				if !o.disjoint(i, j) {
					within = append(within, regex.Not(regex.And(patterns[i], patterns[j])))
				}
			}
		}
	}
	areApart := func(i, j int) bool { return apart[[2]int{i, j}] || o.disjoint(i, j) }
	exact := splitRegions(len(patterns), areApart, func(r region) (split bool) {
		s.spend(len(r))
		if len(rules) == 1 && !slices.Contains(r, yes) {
			return true // a rule's patterns never apply together with its own additionalProperties
		}
		if conflict(r.nodes(rules, yes)...) {
			within = append(within, regex.Not(r.keys(patterns)))
			return false
		}
		// If one value fits all that may apply, every key of the region is usable.
		return conflict(r.nodes(rules, maybe)...)
	})
	return within, !exact
}

// countKeys counts the other keys among some texts, as far as minProperties needs them.
func (s *Schema) countKeys(o *Object, texts ...Text) (count int32, isSure bool) {
	if o.Min == 0 {
		return 0, true
	}
	keys := map[string]bool{}
	needsMore := func(key []byte) bool {
		s.spend(4 + len(key))
		if _, known := o.Find(key); !known {
			keys[string(key)] = true
		}
		return len(keys) < min(int(o.Min), maxCounted)
	}
	for _, text := range texts {
		if s.isEndless(text) {
			return o.Min, true
		}
		if ranOut := s.each(text, nil, needsMore); !ranOut {
			// Where counting has stopped at maxCounted, that there are more is only assumed.
			return o.Min, o.Min <= maxCounted
		}
	}
	return int32(len(keys)), true
}
