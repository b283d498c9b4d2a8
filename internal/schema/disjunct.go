package schema

import (
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/regex"
	"github.com/flangeway/flangeway/internal/schema/decimal"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// A disjunct is a set of values of one kind, with no logic left at its own level. Only
// the fields of its kind are set, and nil means no constraint. Disjuncts and all that
// they point to are immutable, so they are shared freely.
type disjunct struct {
	kind    jsonvalue.Kind
	truth   bool // which boolean
	plain   bool // a number without a point or an exponent, as draft 4's integers are
	numbers *decimal.Set
	strings *stringRule
	arrays  []*arrayRule  // all must hold
	objects []*objectRule // all must hold
	checks  *check        // of an array or an object only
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

// A stringRule is the strings that satisfy all of its fields.
type stringRule struct {
	min, max int // in characters
	finite   bool
	values   []string // sorted; the only strings allowed, if finite
	excluded []string // sorted
	patterns []pattern
	quote    *quote // may be nil
}

// A pattern is a regular set of strings, or a set that lies between two. Only a
// string in inner surely has it, and only one outside outer surely does not.
type pattern struct {
	inner, outer *regex.Pattern
	negated      bool
	escapes      Escapes // that the string may be spelt with
}

// An arrayRule is what one subschema says of an array. Rules are listed and not merged,
// since each one's rest starts after its own prefix.
type arrayRule struct {
	min, max         int
	prefix           []*node // an entry may be nil
	rest             *node   // for the items after the prefix; may be nil
	contains         *contains
	unique           bool
	evaluatesNothing bool // unevaluatedItems takes no notice of it
}

// contains counts the items from an index on that match a node.
type contains struct {
	node      *node
	from      int
	min, max  int
	evaluates bool // unevaluatedItems skips the matches, as it does from draft 2020-12 on
}

// An objectRule is what one subschema says of an object. Rules are listed and not merged,
// since each one's additional depends on its own properties and patterns.
type objectRule struct {
	min, max         int
	required         []string
	order            []string // of the keys that come first; if there is one, the other known keys keep their order too
	properties       []property
	index            map[string]*node // of many properties
	patterns         []patternProperty
	additional       *node // additionalProperties; may be nil
	names            *node // propertyNames; may be nil
	witness          *witness
	evaluatesNothing bool // unevaluatedProperties takes no notice of it
	testOnly         bool // it tests an object and does not describe it, so closing takes no notice of it
	hasProperties    bool // the keyword is there, even if it is empty

	source *jsonvalue.Value // the subschema with that keyword, for its annotations
}

type property struct {
	name  string
	value *node
}

type patternProperty struct {
	pattern *regex.Pattern
	value   *node
}

// A witness asks for some member with such a key and such a value. No keyword says that;
// it is the negation of one that speaks of all members, such as additionalProperties.
type witness struct{ key, value *node }

func (r *arrayRule) item(i int) *node {
	if i < len(r.prefix) {
		return r.prefix[i]
	}
	return r.rest
}

// indexed must be called once the rule has all its properties.
func (r *objectRule) indexed() *objectRule {
	const maxScanned = 16
	if len(r.properties) > maxScanned {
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
func (r *objectRule) appendValue(m *machine.Meter, nodes []*node, key string) []*node {
	start := len(nodes)
	if value := r.property(key); value != nil {
		nodes = append(nodes, value)
	}
	for _, p := range r.patterns {
		if must(p.pattern.Match(m, key)) {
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
	allTypes            = integerType - 1 // numbers include the integers
	typeSets            = 2 * integerType // how many there are
)

func typeOf(kind jsonvalue.Kind) typeSet { return 1 << kind }

var (
	integers = decimal.MultiplesOf(decimal.One)

	// disjunctsOf holds the unconstrained disjuncts of each typeSet.
	disjunctsOf = func() (table [typeSets][]disjunct) {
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

// isEverything reports whether disjuncts is the shared slice everything, not a copy of it.
func isEverything(disjuncts []disjunct) bool {
	return len(disjuncts) == len(everything) && &disjuncts[0] == &everything[0]
}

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
