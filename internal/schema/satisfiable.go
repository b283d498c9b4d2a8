package schema

import (
	"slices"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// This file decides whether any value matches a term.
//
// Values are finite, so an object that requires a member like itself holds
// nothing. The search therefore takes a term that it meets again for empty. A
// "yes" is final in any case. A "no" is final only if no term that was taken for
// empty has turned out otherwise; if one has, the search runs again, knowing more.

type status struct {
	known, inhabited bool
	round            int  // in which the term was found empty, or is being searched
	leanedOn         bool // its emptiness was used in that round
}

type search struct {
	round   int
	nesting int
	empty   []*Conjunction // found so in this round
	wrong   bool

	counting []*shape // that hasValues is looking into
}

func (s *Schema) inhabited(t *Conjunction) bool {
	if t.known || s.nesting > 0 {
		return s.probe(t)
	}
	for {
		s.round++
		s.empty, s.wrong = s.empty[:0], false
		if ok := s.probe(t); !s.wrong {
			for _, e := range s.empty {
				e.known = true
			}
			return ok
		} else if ok {
			return true
		}
	}
}

func (s *Schema) probe(t *Conjunction) bool {
	if t.known {
		return t.inhabited
	}
	if t.round == s.round {
		t.leanedOn = true
		return false
	}
	if s.nesting++; s.nesting > s.budget.TextDepth+1 {
		panic(abort{s.budget.Passed(machine.TextDepth, "the schema's values would nest too deeply")})
	}
	t.round, t.leanedOn = s.round, false
	shapes := s.shapes(t)
	ok := slices.ContainsFunc(shapes, func(sh shape) bool { return !sh.isContainer() && s.holds(sh) }) ||
		slices.ContainsFunc(shapes, func(sh shape) bool { return sh.isContainer() && s.holds(sh) })
	s.nesting--
	if ok {
		t.known, t.inhabited = true, true
		s.wrong = s.wrong || t.leanedOn
	} else {
		s.empty = append(s.empty, t)
	}
	return ok
}

// holds reports whether any value has the shape, leaving its checks aside.
func (s *Schema) holds(sh shape) bool {
	s.spend(1)
	switch sh.kind {
	case jsonvalue.Number:
		return sh.numbers == nil || sh.numbers == integers || s.spelling(sh) != nil
	case jsonvalue.String:
		if r := sh.strings; r != nil && r.finite {
			return slices.ContainsFunc(r.values, func(text string) bool { return s.judge(r, text) == yes })
		}
		_, ok := s.text(sh.strings)
		return ok
	case jsonvalue.Array:
		lo, _, _ := arrayBounds(sh.arrays)
		return lo == 0 && !slices.ContainsFunc(sh.arrays, func(r *arrayRule) bool { return r.contains != nil }) || s.array(sh) != nil
	case jsonvalue.Object:
		return s.objectHolds(sh)
	}
	return true
}

// objectHolds looks no further than the required keys, if those are enough.
func (s *Schema) objectHolds(sh shape) bool {
	lo, hi := objectBounds(sh.objects)
	required := 0
	for _, r := range sh.objects {
		for _, key := range r.required {
			if s.valueOf(sh.objects, key) == nil {
				return false
			}
			required++
		}
	}
	return lo <= min(required, 1) && required <= hi || s.object(sh) != nil
}

// usable returns the term of the nodes, or nil if it is empty.
func (s *Schema) usable(nodes ...*node) *Conjunction {
	if t := s.term(nodes...); s.inhabited(t) {
		return t
	}
	return nil
}

// valueOf returns the term of a key's value, or nil if the key cannot be used.
func (s *Schema) valueOf(rules []*objectRule, key string) *Conjunction {
	s.spend(lookUpCost(rules, key))
	for _, r := range rules {
		if r.names != nil && s.judgeKey(r.names, key) != yes {
			return nil
		}
	}
	var room [8]*node
	return s.usable(appendValue(room[:0], rules, key)...)
}
