package schema

import (
	"cmp"
	"slices"

	"github.com/flangeway/flangeway/internal/regex"
)

// This file finds which keys that a schema does not name can be used: those for
// which some value fits the patternProperties that they match.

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
			if matched = max(matched, r[i]); r[i] >= sure {
				nodes = append(nodes, p.value)
			}
		}
		if r = r[len(rule.patterns):]; matched.not() >= sure && rule.additional != nil {
			nodes = append(nodes, rule.additional)
		}
	}
	return nodes
}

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
		failing := queue[n]
		if i := slices.Index(failing, maybe); visit(failing) && i >= 0 {
			matching := slices.Clone(failing)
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
	disjoint, steps := regex.Disjoint(o.patterns[i], o.patterns[j])
	o.schema.spend(4 + steps/4)
	return disjoint
}

// findOthers sets what an object knows of its other keys.
func (s *Schema) findOthers(o *Object, keyRules []*stringRule) {
	rules := o.disjunct.objects
	patterns := patternsOf(rules)
	var within []*regex.Pattern
	if patterns == nil {
		if o.other = s.usable(region(nil).nodes(rules, yes)...); o.other == nil {
			return
		}
	} else {
		for _, p := range patterns {
			o.patterns = append(o.patterns, must(s.automata.Start(p)))
		}
		within, o.Inexact = s.usableKeys(o, patterns)
		if len(patterns) == 1 {
			matched, failed := s.usable(region{yes}.nodes(rules, yes)...), s.usable(region{no}.nodes(rules, yes)...)
			if matched == failed || matched == nil || failed == nil {
				o.other = cmp.Or(matched, failed)
			}
		}
	}
	for _, rule := range keyRules {
		if text, ok := s.text(rule, within...); ok {
			o.Others = append(o.Others, text)
		}
	}
	s.countOthers(o)
}

// usableKeys returns patterns that together rule out the keys that no value fits.
func (s *Schema) usableKeys(o *Object, patterns []*regex.Pattern) (within []*regex.Pattern, inexact bool) {
	rules := o.disjunct.objects
	var values []*node
	// First what one keyword rules out by itself, which is nearly always all.
	isEmpty := func(n *node) bool { return s.usable(n) == nil }
	for _, r := range rules {
		if r.additional != nil && isEmpty(r.additional) {
			within = append(within, regex.Or(patternsOf([]*objectRule{r})...))
		}
		for _, p := range r.patterns {
			if values = append(values, p.value); isEmpty(p.value) {
				within = append(within, regex.Not(p.pattern))
			}
		}
	}
	conflict := func(nodes ...*node) bool { return s.usable(slices.DeleteFunc(nodes, isEmpty)...) == nil }

	// Then the pairs of patterns whose values conflict, and last whatever is left.
	var apart map[[2]int]bool
	for j := range patterns {
		for i := range j {
			if s.spend(2); conflict(values[i], values[j]) {
				if put(&apart, [2]int{i, j}, true); !o.disjoint(i, j) {
					within = append(within, regex.Not(regex.And(patterns[i], patterns[j])))
				}
			}
		}
	}
	exact := splitRegions(len(patterns), func(i, j int) bool { return apart[[2]int{i, j}] || o.disjoint(i, j) }, func(r region) bool {
		s.spend(len(r))
		if len(rules) == 1 && !slices.Contains(r, yes) {
			return true // a rule's patterns never meet its own additionalProperties
		}
		if conflict(r.nodes(rules, yes)...) {
			within = append(within, regex.Not(r.keys(patterns)))
			return false
		}
		return conflict(r.nodes(rules, maybe)...)
	})
	return within, !exact
}

func (s *Schema) countOthers(o *Object) {
	if o.Min == 0 || o.Others == nil {
		return
	}
	keys := map[string]bool{}
	needsMore := func(key []byte) bool {
		s.spend(4 + len(key))
		if _, known := o.Find(key); !known {
			keys[string(key)] = true
		}
		return len(keys) < min(int(o.Min), maxCounted)
	}
	for _, text := range o.Others {
		if endless := s.isEndless(text); endless || !text.each(nil, needsMore) {
			o.NumOthers = o.Min
			o.Inexact = o.Inexact || o.Min > maxCounted && !endless
			return
		}
	}
	o.NumOthers = int32(len(keys))
}
