package notation

import (
	"fmt"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/rules"
)

// Names holds the rules of the grammar that a scanner reads.
type Names struct {
	scanner *Scanner
	entries map[string]*entry
	order   []*entry // by first mention, so that errors do not depend on a map's order
}

// Until it is defined, an entry's Offset is that of its first use.
type entry struct {
	rules.Rule
	defined bool
}

// NewNames returns an empty table, which reports its faults to a scanner.
func NewNames(s *Scanner) *Names { return &Names{scanner: s, entries: map[string]*entry{}} }

// Use returns the rule of a name. It has no body before its definition is read.
func (n *Names) Use(name string, offset int) *rules.Rule { return &n.entry(name, offset).Rule }

// Define returns the rule of a name, for the caller to give it a body.
func (n *Names) Define(name string, offset int) *rules.Rule {
	e := n.entry(name, offset)
	if e.defined {
		n.scanner.Failf(offset, "%q is defined twice, first on line %d", name, n.scanner.Line(e.Offset))
	}
	e.Offset, e.defined = offset, true
	return &e.Rule
}

func (n *Names) entry(name string, offset int) *entry {
	e := n.entries[name]
	if e == nil {
		e = &entry{Rule: rules.Rule{Name: name, Offset: offset}}
		n.entries[name] = e
		n.scanner.Spend(offset, PartCost)
		n.order = append(n.order, e)
	}
	return e
}

// Undefined returns the first rule that is used and not defined, or nil.
func (n *Names) Undefined() *rules.Rule {
	for _, e := range n.order {
		if !e.defined {
			return &e.Rule
		}
	}
	return nil
}

// Root checks that all names are defined, and returns the rule that a text starts from.
func (n *Names) Root(name string) *rules.Rule {
	if rule := n.Undefined(); rule != nil {
		n.scanner.Failf(rule.Offset, "%q is not defined%s", rule.Name, n.suggest(rule.Name))
	}
	if n.entries[name] == nil {
		n.scanner.Failf(0, "there is no rule %q, which the whole text must match", name)
	}
	return n.Use(name, 0)
}

// suggest asks after the defined name that is nearest to another, if it is near enough
// to be a slip.
func (n *Names) suggest(name string) (question string) {
	const longest, mostTried = 100, 2000 // a distance takes quadratic time
	least := min(len(name)/3, 3) + 1
	for _, e := range n.order[:min(len(n.order), mostTried)] {
		if !e.defined || max(len(name), len(e.Name)) > longest {
			continue
		}
		if d := machine.EditDistance(name, e.Name); d < least {
			least, question = d, fmt.Sprintf("; did you mean %q?", e.Name)
		}
	}
	return question
}
