package schema

import (
	"slices"
	"sort"
	"strconv"

	"github.com/flangeway/flangeway/internal/jsonvalue"
)

// An Error is something wrong at one place of a schema.
type Error struct {
	Document string // the URI of a loaded document, or empty for the schema itself
	Pointer  string
	Keyword  string
	Err      error
}

func (e *Error) Error() string { return e.Document + "#" + e.Pointer + ": " + e.Err.Error() }

// Unwrap returns e.Err.
func (e *Error) Unwrap() error { return e.Err }

// A problem is an [Error] whose pointer has not been worked out yet.
type problem struct {
	doc     *document
	at      *jsonvalue.Value
	keyword string
	err     error
}

// locate finds the pointer by the offsets, which grow along a container's items.
func (p problem) locate() *Error {
	e := &Error{Document: p.doc.uri, Keyword: p.keyword, Err: p.err}
	for v := p.doc.root; v.Offset != p.at.Offset; {
		i := sort.Search(len(v.Items), func(i int) bool { return v.Items[i].Offset > p.at.Offset }) - 1
		if v.Kind == jsonvalue.Array {
			e.Pointer += "/" + strconv.Itoa(i)
		} else {
			e.Pointer += "/" + jsonvalue.PointerToken(v.Items[i].Key)
		}
		v = &v.Items[i]
	}
	return e
}

// blame explains why nothing matches root. It goes down to the innermost node
// that is at fault, and there finds the first keyword that leaves nothing.
func (s *Schema) blame(root *node) error {
	n, path := root, []*node{root}
	isEmpty := func(n *node) bool { return n.source != nil && s.term(n).Form().isEmpty() }
	for {
		suspects := n.necessary()
		i := slices.IndexFunc(suspects, func(m *node) bool { return !slices.Contains(path, m) && isEmpty(m) })
		if i < 0 {
			break
		}
		n = suspects[i]
		path = append(path, n)
	}
	if n.source == nil || n.source.Kind != jsonvalue.Object {
		return &Error{Err: ErrEmpty}
	}
	keywords := n.source.Items
	culprit := sort.Search(len(keywords)-1, func(i int) bool {
		part := *n.source
		part.Items = keywords[:i+1]
		reread := s.reread(&part, n.context)
		return reread != nil && s.term(reread).Form().isEmpty()
	})
	return problem{n.doc, &keywords[culprit], keywords[culprit].Key, ErrEmpty}.locate()
}

// necessary lists nodes that must match something for n's own shapes to.
func (n *node) necessary() []*node {
	var nodes []*node
	if n.logic != nil {
		nodes = slices.Clone(n.all)
	}
	for _, sh := range n.own {
		for _, rule := range sh.objects {
			for _, name := range rule.required {
				if value := rule.property(name); value != nil {
					nodes = append(nodes, value)
				}
			}
		}
		for _, rule := range sh.arrays {
			for i := range min(rule.min, len(rule.prefix)+1) {
				if item := rule.item(i); item != nil {
					nodes = append(nodes, item)
				}
			}
		}
	}
	return nodes
}
