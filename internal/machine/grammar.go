package machine

// Grammar is the representation of grammar.Grammar. The two convert to each
// other, and since a conversion drops methods, only this module sees inside.
type Grammar struct {
	machine Machine
	schema  string
}

// NewGrammar wraps a machine and the JSON Schema it came from, if any.
func NewGrammar(m Machine, schema string) *Grammar {
	return &Grammar{machine: m, schema: schema}
}

// Machine returns the grammar's machine, or nil for a nil or zero Grammar.
func (g *Grammar) Machine() Machine {
	if g == nil {
		return nil
	}
	return g.machine
}

// Source returns the JSON Schema that the grammar came from, or "".
func (g *Grammar) Source() string {
	if g == nil {
		return ""
	}
	return g.schema
}
