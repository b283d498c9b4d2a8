package schema

import (
	"slices"

	"github.com/flangeway/flangeway/internal/machine"
)

// This file sorts an object's other keys by their values. A mask needs no such list, but a
// completion does: the shortest key may be one whose value is long, or never ends.

// A KeyKind is some of an object's other keys, which all have the same value.
type KeyKind struct {
	Keys  Text
	Value *Conjunction
	Count int32 // counted no further than the object's Min
}

// KeyKinds returns the kinds of other keys. It leaves some out if they are very many, and all
// if a limit is passed.
func (o *Object) KeyKinds(m *machine.Meter) []KeyKind {
	if known := o.kinds.Load(); known != nil {
		return *known
	}
	var kinds []KeyKind
	if o.schema.build(m, func() { kinds = o.schema.keyKinds(o) }) != nil {
		return nil
	}
	o.kinds.Store(&kinds)
	return kinds
}

func (s *Schema) keyKinds(o *Object) (kinds []KeyKind) {
	add := func(keys Text, value *Conjunction) {
		count, _ := s.countKeys(o, keys)
		kinds = append(kinds, KeyKind{keys, value, count})
	}
	if o.other != nil {
		for _, keys := range o.Others {
			add(keys, o.other)
		}
		return kinds
	}
	rules := o.disjunct.objects
	patterns := patternsOf(rules)
	// Each region stands for its keys that match no further pattern. So the kinds with few
	// matches come first, before there are too many regions to look at.
	seen := map[string]bool{}
	splitRegions(len(patterns), o.disjoint, func(r region) bool {
		s.spend(len(r))
		closed, name := slices.Repeat(region{no}, len(r)), make([]byte, len(r))
		for i := range r {
			if r[i] == yes {
				closed[i], name[i] = yes, 1
			}
		}
		if seen[string(name)] {
			return true
		}
		seen[string(name)] = true
		if value := s.usable(closed.nodes(rules, yes)...); value != nil {
			for _, rule := range o.keyRules {
				if keys, ok := s.text(rule, closed.keys(patterns)); ok {
					add(keys, value)
				}
			}
		}
		return true
	})
	return kinds
}
