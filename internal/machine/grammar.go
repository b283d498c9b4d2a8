package machine

// Grammar is the representation of grammar.Grammar. The two convert to each
// other, and since a conversion drops methods, only this module sees inside.
type Grammar struct {
	machine Machine
	source  Source
}

// A Source is what a grammar was made from. A spec's has no text, and that of a
// grammar composed in Go is zero.
type Source struct {
	Language Language
	Text     string
	Loaded   []Document // the other documents that a schema refers to
}

// A Document is a text that a loader gave for a URI.
type Document struct{ URI, Text string }

// A Language is a way to write a grammar, named as in a message.
type Language string

// The languages.
const (
	Spec       Language = "spec"
	JSONSchema Language = "JSON Schema"
	Regexp     Language = "regular expression"
	GBNF       Language = "GBNF"
	Lark       Language = "Lark"
)

// NewGrammar wraps a machine and its source.
func NewGrammar(m Machine, source Source) *Grammar {
	return &Grammar{machine: m, source: source}
}

// Machine returns the grammar's machine, or nil for a nil or zero Grammar.
func (g *Grammar) Machine() Machine {
	if g == nil {
		return nil
	}
	return g.machine
}

// Source returns what the grammar was made from.
func (g *Grammar) Source() Source {
	if g == nil {
		return Source{}
	}
	return g.source
}
