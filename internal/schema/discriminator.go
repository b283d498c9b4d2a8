package schema

import (
	"iter"
	"slices"
)

// A discriminator is a place at which the branches of a oneOf ask for different
// constants: the value of a required key, or the value itself.
type discriminator struct {
	inMember bool
	key      string
}

// overlapping returns, for each branch of a oneOf, the other branches that a value
// could match too. Long lists are told apart by a discriminator, and sorting them by it
// saves comparing every pair.
func (s *Schema) overlapping(branches []*node) func(i int) iter.Seq[*node] {
	var constants []string // of each branch; empty if it has none
	groups := map[string][]int{}
	disc, ok := s.findDiscriminator(branches)
	if ok {
		for i, branch := range branches {
			constants = append(constants, s.constantAt(branch, disc))
			groups[constants[i]] = append(groups[constants[i]], i)
		}
	}
	return func(i int) iter.Seq[*node] {
		return func(yield func(*node) bool) {
			if constants != nil && constants[i] != "" {
				// A branch without a constant there may overlap any other.
				for _, j := range slices.Concat(groups[constants[i]], groups[""]) {
					if j != i && !yield(branches[j]) {
						return
					}
				}
				return
			}
			for j, branch := range branches {
				if j != i && !yield(branch) {
					return
				}
			}
		}
	}
}

// findDiscriminator looks for a discriminator in which the first two branches differ.
func (s *Schema) findDiscriminator(branches []*node) (discriminator, bool) {
	const minBranches = 4 // fewer are compared in pairs
	if len(branches) < minBranches {
		return discriminator{}, false
	}
	candidates := []discriminator{{inMember: false}}
	disjuncts := s.rawDisjuncts(s.conjunction(branches[0]))
	if len(disjuncts) == 1 {
		for _, r := range disjuncts[0].objects {
			for _, key := range r.required {
				candidates = append(candidates, discriminator{inMember: true, key: key})
			}
		}
	}
	for _, disc := range candidates {
		a := s.constantAt(branches[0], disc)
		b := s.constantAt(branches[1], disc)
		if a != "" && b != "" && a != b {
			return disc, true
		}
	}
	return discriminator{}, false
}

// constantAt returns the key of the only value that n allows at a discriminator, or "".
func (s *Schema) constantAt(n *node, disc discriminator) string {
	disjuncts := s.rawDisjuncts(s.conjunction(n))
	if len(disjuncts) != 1 {
		return ""
	}
	if !disc.inMember {
		return disjuncts[0].constant()
	}
	rules := disjuncts[0].objects
	for _, r := range rules {
		s.spend(len(r.required) / 16)
	}
	// An optional key tells nothing apart, since an object without it may match both branches.
	if slices.ContainsFunc(rules, func(r *objectRule) bool { return slices.Contains(r.required, disc.key) }) {
		for _, value := range s.appendValue(nil, rules, disc.key) {
			if own := value.target().own; len(own) == 1 && own[0].constant() != "" {
				return own[0].constant()
			}
		}
	}
	return ""
}

// constant returns a key for the disjunct's only string or number, or "".
func (d disjunct) constant() string {
	if d.strings != nil && len(d.strings.values) == 1 {
		return string(StringMark) + d.strings.values[0]
	}
	if d.numbers != nil {
		if values, ok := d.numbers.Points(); ok && len(values) == 1 {
			return string(values[0].AppendKey(nil))
		}
	}
	return ""
}
