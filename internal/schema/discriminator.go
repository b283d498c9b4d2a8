package schema

import (
	"iter"
	"slices"
)

// A tag is a constant that a branch of a oneOf asks for: in the value of a
// required key, or in the value itself.
type tag struct {
	inMember bool
	key      string
}

// rivals returns, for each branch of a oneOf, the other branches that a value
// could match too. Long lists are told apart by a tag, and sorting them by it
// saves comparing every pair.
func (s *Schema) rivals(branches []*node) func(i int) iter.Seq[*node] {
	var constants []string // of each branch; empty if it has none
	groups := map[string][]int{}
	if t, ok := s.findTag(branches); ok {
		for i, branch := range branches {
			constants = append(constants, s.constantAt(branch, t))
			groups[constants[i]] = append(groups[constants[i]], i)
		}
	}
	return func(i int) iter.Seq[*node] {
		return func(yield func(*node) bool) {
			if constants != nil && constants[i] != "" {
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

// findTag looks for a tag in which the first two branches differ.
func (s *Schema) findTag(branches []*node) (tag, bool) {
	if len(branches) < 4 {
		return tag{}, false
	}
	tags := []tag{{}}
	if shapes := s.rawShapes(s.term(branches[0])); len(shapes) == 1 {
		for _, r := range shapes[0].objects {
			for _, key := range r.required {
				tags = append(tags, tag{true, key})
			}
		}
	}
	for _, t := range tags {
		if a, b := s.constantAt(branches[0], t), s.constantAt(branches[1], t); a != "" && b != "" && a != b {
			return t, true
		}
	}
	return tag{}, false
}

// constantAt returns the key of the only value that n allows at a tag, or "".
func (s *Schema) constantAt(n *node, t tag) string {
	shapes := s.rawShapes(s.term(n))
	if len(shapes) != 1 {
		return ""
	}
	if !t.inMember {
		return shapes[0].constant()
	}
	rules := shapes[0].objects
	for _, r := range rules {
		s.spend(len(r.required) / 16)
	}
	if slices.ContainsFunc(rules, func(r *objectRule) bool { return slices.Contains(r.required, t.key) }) {
		for _, value := range appendValue(nil, rules, t.key) {
			if own := value.target().own; len(own) == 1 && own[0].constant() != "" {
				return own[0].constant()
			}
		}
	}
	return ""
}

func (sh shape) constant() string {
	if sh.strings != nil && len(sh.strings.values) == 1 {
		return string(StringMark) + sh.strings.values[0]
	}
	if sh.numbers != nil {
		if values, ok := sh.numbers.Points(); ok && len(values) == 1 {
			return string(values[0].AppendKey(nil))
		}
	}
	return ""
}
