package schema

import (
	"slices"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// This file decides whether any value matches a conjunction.
//
// Values are finite, so an object that requires a member like itself is empty. The
// depth-first search therefore assumes that a conjunction which it comes to again is empty.
// A "yes" is final in any case, since it rests on a finite value. A "no" is final only if
// nothing that was assumed empty has turned out otherwise. If something has, the search
// runs another round, knowing more. Each such round adds a final "yes", so the rounds end.

// A status is what the search knows of one conjunction.
type status struct {
	known, satisfiable bool // the answer is final, and what it is
	round              int  // in which the conjunction was found empty, or is being searched
	assumedEmpty       bool // some answer in that round rests on its being empty
}

// A search is the state of [Schema.satisfiable].
type search struct {
	round          int
	nesting        int            // how many values lie one within another at this point
	empty          []*Conjunction // found so in this round
	assumedWrongly bool           // a conjunction that this round assumed empty is not

	counting []*disjunct // that hasValues is looking into
}

// satisfiable reports whether any value matches a conjunction, leaving checks aside.
// Within a search, a "no" may be provisional.
func (s *Schema) satisfiable(conj *Conjunction) bool {
	// Only the outermost call runs rounds.
	if conj.known || s.nesting > 0 {
		return s.probe(conj)
	}
	for {
		s.round++
		s.empty = s.empty[:0]
		s.assumedWrongly = false
		ok := s.probe(conj)
		if !s.assumedWrongly {
			for _, e := range s.empty {
				e.known = true
			}
			return ok
		}
		if ok {
			return true
		}
	}
}

// probe is one step of a round.
func (s *Schema) probe(conj *Conjunction) bool {
	if conj.known {
		return conj.satisfiable
	}
	if conj.round == s.round {
		conj.assumedEmpty = true
		return false
	}
	s.nesting++
	if s.nesting > s.budget.TextDepth+1 {
		panic(abort{s.budget.Passed(machine.TextDepth, "the schema's values would nest too deeply")})
	}
	conj.round = s.round
	conj.assumedEmpty = false
	ok := s.anySatisfiable(s.disjuncts(conj))
	s.nesting--
	if ok {
		conj.known, conj.satisfiable = true, true
		s.assumedWrongly = s.assumedWrongly || conj.assumedEmpty
	} else {
		s.empty = append(s.empty, conj)
	}
	return ok
}

// anySatisfiable tries the scalars first, since they need no further search.
func (s *Schema) anySatisfiable(disjuncts []disjunct) bool {
	for _, containers := range [2]bool{false, true} {
		for i := range disjuncts {
			if disjuncts[i].isContainer() != containers {
				continue
			}
			if s.disjunctSatisfiable(disjuncts[i]) {
				return true
			}
		}
	}
	return false
}

// disjunctSatisfiable reports whether any value is in a disjunct, leaving its checks aside.
func (s *Schema) disjunctSatisfiable(d disjunct) bool {
	s.spend(1)
	switch d.kind {
	case jsonvalue.Number:
		// The first two are only shortcuts, for the commonest sets.
		return d.numbers == nil || d.numbers == integers || s.spelling(d) != nil
	case jsonvalue.String:
		if r := d.strings; r != nil && r.finite {
			return slices.ContainsFunc(r.values, func(text string) bool { return s.judge(r, text) == yes })
		}
		_, ok := s.text(d.strings)
		return ok
	case jsonvalue.Array:
		lo, _, _ := arrayBounds(d.arrays)
		hasContains := slices.ContainsFunc(d.arrays, func(r *arrayRule) bool { return r.contains != nil })
		if lo == 0 && !hasContains {
			return true // the empty array
		}
		return s.array(d) != nil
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
	// Keys may have been counted twice, so the object of just the required keys has from
	// min(required, 1) to required members.
	if lo <= min(required, 1) && required <= hi {
		return true
	}
	return s.object(d) != nil
}

// usable returns the conjunction of the nodes, or nil if it is empty.
func (s *Schema) usable(nodes ...*node) *Conjunction {
	conj := s.conjunction(nodes...)
	if s.satisfiable(conj) {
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
	return s.usable(s.appendValue(buf[:0], rules, key)...)
}
