// Package translate says what a server is sent for a grammar. The server gets only what it reads
// as we mean it, so it may allow more texts than the grammar does, and the caller checks the rest.
//
// Nothing is sent as it was written. A schema is written anew from its outline, in which references
// are resolved and logic is multiplied out. Any other grammar is written from its rules, by package ebnf.
//
//	shape.go       outlines, with their alternatives joined where there are many
//	engine.go      how each server reads a schema
//	schema.go      shapes as a schema; scalar.go has strings and numbers, and annotation.go descriptions
//	strict.go      OpenAI's strict mode; restore.go maps its answers back
//	rules.go       our rules as an engine's; rules_json.go has the schemas among them
//	unchanged.go   the exception: a server that has our own masks
package translate

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/flangeway/flangeway/decode/remote/internal/ebnf"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/earley"
	"github.com/flangeway/flangeway/internal/machine/jsonmachine"
	"github.com/flangeway/flangeway/internal/machine/rules"
	"github.com/flangeway/flangeway/internal/machine/specmachine"
	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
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

	plan      *plan // nil if values are written as the grammar has them
	isWrapped bool  // the root is the one member of an object
}

// Grammar returns what a server is sent for g. The error wraps [errors.ErrUnsupported] if it can be sent nothing.
func Grammar(g *grammar.Grammar, to Server) (Constraint, error) {
	inner := machine.Of(g)
	takesRules := to != OpenAI && to != Ollama
	switch m := inner.Machine.(type) {
	case *jsonmachine.Machine:
		return ofSchema(m.Schema, to, false), nil
	case *specmachine.Machine:
		if takesRules {
			return Constraint{Kind: Rules, Text: m.GBNF()}, nil
		}
	case *earley.Machine:
		if takesRules {
			return ofRules(m.Root(), inner.Source.Language, to)
		} else if inner.Source.AnyOf != "" {
			return ofChoice(m.Submachines(), to), nil
		}
	default:
		return Constraint{}, errors.New("it is zero")
	}
	return Constraint{}, unsupportedf("this API has no field for a %s grammar; if the server is vLLM, SGLang or llama.cpp, name its dialect",
		cmp.Or(inner.Source.Language, "composed"))
}

// Arguments returns the "parameters" that a server is sent for a tool, given the grammar of the tool's
// schema. They are one object, and since the model reads them, they word what the engine is not sent.
func Arguments(g *grammar.Grammar, to Server) (Constraint, error) {
	m, ok := machine.Of(g).Machine.(*jsonmachine.Machine)
	if !ok {
		return Constraint{}, errors.New("it is not that of a schema")
	}
	return ofSchema(m.Schema, to, true), nil
}

func ofSchema(s *schema.Schema, to Server, forTool bool) Constraint {
	w := newSchemaWriter(to, s.Document(), forTool)
	root := w.shapes.of(schema.Values{s.Root})
	if forTool {
		if root == nil || len(root.Objects) == 0 {
			root = anyShape
		}
		root = &shape{Objects: []schema.ObjectOutline{joinObjects(root.Objects)}}
	}
	return w.constraint(root, s.IsOfGoType())
}

// ofChoice returns the one schema of a composition that only chooses among schemas.
func ofChoice(schemas []machine.Machine, to Server) Constraint {
	var values schema.Values
	areOfGoTypes := true
	for _, m := range schemas {
		s := m.(*jsonmachine.Machine).Schema
		values, areOfGoTypes = append(values, s.Root), areOfGoTypes && s.IsOfGoType()
	}
	w := newSchemaWriter(to, nil, false)
	return w.constraint(w.shapes.of(values), areOfGoTypes)
}

func (w *schemaWriter) constraint(root *shape, isOfGoType bool) Constraint {
	if w.engine == openAI {
		return w.forOpenAI(root, isOfGoType)
	}
	return Constraint{Kind: Schema, Text: jsonvalue.Write(new(w.whole(root, false))), Strict: true}
}

func ofRules(root *rules.Rule, language machine.Language, to Server) (Constraint, error) {
	if p, ok := root.Body.(rules.Pattern); ok && language == machine.Regexp && to != LlamaCpp && ebnf.IsPlain(p.Pattern) {
		// A server may take an empty field for none. Rules write a long class only once.
		const longest = 100_000
		e := ebnf.Widened(p.Pattern)
		if source := ebnf.Regexp(e); source != "" && len(source) <= longest && ebnf.Counted(e) <= ebnf.MostCount {
			return Constraint{Kind: Regexp, Text: source}, nil
		}
	}
	write, inJSON := ebnf.EBNF, ebnf.InJSONUncounted
	if to == LlamaCpp {
		write, inJSON = ebnf.GBNF, ebnf.InJSON
	}
	e, err := convert(root, inJSON)
	if err != nil {
		return Constraint{}, err
	}
	source, err := write(e)
	if err != nil {
		return Constraint{}, unsupportedf("%v", err)
	}
	return Constraint{Kind: Rules, Text: source}, nil
}

type unsupportedError string

func unsupportedf(format string, args ...any) error {
	return unsupportedError(fmt.Sprintf(format, args...))
}

func (e unsupportedError) Error() string { return string(e) }
func (unsupportedError) Unwrap() error   { return errors.ErrUnsupported }
