package schema

import (
	"cmp"
	"fmt"
	"slices"
	"sort"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

var (
	errEmptySchema = fmt.Errorf("%w the schema", ErrEmpty)
	errEmptyPart   = fmt.Errorf("%w the schema, since this keyword leaves no value", ErrEmpty)
)

// explainEmpty explains why nothing matches root. It goes down to the innermost node
// that is at fault, and there finds the first keyword that leaves nothing.
func (s *Schema) explainEmpty(root *node) *Error {
	explained := &Error{Err: errEmptySchema}
	_ = s.build(func() { explained = cmp.Or(s.findEmptyingKeyword(root), explained) }) // past a limit, the schema is empty all the same
	return explained
}

func (s *Schema) findEmptyingKeyword(root *node) *Error {
	n, path := root, map[*node]bool{root: true}
	isEmpty := func(n *node) bool { return n.source != nil && s.form(s.conjunction(n)).isEmpty() }
	for {
		suspects := n.necessary()
		i := slices.IndexFunc(suspects, func(m *node) bool { return !path[m] && isEmpty(m) })
		if i < 0 {
			break
		}
		n = suspects[i]
		path[n] = true
	}
	if n.source == nil || n.source.Kind != jsonvalue.Object {
		return nil
	}
	keywords := n.source.Items
	culprit := sort.Search(len(keywords)-1, func(i int) bool {
		part := *n.source
		part.Items = keywords[:i+1]
		s.spend(int(s.count))
		reread := s.reread(&part, n.context)
		return reread != nil && s.form(s.conjunction(reread)).isEmpty()
	})
	return problem{n.doc, &keywords[culprit], keywords[culprit].Key, errEmptyPart}.locate()
}

// necessary lists nodes that must match something for n's own disjuncts to.
func (n *node) necessary() []*node {
	var nodes []*node
	if n.logic != nil {
		nodes = slices.Clone(n.all)
	}
	for _, d := range n.own {
		for _, rule := range d.objects {
			for _, name := range rule.required {
				if value := rule.property(name); value != nil {
					nodes = append(nodes, value)
				}
			}
		}
		for _, rule := range d.arrays {
			for i := range min(rule.min, len(rule.prefix)+1) {
				if item := rule.item(i); item != nil {
					nodes = append(nodes, item)
				}
			}
		}
	}
	return nodes
}
