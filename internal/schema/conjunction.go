package schema

import (
	"cmp"
	"encoding/binary"
	"slices"
	"sync/atomic"
)

// A Conjunction stands for the values that match all of some nodes. Equal sets of nodes
// are one Conjunction, so a recursive schema has finitely many.
type Conjunction struct {
	form   atomic.Pointer[Form]
	schema *Schema
	nodes  []*node

	raw, final []shape // as the schema says, and after closing and settling
	hasRaw     bool
	hasFinal   bool
	building   int // the pass in which raw is being worked out
	status
}

func (s *Schema) term(nodes ...*node) *Conjunction {
	var room [8]*node
	set := room[:0]
	for _, n := range nodes {
		if n = n.target(); n == s.nothing() {
			set = append(set[:0], n)
			break
		} else if n != s.anything() {
			set = append(set, n)
		}
	}
	if len(set) == 0 {
		set = append(set, s.anything())
	}
	slices.SortFunc(set, func(a, b *node) int { return cmp.Compare(a.id, b.id) })
	if set = slices.Compact(set); len(set) == 1 {
		if set[0].term == nil {
			set[0].term = &Conjunction{schema: s, nodes: []*node{set[0]}}
		}
		return set[0].term
	}
	s.spend(len(set) / 4)
	key := make([]byte, 0, 32)
	for _, n := range set {
		key = binary.LittleEndian.AppendUint32(key, uint32(n.id))
	}
	t := s.terms[string(key)]
	if t == nil {
		s.spend(4 + len(set))
		t = &Conjunction{schema: s, nodes: append([]*node(nil), set...)}
		put(&s.terms, string(key), t)
	}
	return t
}

func (t *Conjunction) has(n *node) bool {
	_, ok := slices.BinarySearchFunc(t.nodes, n.id, func(m *node, id int32) int { return cmp.Compare(m.id, id) })
	return ok
}

// rawShapes multiplies out a term. It may be called for a term that it is
// working on, and then works it out again; [Schema.clash] ends that recursion.
func (s *Schema) rawShapes(t *Conjunction) []shape {
	if t.hasRaw {
		return t.raw
	}
	t.building = s.pass
	s.depth++
	shapes := everything
	// Negations come last, when there is most to rule their cases out.
	for _, negations := range [2]bool{false, true} {
		for _, n := range t.nodes {
			if n.negation != nil && t.has(n.negation) {
				shapes = nil
			} else if negations == (n.logic != nil && n.not != nil) {
				shapes = refiner{Schema: s}.refine(shapes, n)
			}
		}
	}
	s.depth--
	t.raw, t.hasRaw, t.building = shapes, true, 0
	return shapes
}

// shapes returns the alternatives of a term, some of which may hold nothing.
func (s *Schema) shapes(t *Conjunction) []shape {
	if t.hasFinal {
		return t.final
	}
	final := s.rawShapes(t)
	if slices.ContainsFunc(final, func(sh shape) bool { return len(sh.objects) > 1 || sh.objects != nil && s.options.Closed }) {
		raw := final
		final = nil
		for _, sh := range raw {
			if s.spend(1); s.options.Closed {
				sh = s.close(sh)
			}
			final = append(final, s.settle(sh)...)
		}
	}
	t.final, t.hasFinal = final, true
	return final
}
