package schema

import (
	"cmp"

	"github.com/flangeway/flangeway/internal/regex"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// Unbounded stands for no upper bound on a length or a count.
const Unbounded = regex.Unbounded

// A node is a subschema. A value matches if it has one of the node's own disjuncts
// and meets its logic.
type node struct {
	id  int32
	own []disjunct
	*logic

	source *jsonvalue.Value // nil if the node is made up or shared
	context

	alias       *node // its target, once that is known
	negation    *node
	conjunction *Conjunction // of this node alone
	visit       visit
}

// logic holds the keywords that apply other nodes to the same value.
type logic struct {
	all                   []*node // allOf and references
	allFirst              bool    // they are written before the properties, and so declare theirs first
	any, one              []*node
	not                   *node
	conditions            []condition // if, and dependencies
	unevaluatedProperties *node
	unevaluatedItems      *node
}

// A condition's branches may be nil.
type condition struct{ when, then, otherwise *node }

// An arena makes the nodes of one schema.
type arena struct {
	slab   []node
	count  int32
	byType [2 * integerType]*node
}

func (a *arena) newNode(own ...disjunct) *node {
	if len(a.slab) == 0 {
		a.slab = make([]node, min(8+a.count, 256))
	}
	n := &a.slab[0]
	a.slab = a.slab[1:]
	a.count++
	n.id, n.own = a.count, own
	return n
}

// typeNode returns the one node that only asks for types. Most subschemas are such.
func (a *arena) typeNode(types typeSet) *node {
	if a.byType[types] == nil {
		a.byType[types] = a.newNode(disjunctsOf[types]...)
	}
	return a.byType[types]
}

func (a *arena) anything() *node { return a.typeNode(allTypes) }
func (a *arena) nothing() *node  { return a.typeNode(0) }

// negate returns the node that matches what n does not.
func (a *arena) negate(n *node) *node {
	switch n = n.target(); {
	case n == a.anything():
		return a.nothing()
	case n == a.nothing():
		return a.anything()
	case n.negation == nil:
		n.negation = a.newNode(everything...)
		n.negation.logic, n.negation.negation = &logic{not: n}, n
	}
	return n.negation
}

// target skips the nodes that only refer to another.
func (n *node) target() *node {
	for n.logic != nil && len(n.all) == 1 && n.ownAllowsAll() && n.any == nil && n.one == nil && n.not == nil &&
		n.conditions == nil && !n.hasUnevaluated() {
		n = cmp.Or(n.alias, n.all[0])
	}
	return n
}

// ownAllowsAll reports whether n's own keywords allow everything.
func (n *node) ownAllowsAll() bool {
	return len(n.own) == len(everything) && &n.own[0] == &everything[0]
}

// hasUnevaluated reports whether it matters which members or items are evaluated.
func (l *logic) hasUnevaluated() bool {
	return l.unevaluatedProperties != nil || l.unevaluatedItems != nil
}
