package remote

import (
	"encoding/json"
	"errors"

	"github.com/flangeway/flangeway/decode/internal/typed"
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/specmachine"
	"github.com/flangeway/flangeway/internal/request"
)

// A Dialect is the set of request fields that a kind of server reads.
type Dialect string

// The dialects. The first three are spelled as their servers name themselves.
const (
	VLLM     Dialect = "vllm"
	SGLang   Dialect = "sglang"
	LlamaCpp Dialect = "llamacpp"
	OpenAI   Dialect = "openai" // only the fields of OpenAI's own API, so no grammar but a JSON Schema
)

// isExtended reports whether d has fields for grammars and sampling beyond OpenAI's.
func (d Dialect) isExtended() bool { return d == VLLM || d == SGLang || d == LlamaCpp }

// fields are the members of a request's body.
type fields map[string]any

// samplingFields spells out the defaults too, since each server has its own.
func (d Dialect) samplingFields(o request.Options) (fields, error) {
	f := fields{"max_tokens": o.MaxTokens, "temperature": o.Temperature, "top_p": o.TopP}
	switch {
	case o.Finish:
		return nil, unsupportedf("a server cannot finish a text within the token limit")
	case d.isExtended():
		f["top_k"], f["min_p"] = o.TopK, o.MinP
	case o.AskedTopK || o.MinP > 0 && o.Temperature > 0:
		return nil, lacking("top-k or min-p")
	}
	return f, nil
}

// grammarFields asks a server to keep to a judge's grammar.
func (d Dialect) grammarFields(j judge, chat bool) (fields, error) {
	g := machine.Of(j.exact)
	switch source := g.Source; {
	case j.exact == typed.AnyText():
		return fields{}, nil
	case g.Machine == nil:
		return nil, errors.New("it is zero")
	case source.Language == machine.JSONSchema:
		schema, err := d.schema(j.loose)
		return d.schemaFields(schema, chat), err
	case source.Language == machine.Lark:
		return nil, unsupportedf("servers have no common field for Lark; write it as GBNF")
	case source.Language == machine.StructuralTag:
		return nil, unsupportedf("a structural tag is enforced only on a model in this process")
	case source.Language == "":
		return nil, unsupportedf("it is composed in Go; write it as GBNF")
	case !d.isExtended():
		return nil, lacking("a " + string(source.Language) + " grammar")
	case source.Language == machine.Regexp:
		return d.regexpFields(source.Text)
	case source.Language == machine.Spec:
		return d.gbnfFields(g.Machine.(*specmachine.Machine).GBNF()), nil
	case namesTokens(g.Machine):
		return nil, unsupportedf("it names tokens, and a server's text does not show them")
	default:
		return d.gbnfFields(source.Text), nil
	}
}

func (d Dialect) schemaFields(schema string, chat bool) fields {
	switch raw := json.RawMessage(schema); {
	case chat, d == OpenAI:
		return fields{"response_format": fields{"type": "json_schema", "json_schema": fields{"name": "answer", "strict": true, "schema": raw}}}
	case d == VLLM:
		return vllmFields("json", raw)
	case d == SGLang:
		return fields{"json_schema": schema}
	default:
		return fields{"json_schema": raw}
	}
}

func (d Dialect) regexpFields(pattern string) (fields, error) {
	switch d {
	case VLLM:
		return vllmFields("regex", pattern), nil
	case SGLang:
		return fields{"regex": pattern}, nil
	}
	item, err := regexpAsGBNF(pattern)
	return d.gbnfFields("root ::= " + item + "\n"), err
}

func (d Dialect) gbnfFields(source string) fields {
	switch d {
	case VLLM:
		return vllmFields("grammar", source)
	case SGLang:
		return fields{"ebnf": source}
	}
	return fields{"grammar": source}
}

// vllmFields has the field that vLLM 0.12 removed beside its successor. A version passes over the one it lacks.
func vllmFields(kind string, value any) fields {
	return fields{"structured_outputs": fields{kind: value}, "guided_" + kind: value}
}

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

func lacking(what string) error {
	return unsupportedf("OpenAI's API has no field for %s; if the server is vLLM, SGLang or llama.cpp, name its dialect", what)
}
