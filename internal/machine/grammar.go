package machine

// Compiled is what a grammar holds.
type Compiled struct {
	Machine Machine
	Source  Source
	Codec   Codec // nil unless the grammar is that of a Go type
}

// A Codec carries Go values to and from the texts of a Go type's grammar. It is safe
// for concurrent use.
type Codec interface {
	Marshal(v any) (string, error)
	Unmarshal(text string, v any) error
	// IsCurrent reports whether the type's methods still supply the schemas that the grammar has.
	IsCurrent() bool
}

// Grammar is the underlying type of grammar.Grammar. It has no exported field and no
// method, so only this module sees inside, through [Of].
type Grammar struct{ compiled Compiled }

// public matches grammar.Grammar, which this package cannot import.
type public interface{ ~struct{ compiled Compiled } }

// Of returns what a *grammar.Grammar holds. That is zero for a nil or zero grammar.
func Of[G public](g *G) Compiled {
	if g == nil {
		return Compiled{}
	}
	return Grammar(*g).compiled
}

// Wrap makes a grammar, as Wrap[grammar.Grammar].
func Wrap[G public](m Machine, source Source) *G {
	return WrapCompiled[G](Compiled{Machine: m, Source: source})
}

// WrapCompiled is the inverse of [Of]. A copy with another machine keeps its codec.
func WrapCompiled[G public](c Compiled) *G { return &G{c} }

// A Source is what a grammar was made from. A spec's has no text, and that of a
// grammar composed in Go has no language.
type Source struct {
	Language Language
	Text     string
	Loaded   []Document // the other documents that a schema refers to
	AnyOf    string     // the schema of a composition that only chooses among schemas
	Offer    *Offer     // nil unless the grammar is that of a set of tools

	HasOptions bool // the schemas within Text were compiled under options that it does not show
}

// A Document is a text that a loader gave for a URI.
type Document struct{ URI, Text string }

// A Language is a way to write a grammar, named as in a message.
type Language string

// The languages.
const (
	Spec          Language = "spec"
	JSONSchema    Language = "JSON Schema"
	Regexp        Language = "regular expression"
	GBNF          Language = "GBNF"
	Lark          Language = "Lark"
	StructuralTag Language = "structural tag"
)
