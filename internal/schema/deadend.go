package schema

import (
	"slices"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/regex"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// This file looks through all forms for a container whose layout allows more than the
// schema does, so that a text may learn too late that it cannot end. It errs towards yes.

// MayDeadEnd reports whether some text that is allowed so far might have no
// complete continuation. The first call builds every form of the schema.
func (s *Schema) MayDeadEnd() bool { return s.mayDeadEnd() }

func (s *Schema) findDeadEnd() bool {
	found := false
	err := s.visitForms(func(f *Form, visit func(*Conjunction)) (stop bool) {
		found = s.formMayDeadEnd(f, visit)
		return found
	})
	// A text could run into the limit that this search passed.
	return found || err != nil
}

// visitForms shows look the root's form, and that of each conjunction which it passes to visit.
func (s *Schema) visitForms(look func(f *Form, visit func(*Conjunction)) (stop bool)) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	// It has a budget of its own, so that asking leaves the texts theirs.
	limit := int64(s.budget.Work) + s.share
	queue := []*Conjunction{s.Root}
	seen := map[*Conjunction]bool{s.Root: true}
	visit := func(conj *Conjunction) {
		if conj != nil && !seen[conj] {
			queue = append(queue, conj)
			seen[conj] = true
		}
	}
	return s.run(new(machine.Meter), limit, func() {
		for i := 0; i < len(queue); i++ {
			s.spend(4)
			if look(s.form(queue[i]), visit) {
				return
			}
		}
	})
}

// formMayDeadEnd looks at one level, and passes the conjunctions of the next to visit.
func (s *Schema) formMayDeadEnd(f *Form, visit func(*Conjunction)) bool {
	for _, a := range f.Arrays {
		if s.arrayMayDeadEnd(a, visit) {
			return true
		}
	}
	for _, o := range f.Objects {
		if s.objectMayDeadEnd(o, visit) {
			return true
		}
	}
	return false
}

func (s *Schema) arrayMayDeadEnd(a *Array, visit func(*Conjunction)) bool {
	for _, slot := range a.slots {
		visit(slot.counted)
		visit(slot.other)
	}
	if a.Checks.Exist() {
		return true
	}
	if !a.Unique || a.max < 2 {
		return false
	}
	// In these cases [Schema.array] has not made sure of enough distinct values.
	if a.counts != nil || a.min > 1 && len(a.slots) > 1 || a.min > maxCounted {
		return true
	}
	// Scalars steer clear of the items so far. A container is compared only when it
	// ends, which is safe if it can always grow instead.
	return slices.ContainsFunc(a.slots, func(sl slot) bool {
		return sl.other != nil && !s.canAlwaysGrow(s.form(sl.other))
	})
}

// canAlwaysGrow reports whether each container of a form can surely take one more value.
func (s *Schema) canAlwaysGrow(f *Form) bool {
	for _, a := range f.Arrays {
		if a.max != Unbounded || a.Unique || a.counts != nil {
			return false
		}
	}
	for _, o := range f.Objects {
		if o.Max != Unbounded || !slices.ContainsFunc(o.Others, s.isEndless) {
			return false
		}
	}
	return true
}

func (s *Schema) objectMayDeadEnd(o *Object, visit func(*Conjunction)) bool {
	for _, m := range o.Members {
		visit(m.Value)
	}
	rules := o.disjunct.objects
	var witnesses []*witness
	for _, r := range rules {
		if r.witness != nil {
			witnesses = append(witnesses, r.witness)
		}
	}
	// An object may be full before any of its members is the witness.
	mayFillUp := witnesses != nil && o.Max != Unbounded
	// o.Checks would include the witnesses, which the disjunct's checks do not.
	if o.Inexact || o.disjunct.checks != nil || mayFillUp {
		return true
	}
	if o.Others == nil {
		return witnesses != nil
	}
	// A witness is safe if an endless supply of other keys can be it.
	patterns := patternsOf(rules)
	complete := splitRegions(len(patterns), o.disjoint, func(r region) bool {
		s.spend(len(r))
		if !slices.Contains(r, maybe) {
			nodes := slices.Clip(r.nodes(rules, yes))
			visit(s.usable(nodes...))
			witnesses = slices.DeleteFunc(witnesses, func(w *witness) bool {
				return s.usable(append(nodes, w.value)...) != nil && s.hasEndlessKeys(rules, w.key, r.keys(patterns))
			})
		}
		return true
	})
	return !complete || len(witnesses) > 0
}

// hasEndlessKeys reports whether endlessly many keys match a node and a pattern.
func (s *Schema) hasEndlessKeys(rules []*objectRule, key *node, within *regex.Pattern) bool {
	return slices.ContainsFunc(s.disjuncts(s.conjunction(appendNames([]*node{key}, rules)...)), func(d disjunct) bool {
		if d.kind != jsonvalue.String || d.strings != nil && d.strings.finite {
			return false
		}
		text, ok := s.text(d.strings, within)
		return ok && s.isEndless(text)
	})
}
