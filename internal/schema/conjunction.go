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

	raw, final []disjunct // as the schema says, and after closing and settling
	hasRaw     bool
	hasFinal   bool
	building   int // the pass in which raw is being worked out
	status
}

func (s *Schema) conjunction(nodes ...*node) *Conjunction {
	var buf [8]*node
	set := buf[:0]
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
		if set[0].conjunction == nil {
			set[0].conjunction = &Conjunction{schema: s, nodes: []*node{set[0]}}
		}
		return set[0].conjunction
	}
	s.spend(len(set) / 4)
	key := make([]byte, 0, 32)
	for _, n := range set {
		key = binary.LittleEndian.AppendUint32(key, uint32(n.id))
	}
	conj := s.conjunctions[string(key)]
	if conj == nil {
		s.spend(4 + len(set))
		conj = &Conjunction{schema: s, nodes: append([]*node(nil), set...)}
		put(&s.conjunctions, string(key), conj)
	}
	return conj
}

func (conj *Conjunction) has(n *node) bool {
	_, ok := slices.BinarySearchFunc(conj.nodes, n.id, func(m *node, id int32) int { return cmp.Compare(m.id, id) })
	return ok
}

// rawDisjuncts multiplies out a conjunction. It may be called for a conjunction that it is
// working on, and then works it out again; [Schema.contradict] ends that recursion.
func (s *Schema) rawDisjuncts(conj *Conjunction) []disjunct {
	if conj.hasRaw {
		return conj.raw
	}
	conj.building = s.pass
	s.depth++
	disjuncts := everything
	// Negations come last, when there is most to rule their cases out.
	for _, negations := range [2]bool{false, true} {
		for _, n := range conj.nodes {
			if n.negation != nil && conj.has(n.negation) {
				disjuncts = nil
			} else if negations == (n.logic != nil && n.not != nil) {
				disjuncts = refiner{Schema: s}.refine(disjuncts, n)
			}
		}
	}
	s.depth--
	conj.raw, conj.hasRaw, conj.building = disjuncts, true, 0
	return disjuncts
}

// disjuncts returns the alternatives of a conjunction, some of which may hold nothing.
func (s *Schema) disjuncts(conj *Conjunction) []disjunct {
	if conj.hasFinal {
		return conj.final
	}
	final := s.rawDisjuncts(conj)
	if slices.ContainsFunc(final, func(d disjunct) bool { return len(d.objects) > 1 || d.objects != nil && s.options.Closed }) {
		raw := final
		final = nil
		for _, d := range raw {
			if s.spend(1); s.options.Closed {
				d = s.close(d)
			}
			final = append(final, s.expandWitnesses(d)...)
		}
	}
	conj.final, conj.hasFinal = final, true
	return final
}
