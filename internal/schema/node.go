package schema

import (
	"cmp"

	"github.com/flangeway/flangeway/internal/decimal"
	"github.com/flangeway/flangeway/internal/jsonvalue"
	"github.com/flangeway/flangeway/internal/regex"
)

// Unbounded stands for no upper bound on a length or a count.
const Unbounded = regex.Unbounded

// A node is a subschema. A value matches if it has one of the node's own shapes
// and meets its logic.
type node struct {
	id  int32
	own []shape
	*logic

	source *jsonvalue.Value // nil if the node is made up or shared
	context

	alias    *node // its target, once that is known
	negation *node
	term     *Term // of this node alone
	visit    visit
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

// A shape is a set of values of one kind. Shapes and all that they point to are
// immutable, and nil means no constraint.
type shape struct {
	kind    jsonvalue.Kind
	truth   bool // which boolean
	plain   bool // a number without a point or an exponent, as draft 4's integers are
	numbers *decimal.Set
	strings *stringRule
	arrays  []*arrayRule  // all must hold
	objects []*objectRule // all must hold
	checks  *check
}

// A check is a list of nodes that an array or object is validated against when it ends.
type check struct {
	node *node
	next *check
}

type stringRule struct {
	min, max int
	finite   bool
	values   []string // sorted; the only strings allowed, if finite
	excluded []string // sorted
	patterns []pattern
}

// A pattern is a regular set of strings, or a set that lies between two. Only a
// string in inner surely has it, and only one outside outer surely does not.
type pattern struct {
	inner, outer *regex.Pattern
	negated      bool
	unescaped    bool // the string may not be spelt with escapes
}

type arrayRule struct {
	min, max int
	prefix   []*node // an entry may be nil
	rest     *node
	contains *contains
	unique   bool
	silent   bool // it evaluates no items, for unevaluatedItems
}

// contains counts the items from an index on that match a node.
type contains struct {
	node      *node
	from      int
	min, max  int
	evaluates bool
}

type objectRule struct {
	min, max   int
	required   []string
	properties []property
	index      map[string]*node // of many properties
	patterns   []patternProperty
	additional *node
	names      *node
	witness    *witness
	silent     bool // it evaluates no members, for unevaluatedProperties
	quiet      bool // it has no say in which keys a closed object keeps
	declares   bool // it has "properties"
}

type property struct {
	name  string
	value *node
}

type patternProperty struct {
	pattern *regex.Pattern
	value   *node
}

// A witness asks for some member with such a key and such a value.
type witness struct{ key, value *node }

func (r *arrayRule) item(i int) *node {
	if i < len(r.prefix) {
		return r.prefix[i]
	}
	return r.rest
}

// indexed must be called once the rule has all its properties.
func (r *objectRule) indexed() *objectRule {
	if len(r.properties) > 16 {
		r.index = make(map[string]*node, len(r.properties))
		for _, p := range r.properties {
			r.index[p.name] = p.value
		}
	}
	return r
}

func (r *objectRule) property(name string) *node {
	if r.index != nil {
		return r.index[name]
	}
	for _, p := range r.properties {
		if p.name == name {
			return p.value
		}
	}
	return nil
}

// appendValue appends the nodes that the rule applies to the value of a key.
func (r *objectRule) appendValue(nodes []*node, key string) []*node {
	start := len(nodes)
	if value := r.property(key); value != nil {
		nodes = append(nodes, value)
	}
	for _, p := range r.patterns {
		if must(p.pattern.Match(key)) {
			nodes = append(nodes, p.value)
		}
	}
	if len(nodes) == start && r.additional != nil {
		nodes = append(nodes, r.additional)
	}
	return nodes
}

// A typeSet has a bit for each kind, and one for integers.
type typeSet uint8

const (
	integerType typeSet = 1 << (jsonvalue.Object + 1)
	allTypes            = integerType - 1
)

func typeOf(kind jsonvalue.Kind) typeSet { return 1 << kind }

var (
	integers = decimal.MultiplesOf(decimal.One)

	// shapesOf holds the unconstrained shapes of each typeSet.
	shapesOf = func() (table [2 * integerType][]shape) {
		for i := range table {
			types := typeSet(i)
			for kind := jsonvalue.Null; kind <= jsonvalue.Object; kind++ {
				switch has := types&typeOf(kind) != 0; {
				case has && kind == jsonvalue.Bool:
					table[i] = append(table[i], shape{kind: kind}, shape{kind: kind, truth: true})
				case has:
					table[i] = append(table[i], shape{kind: kind})
				case kind == jsonvalue.Number && types&integerType != 0:
					table[i] = append(table[i], shape{kind: kind, numbers: integers})
				}
			}
		}
		return table
	}()
	everything = shapesOf[allTypes]
)

// An arena makes the nodes of one schema.
type arena struct {
	slab   []node
	count  int32
	byType [2 * integerType]*node
}

func (a *arena) newNode(own ...shape) *node {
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
		a.byType[types] = a.newNode(shapesOf[types]...)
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
	for n.logic != nil && len(n.all) == 1 && n.isOpen() && n.any == nil && n.one == nil && n.not == nil &&
		n.conditions == nil && !n.tracks() {
		n = cmp.Or(n.alias, n.all[0])
	}
	return n
}

// isOpen reports whether n's own keywords allow everything.
func (n *node) isOpen() bool { return len(n.own) == len(everything) && &n.own[0] == &everything[0] }

// tracks reports whether it matters which members or items are evaluated.
func (l *logic) tracks() bool { return l.unevaluatedProperties != nil || l.unevaluatedItems != nil }

func objectShape(rule objectRule) shape {
	return shape{kind: jsonvalue.Object, objects: []*objectRule{rule.indexed()}}
}

func arrayShape(rule arrayRule) shape {
	return shape{kind: jsonvalue.Array, arrays: []*arrayRule{&rule}}
}

func stringShape(rule stringRule) shape { return shape{kind: jsonvalue.String, strings: &rule} }

func (sh shape) isContainer() bool { return sh.kind >= jsonvalue.Array }

func (sh shape) withCheck(n *node) shape {
	sh.checks = &check{n, sh.checks}
	return sh
}
