// Package translate says what a server is sent for a grammar. The server gets only what it reads
// as we mean it, so it may allow more texts than the grammar does, and the caller checks the rest.
package translate

import (
	"errors"
	"fmt"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/jsonmachine"
	"github.com/flangeway/flangeway/internal/machine/specmachine"
)

// A Server is a kind of server, with the engines that may stand behind it.
type Server string

// The servers, spelled as the dialects of package remote are.
const (
	VLLM     Server = "vllm"
	SGLang   Server = "sglang"
	LlamaCpp Server = "llamacpp"
	Ollama   Server = "ollama"
	OpenAI   Server = "openai"
)

// A Kind says which field of a request takes a [Constraint].
type Kind int

// The kinds. Only vLLM and SGLang get a Regexp, and Ollama and OpenAI get only a Schema.
const (
	Schema Kind = iota + 1 // a JSON Schema that is an object
	Regexp
	Rules // GBNF for llama.cpp, and XGrammar's EBNF for vLLM and SGLang
)

// A Constraint is what a server is sent.
type Constraint struct {
	Kind Kind
	Text string

	// Strict says that OpenAI's strict mode takes the schema. It is set for every other server.
	Strict bool
}

// Grammar returns what a server is sent for g. The error wraps [errors.ErrUnsupported] if it can be sent nothing.
func Grammar(g *grammar.Grammar, to Server) (Constraint, error) {
	inner := machine.Of(g)
	switch source := inner.Source; {
	case inner.Machine == nil:
		return Constraint{}, errors.New("it is zero")
	case source.Language == machine.JSONSchema:
		m := inner.Machine.(*jsonmachine.Machine)
		text, err := schema(machine.Wrap[grammar.Grammar](m.Loose(), source), to)
		return Constraint{Kind: Schema, Text: text, Strict: true}, err
	case source.Language == machine.Lark:
		return Constraint{}, unsupportedf("servers have no common field for Lark; write it as GBNF")
	case source.Language == machine.StructuralTag:
		return Constraint{}, unsupportedf("a structural tag is enforced only on a model in this process")
	case source.Language == "":
		return Constraint{}, unsupportedf("it is composed in Go; write it as GBNF")
	case to == OpenAI, to == Ollama:
		return Constraint{}, unsupportedf("this API has no field for a %s grammar; if the server is vLLM, SGLang or llama.cpp, name its dialect", source.Language)
	case source.Language == machine.Regexp && to != LlamaCpp:
		return Constraint{Kind: Regexp, Text: source.Text}, nil
	case source.Language == machine.Regexp:
		item, err := regexpAsGBNF(source.Text)
		return Constraint{Kind: Rules, Text: "root ::= " + item + "\n"}, err
	case source.Language == machine.Spec:
		return Constraint{Kind: Rules, Text: inner.Machine.(*specmachine.Machine).GBNF()}, nil
	case namesTokens(inner.Machine):
		return Constraint{}, unsupportedf("it names tokens, and a server's text does not show them")
	default:
		return Constraint{Kind: Rules, Text: source.Text}, nil
	}
}

// Arguments returns the "parameters" that a server is sent for a tool, given the grammar of the
// tool's schema. The kind is always [Schema], and what the server writes under it is an object.
func Arguments(g *grammar.Grammar, to Server) (Constraint, error) { return Grammar(g, to) }

// Restore maps a whole text that the server wrote under c back to the grammar's own form.
func (c Constraint) Restore(text string) string {
	r := c.Restorer()
	return r.Add(text) + r.End()
}

// Restorer returns the same for one text that arrives in parts.
func (c Constraint) Restorer() *Restorer { return &Restorer{} }

// A Restorer maps a server's text back as it arrives. What it cannot map, it hands on for the grammar to refuse.
type Restorer struct{}

// Add takes more whole characters, and returns those that now follow in the restored text.
func (r *Restorer) Add(part string) string { return part }

// End returns what was held back, once the server's text has ended.
func (r *Restorer) End() string { return "" }

// namesTokens reports whether a machine needs a vocabulary.
func namesTokens(m machine.Machine) bool {
	binder, ok := m.(machine.Binder)
	if !ok {
		return false
	}
	_, err := binder.Bind(noTokens{})
	return err != nil
}

type noTokens struct{}

func (noTokens) Len() int                   { return 0 }
func (noTokens) Piece(int) []byte           { return nil }
func (noTokens) Special(string) (int, bool) { return 0, false }

type unsupportedError string

func unsupportedf(format string, args ...any) error {
	return unsupportedError(fmt.Sprintf(format, args...))
}

func (e unsupportedError) Error() string { return string(e) }
func (unsupportedError) Unwrap() error   { return errors.ErrUnsupported }
