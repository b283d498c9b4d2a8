package schema

import (
	"cmp"
	"fmt"
	"slices"
	"sort"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
	"github.com/flangeway/flangeway/internal/schema/keyword"
)

// This file finds the keyword to point at when nothing matches a schema.

var (
	errEmptySchema = fmt.Errorf("%w the schema", ErrEmpty)
	errEmptyPart   = fmt.Errorf("%w the schema, since this keyword leaves no value", ErrEmpty)
)

// explainEmpty says why nothing matches root.
func (s *Schema) explainEmpty(root *node) *Error {
	explained := &Error{Err: errEmptySchema}
	// If the search passes a limit, the schema is empty all the same, and the error has no place.
	_ = s.build(new(machine.Meter), func() {
		n, at := s.findEmptyingKeyword(root)
		if n == nil {
			return
		}
		err := errEmptyPart
		if s.lacksPassage(n) {
			at, err = cmp.Or(n.source.Get(keyword.Quote), at), errNoPassage
		}
		explained = problem{n.doc, at, at.Key, err}.locate()
	})
	return explained
}

// findEmptyingKeyword goes down from an empty node to the innermost one that is at fault, and
// there finds the first keyword that leaves nothing. Both are nil if that node has no keywords.
func (s *Schema) findEmptyingKeyword(root *node) (*node, *jsonvalue.Value) {
	n := root
	path := map[*node]bool{root: true} // a recursive schema may lead back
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
		return nil, nil
	}
	keywords := n.source.Items
	// Search for the shortest run of keywords from the first that is empty. All of them
	// together are, so the last is at fault if no other is.
	culprit := sort.Search(len(keywords)-1, func(i int) bool {
		part := *n.source
		part.Items = keywords[:i+1]
		s.spend(int(s.count))
		reread := s.reread(&part, n.context, withQuotes)
		return reread != nil && s.form(s.conjunction(reread)).isEmpty()
	})
	return n, &keywords[culprit]
}

// How to read a subschema again.
const withQuotes, withoutQuotes = false, true

// lacksPassage reports whether an empty node would have a value, if it were not for the source.
func (s *Schema) lacksPassage(n *node) bool {
	if s.options.Source == nil || !s.hasQuotations {
		return false
	}
	free := s.reread(n.source, n.context, withoutQuotes)
	return free != nil && !s.form(s.conjunction(free)).isEmpty()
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
