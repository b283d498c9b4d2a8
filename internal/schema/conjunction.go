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

	raw      []disjunct // as the schema says
	final    []disjunct // after closing and expanding witnesses
	hasRaw   bool
	hasFinal bool
	building int // the pass in which raw is being worked out; an aborted pass leaves a stale number
	status
}

// conjunction returns the one Conjunction of a set of nodes. It multiplies nothing out.
func (s *Schema) conjunction(nodes ...*node) *Conjunction {
	var buf [8]*node
	set := buf[:0]
	for _, n := range nodes {
		n = n.target()
		if n == s.nothing() {
			// The other nodes make no difference then.
			set = append(set[:0], n)
			break
		}
		if n != s.anything() {
			set = append(set, n)
		}
	}
	if len(set) == 0 {
		set = append(set, s.anything())
	}
	slices.SortFunc(set, func(a, b *node) int { return cmp.Compare(a.id, b.id) })
	set = slices.Compact(set)
	if len(set) == 1 {
		// Most conjunctions have one node, and need no key in the map.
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

// rawDisjuncts multiplies out a conjunction. In a recursive schema it may be called for
// one that it is working on, and then works it out again; [Schema.contradict] ends that
// recursion.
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
			hasNot := n.logic != nil && n.not != nil
			if n.negation != nil && conj.has(n.negation) {
				// Nothing matches both a node and its negation. Multiplying out would miss
				// that where the negation becomes a check.
				disjuncts = nil
			} else if hasNot == negations {
				disjuncts = refiner{Schema: s}.refine(disjuncts, n)
			}
		}
	}
	s.depth--
	conj.raw, conj.hasRaw = disjuncts, true
	conj.building = 0
	return disjuncts
}

// disjuncts returns the alternatives of a conjunction, some of which may be empty.
// Objects are closed here and not in rawDisjuncts, whose results are also negated:
// to narrow what is negated would allow values that the schema does not.
func (s *Schema) disjuncts(conj *Conjunction) []disjunct {
	if conj.hasFinal {
		return conj.final
	}
	final := s.rawDisjuncts(conj)
	mayChange := func(d disjunct) bool {
		// A witness is expanded against another rule, so that takes two.
		return len(d.objects) > 1 || d.objects != nil && s.options.Closed
	}
	if slices.ContainsFunc(final, mayChange) {
		raw := final
		final = nil
		for _, d := range raw {
			s.spend(1)
			if s.options.Closed {
				d = s.close(d)
			}
			final = append(final, s.expandWitnesses(d)...)
		}
	}
	if s.options.Within != nil {
		final = s.confineAll(final)
	}
	conj.final, conj.hasFinal = final, true
	return final
}
