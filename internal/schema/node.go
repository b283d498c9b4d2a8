package schema

import (
	"cmp"

	"github.com/flangeway/flangeway/internal/regex"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// Unbounded stands for no upper bound on a length or a count.
const Unbounded = regex.Unbounded

// A node is a subschema. A value matches if it is in one of the node's own disjuncts
// and satisfies its logic.
type node struct {
	id     int32      // unique in its schema; conjunctions are sorted by it
	own    []disjunct // what its keywords say, other than those of the logic
	*logic            // nil if it has none

	source *jsonvalue.Value // nil if the node is made up or shared
	context

	alias       *node        // its target, once that is known
	negation    *node        // made on demand; each of the two points to the other
	conjunction *Conjunction // of this node alone
	visit       visit        // for findCycle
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

// A condition is if, then and else. Its branches may be nil.
type condition struct{ when, then, otherwise *node }

// An arena makes the nodes of one schema.
type arena struct {
	slab   []node
	count  int32
	byType [typeSets]*node
}

func (a *arena) newNode(own ...disjunct) *node {
	// Slabs grow with the schema, so that a small one wastes little.
	const minSlab, maxSlab = 8, 256
	if len(a.slab) == 0 {
		a.slab = make([]node, min(minSlab+a.count, maxSlab))
	}
	n := &a.slab[0]
	a.slab = a.slab[1:]
	a.count++
	n.id = a.count
	n.own = own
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
	n = n.target()
	switch {
	case n == a.anything():
		return a.nothing()
	case n == a.nothing():
		return a.anything()
	case n.negation == nil:
		n.negation = a.newNode(everything...)
		n.negation.logic = &logic{not: n}
		n.negation.negation = n
	}
	return n.negation
}

// target skips the nodes that only refer to another. Two references to one subschema
// thus give the same conjunction.
func (n *node) target() *node {
	for n.onlyRefers() {
		n = cmp.Or(n.alias, n.all[0])
	}
	return n
}

// onlyRefers reports whether n is a lone $ref, or a lone allOf of one subschema.
func (n *node) onlyRefers() bool {
	if n.logic == nil || len(n.all) != 1 || !n.ownAllowsAll() {
		return false
	}
	return n.any == nil && n.one == nil && n.not == nil && n.conditions == nil && !n.hasUnevaluated()
}

// ownAllowsAll reports whether n's own keywords allow everything.
func (n *node) ownAllowsAll() bool {
	return isEverything(n.own)
}

// hasUnevaluated reports whether it matters which members or items are evaluated.
func (l *logic) hasUnevaluated() bool {
	return l.unevaluatedProperties != nil || l.unevaluatedItems != nil
}
