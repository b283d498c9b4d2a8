package schema

import (
	"slices"

	"github.com/flangeway/flangeway/internal/regex"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// MayDeadEnd reports whether some text that is allowed so far might have no
// complete continuation. The first call builds every form of the schema.
func (s *Schema) MayDeadEnd() bool { return s.mayDeadEnd() }

func (s *Schema) findDeadEnd() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	// It has a budget of its own, so that asking leaves the texts theirs.
	limit := int64(s.budget.Work) + workPerNode*int64(s.count)
	queue, seen := []*Conjunction{s.Root}, map[*Conjunction]bool{s.Root: true}
	visit := func(conj *Conjunction) {
		if conj != nil && !seen[conj] {
			queue, seen[conj] = append(queue, conj), true
		}
	}
	found := false
	err := s.run(limit, func() {
		for i := 0; i < len(queue) && !found; i++ {
			s.spend(4)
			f := s.form(queue[i])
			found = slices.ContainsFunc(f.Arrays, func(a *Array) bool { return s.arrayMayDeadEnd(a, visit) }) ||
				slices.ContainsFunc(f.Objects, func(o *Object) bool { return s.objectMayDeadEnd(o, visit) })
		}
	})
	return found || err != nil
}

func (s *Schema) arrayMayDeadEnd(a *Array, visit func(*Conjunction)) bool {
	for _, slot := range a.slots {
		visit(slot.counted)
		visit(slot.other)
	}
	if a.Checks.Exist() || !a.Unique || a.max < 2 {
		return a.Checks.Exist()
	}
	// Scalars steer clear of the items so far. A container is compared only when it
	// ends, which is safe if it can always grow instead.
	if a.counts != nil || a.min > 1 && len(a.slots) > 1 || a.min > maxCounted {
		return true
	}
	return slices.ContainsFunc(a.slots, func(sl slot) bool {
		if sl.other == nil {
			return false
		}
		f := s.form(sl.other)
		return slices.ContainsFunc(f.Arrays, func(a *Array) bool { return a.max != Unbounded || a.Unique || a.counts != nil }) ||
			slices.ContainsFunc(f.Objects, func(o *Object) bool {
				return o.Max != Unbounded || !slices.ContainsFunc(o.Others, s.isEndless)
			})
	})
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
	if o.Inexact || o.disjunct.checks != nil || witnesses != nil && o.Max != Unbounded {
		return true
	}
	if o.Others == nil {
		return witnesses != nil
	}
	// A witness is safe if an endless supply of other keys can be it.
	patterns := patternsOf(rules)
	complete := splitRegions(len(patterns), o.disjoint, func(r region) bool {
		if s.spend(len(r)); !slices.Contains(r, maybe) {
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
