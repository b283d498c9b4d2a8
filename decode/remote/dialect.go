package remote

import (
	"encoding/json"

	"github.com/flangeway/flangeway/decode/internal/typed"
	"github.com/flangeway/flangeway/decode/remote/internal/translate"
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
	if j.exact == typed.AnyText() {
		return fields{}, nil
	}
	sent, err := translate.Grammar(j.exact, translate.Server(d))
	switch {
	case err != nil:
		return nil, err
	case sent.Kind == translate.Schema:
		return d.schemaFields(sent.Text, chat), nil
	case sent.Kind == translate.Rules:
		return d.gbnfFields(sent.Text), nil
	case d == VLLM:
		return vllmFields("regex", sent.Text), nil
	}
	return fields{"regex": sent.Text}, nil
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

func lacking(what string) error {
	return unsupportedf("OpenAI's API has no field for %s; if the server is vLLM, SGLang or llama.cpp, name its dialect", what)
}
