package schema

import (
	"cmp"
	"slices"

	"github.com/flangeway/flangeway/internal/regex"
)

// This file finds which keys that a schema does not name can be used: those for
// which some value fits the patternProperties that they match.

// A region is the keys that match some of an object's patterns and fail others.
// It may be shorter than the list of patterns, and leave the last ones open.
type region []byte

const (
	fails byte = iota
	matches
)

// maxRegions bounds how many regions of one object are looked at.
const maxRegions = 1024

// nodes returns all that may apply to the value of a key in the region.
func (r region) nodes(rules []*objectRule) (nodes []*node) {
	at := 0
	for _, rule := range rules {
		matched := false
		for _, p := range rule.patterns {
			if at >= len(r) || r[at] == matches {
				nodes = append(nodes, p.value)
			}
			matched = matched || at < len(r) && r[at] == matches
			at++
		}
		if !matched && rule.additional != nil {
			nodes = append(nodes, rule.additional)
		}
	}
	return nodes
}

func (r region) keys(patterns []*regex.Pattern) *regex.Pattern {
	parts := slices.Clone(patterns[:len(r)])
	for i := range r {
		if r[i] == fails {
			parts[i] = regex.Not(parts[i])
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

// eachRegion visits the whole regions that have keys within the given patterns,
// but not those inside a partial one that skip passes over. It reports false if
// there are too many.
func eachRegion(patterns, within []*regex.Pattern, skip func(region) bool, visit func(region)) bool {
	count := 0
	var split func(r region) bool
	split = func(r region) bool {
		if count++; count > maxRegions {
			return false
		}
		if skip(r) || must(regex.And(append(slices.Clip(within), r.keys(patterns))...).Start()) == nil {
			return true
		}
		if len(r) == len(patterns) {
			visit(r)
			return true
		}
		return split(append(r, matches)) && split(append(r, fails))
	}
	return split(nil)
}

// findOthers sets what an object knows of its other keys.
func (s *Schema) findOthers(o *Object, keyRules []*stringRule) {
	rules := o.shape.objects
	patterns := patternsOf(rules)
	var within []*regex.Pattern
	if patterns == nil {
		if o.other = s.usable(region(nil).nodes(rules)...); o.other == nil {
			return
		}
	} else {
		for _, p := range patterns {
			o.patterns = append(o.patterns, must(p.Start()))
		}
		within, o.Inexact = s.usableKeys(rules, patterns)
		if len(patterns) == 1 {
			matched, failed := s.usable(region{matches}.nodes(rules)...), s.usable(region{fails}.nodes(rules)...)
			if matched == failed || matched == nil || failed == nil {
				o.other = cmp.Or(matched, failed)
			}
		}
	}
	for _, rule := range keyRules {
		if text, ok := rule.text(within...); ok {
			o.Others = append(o.Others, text)
		}
	}
	s.countOthers(o)
}

// usableKeys returns patterns that together rule out the keys that no value fits.
func (s *Schema) usableKeys(rules []*objectRule, patterns []*regex.Pattern) (within []*regex.Pattern, inexact bool) {
	// First what one keyword rules out by itself, which is nearly always all.
	isEmpty := func(n *node) bool { return s.usable(n) == nil }
	for _, r := range rules {
		if r.additional != nil && isEmpty(r.additional) {
			within = append(within, regex.Or(patternsOf([]*objectRule{r})...))
		}
		for _, p := range r.patterns {
			if isEmpty(p.value) {
				within = append(within, regex.Not(p.pattern))
			}
		}
	}
	var conflicts []*regex.Pattern
	agree := func(r region) bool { return s.usable(slices.DeleteFunc(r.nodes(rules), isEmpty)...) != nil }
	exact := len(rules) == 1 && len(patterns) == 1 ||
		eachRegion(patterns, within, agree, func(r region) { conflicts = append(conflicts, regex.Not(r.keys(patterns))) })
	return append(within, conflicts...), !exact
}

func (s *Schema) countOthers(o *Object) {
	if o.Min == 0 || o.Others == nil {
		return
	}
	keys := map[string]bool{}
	needsMore := func(key []byte) bool {
		if _, known := o.Find(key); !known {
			keys[string(key)] = true
		}
		return len(keys) < min(int(o.Min), mostCounted)
	}
	for _, text := range o.Others {
		if text.isEndless() || !text.each(nil, needsMore) {
			o.NumOthers = o.Min
			o.Inexact = o.Inexact || o.Min > mostCounted && !text.isEndless()
			return
		}
	}
	o.NumOthers = int32(len(keys))
}
