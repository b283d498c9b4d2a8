package schema

import (
	"slices"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// This file decides whether any value matches a conjunction.
//
// Values are finite, so an object that requires a member like itself holds
// nothing. The search therefore takes a conjunction that it meets again for empty. A
// "yes" is final in any case. A "no" is final only if no conjunction that was taken for
// empty has turned out otherwise; if one has, the search runs again, knowing more.

type status struct {
	known, satisfiable bool
	round              int  // in which the conjunction was found empty, or is being searched
	assumedEmpty       bool // its emptiness was used in that round
}

type search struct {
	round          int
	nesting        int
	empty          []*Conjunction // found so in this round
	assumedWrongly bool

	counting []*disjunct // that hasValues is looking into
}

func (s *Schema) satisfiable(conj *Conjunction) bool {
	if conj.known || s.nesting > 0 {
		return s.probe(conj)
	}
	for {
		s.round++
		s.empty, s.assumedWrongly = s.empty[:0], false
		if ok := s.probe(conj); !s.assumedWrongly {
			for _, e := range s.empty {
				e.known = true
			}
			return ok
		} else if ok {
			return true
		}
	}
}

func (s *Schema) probe(conj *Conjunction) bool {
	if conj.known {
		return conj.satisfiable
	}
	if conj.round == s.round {
		conj.assumedEmpty = true
		return false
	}
	if s.nesting++; s.nesting > s.budget.TextDepth+1 {
		panic(abort{s.budget.Passed(machine.TextDepth, "the schema's values would nest too deeply")})
	}
	conj.round, conj.assumedEmpty = s.round, false
	disjuncts := s.disjuncts(conj)
	ok := slices.ContainsFunc(disjuncts, func(d disjunct) bool { return !d.isContainer() && s.disjunctSatisfiable(d) }) ||
		slices.ContainsFunc(disjuncts, func(d disjunct) bool { return d.isContainer() && s.disjunctSatisfiable(d) })
	s.nesting--
	if ok {
		conj.known, conj.satisfiable = true, true
		s.assumedWrongly = s.assumedWrongly || conj.assumedEmpty
	} else {
		s.empty = append(s.empty, conj)
	}
	return ok
}

// disjunctSatisfiable reports whether any value has the disjunct, leaving its checks aside.
func (s *Schema) disjunctSatisfiable(d disjunct) bool {
	s.spend(1)
	switch d.kind {
	case jsonvalue.Number:
		return d.numbers == nil || d.numbers == integers || s.spelling(d) != nil
	case jsonvalue.String:
		if r := d.strings; r != nil && r.finite {
			return slices.ContainsFunc(r.values, func(text string) bool { return s.judge(r, text) == yes })
		}
		_, ok := s.text(d.strings)
		return ok
	case jsonvalue.Array:
		lo, _, _ := arrayBounds(d.arrays)
		return lo == 0 && !slices.ContainsFunc(d.arrays, func(r *arrayRule) bool { return r.contains != nil }) || s.array(d) != nil
	case jsonvalue.Object:
		return s.objectSatisfiable(d)
	}
	return true
}

// objectSatisfiable looks no further than the required keys, if those are enough.
func (s *Schema) objectSatisfiable(d disjunct) bool {
	lo, hi := objectBounds(d.objects)
	required := 0
	for _, r := range d.objects {
		for _, key := range r.required {
			if s.valueOf(d.objects, key) == nil {
				return false
			}
			required++
		}
	}
	return lo <= min(required, 1) && required <= hi || s.object(d) != nil
}

// usable returns the conjunction of the nodes, or nil if it is empty.
func (s *Schema) usable(nodes ...*node) *Conjunction {
	if conj := s.conjunction(nodes...); s.satisfiable(conj) {
		return conj
	}
	return nil
}

// valueOf returns the conjunction of a key's value, or nil if the key cannot be used.
func (s *Schema) valueOf(rules []*objectRule, key string) *Conjunction {
	s.spend(lookUpCost(rules, key))
	for _, r := range rules {
		if r.names != nil && s.judgeKey(r.names, key) != yes {
			return nil
		}
	}
	var buf [8]*node
	return s.usable(appendValue(buf[:0], rules, key)...)
}
