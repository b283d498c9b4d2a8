package schema

import (
	"errors"
	"fmt"
	"slices"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/regex"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// This file serves notations other than JSON, which write strings and keys as they are. A
// form has them spelled for JSON, or as states of automata; here they are patterns.

// Only returns the values of a conjunction that are of one kind.
func (conj *Conjunction) Only(m *machine.Meter, kind jsonvalue.Kind) (only *Conjunction, err error) {
	s := conj.schema
	err = s.build(m, func() { only = s.conjunction(append(slices.Clip(conj.nodes), s.typeNode(typeOf(kind)))...) })
	return only, err
}

// Strings returns the strings of a conjunction: those that are listed one by one, and the
// patterns of the others. The pattern of all strings is [regex.Anything].
func (conj *Conjunction) Strings(m *machine.Meter) (listed []string, patterns []*regex.Pattern, err error) {
	s := conj.schema
	err = s.build(m, func() {
		for _, d := range s.disjuncts(conj) {
			switch {
			case d.kind != jsonvalue.String:
			case d.strings != nil && d.strings.finite:
				s.spend(len(d.strings.values))
				for _, text := range d.strings.values {
					if s.admits(d.strings, text) {
						listed = append(listed, text)
					}
				}
			default:
				patterns = append(patterns, s.patternOf(d.strings))
			}
		}
	})
	return listed, patterns, err
}

// patternOf returns the strings of a rule that is not finite, within further patterns.
func (s *Schema) patternOf(r *stringRule, further ...*regex.Pattern) *regex.Pattern {
	t, within := s.split(r)
	switch {
	case t.Place != nil:
		panic(abort{fmt.Errorf("%w: a quotation outside JSON", errors.ErrUnsupported)})
	case t.Min > t.Max:
		return regex.Choice()
	case t.Min > 0 || t.Max != Unbounded:
		within = append(within, regex.Repeat(regex.Class(nil, true), int(t.Min), int(t.Max)))
	}
	if within = append(within, further...); len(within) == 0 {
		return regex.Anything
	}
	return regex.And(within...)
}

// Key returns a known key as it is, without JSON's escapes.
func (o *Object) Key(i int32) string {
	return string(slices.Collect(jsonvalue.Chars([]byte(o.Bare(i)))))
}

// OtherKeys are some of an object's other keys, which all have the same value.
type OtherKeys struct {
	Keys  *regex.Pattern // may hold known keys too; [regex.Anything] if the schema says nothing of them
	Value *Conjunction
}

// OtherKeys is [Object.KeyKinds] with patterns. Where that would leave some out, it fails.
func (o *Object) OtherKeys(m *machine.Meter) (all []OtherKeys, err error) {
	if len(o.Others) == 0 {
		return nil, nil
	}
	s, rules := o.schema, o.disjunct.objects
	patterns := patternsOf(rules)
	err = s.build(m, func() {
		exact := splitRegions(len(patterns), o.disjoint, func(r region) (split bool) {
			if s.spend(len(r)); slices.Contains(r, maybe) {
				return true
			}
			var within []*regex.Pattern
			if len(patterns) > 0 {
				within = append(within, r.keys(patterns))
			}
			if value := s.usable(r.nodes(rules, yes)...); value != nil {
				for _, rule := range o.keyRules {
					all = append(all, OtherKeys{s.patternOf(rule, within...), value})
				}
			}
			return false
		})
		if !exact {
			panic(abort{machine.Fixed(maxRegions, "the patternProperties of an object overlap in too many ways")})
		}
	})
	return all, err
}

// Settled returns the least number of items from which an array goes on as it does from these.
func (a *Array) Settled(items int32) int32 {
	if a.max != Unbounded {
		return items
	}
	return min(items, int32(max(a.min, len(a.slots)-1)))
}
