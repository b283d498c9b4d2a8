package schema

import (
	"github.com/flangeway/flangeway/internal/regex"
	"github.com/flangeway/flangeway/internal/schema/decimal"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// A disjunct is a set of values of one kind. Disjuncts and all that they point to are
// immutable, and nil means no constraint.
type disjunct struct {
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
	node   *node
	next   *check
	length int
}

func (c *check) with(n *node) *check { return &check{n, c, c.len() + 1} }

func (c *check) len() int {
	if c == nil {
		return 0
	}
	return c.length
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
	min, max         int
	prefix           []*node // an entry may be nil
	rest             *node
	contains         *contains
	unique           bool
	evaluatesNothing bool // it evaluates no items, for unevaluatedItems
}

// contains counts the items from an index on that match a node.
type contains struct {
	node      *node
	from      int
	min, max  int
	evaluates bool
}

type objectRule struct {
	min, max         int
	required         []string
	properties       []property
	index            map[string]*node // of many properties
	patterns         []patternProperty
	additional       *node
	names            *node
	witness          *witness
	evaluatesNothing bool // it evaluates no members, for unevaluatedProperties
	testOnly         bool // it has no say in which keys a closed object keeps
	hasProperties    bool // it has "properties"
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

	// disjunctsOf holds the unconstrained disjuncts of each typeSet.
	disjunctsOf = func() (table [2 * integerType][]disjunct) {
		for i := range table {
			types := typeSet(i)
			for kind := jsonvalue.Null; kind <= jsonvalue.Object; kind++ {
				switch has := types&typeOf(kind) != 0; {
				case has && kind == jsonvalue.Bool:
					table[i] = append(table[i], disjunct{kind: kind}, disjunct{kind: kind, truth: true})
				case has:
					table[i] = append(table[i], disjunct{kind: kind})
				case kind == jsonvalue.Number && types&integerType != 0:
					table[i] = append(table[i], disjunct{kind: kind, numbers: integers})
				}
			}
		}
		return table
	}()
	everything = disjunctsOf[allTypes]
)

func objectDisjunct(rule objectRule) disjunct {
	return disjunct{kind: jsonvalue.Object, objects: []*objectRule{rule.indexed()}}
}

func arrayDisjunct(rule arrayRule) disjunct {
	return disjunct{kind: jsonvalue.Array, arrays: []*arrayRule{&rule}}
}

func stringDisjunct(rule stringRule) disjunct {
	return disjunct{kind: jsonvalue.String, strings: &rule}
}

func (d disjunct) isContainer() bool { return d.kind >= jsonvalue.Array }

func (d disjunct) withCheck(n *node) disjunct {
	d.checks = d.checks.with(n)
	return d
}
