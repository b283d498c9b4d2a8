package machine

// Compiled is what a grammar holds.
type Compiled struct {
	Machine Machine
	Source  Source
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

// Wrap is the inverse of [Of]: Wrap[grammar.Grammar] makes a grammar.
func Wrap[G public](m Machine, source Source) *G { return &G{Compiled{m, source}} }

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
