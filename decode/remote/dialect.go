package remote

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/flangeway/flangeway/decode/remote/internal/translate"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/request"
)

// A Dialect is the set of request fields that a kind of server reads.
type Dialect string

// The dialects. The first three are spelled as their servers name themselves.
const (
	VLLM     Dialect = "vllm"
	SGLang   Dialect = "sglang"
	LlamaCpp Dialect = "llamacpp"
	Ollama   Dialect = "ollama" // no grammar but a JSON Schema
	OpenAI   Dialect = "openai" // only the fields of OpenAI's own API, so no grammar but a JSON Schema

	// SGLangFlangeway is SGLang under --grammar-backend flangeway. It enforces all of a grammar, so that is sent unchanged.
	SGLangFlangeway Dialect = "sglang+flangeway"
)

// isExtended reports whether d has fields for grammars and sampling beyond OpenAI's.
func (d Dialect) isExtended() bool { return d == VLLM || d == SGLang || d == LlamaCpp }

// fields are the members of a request's body.
type fields map[string]any

// noPenalties switch off what a model's own files or a server's flags may ask for. In this
// process there is no penalty, and one is at odds with JSON, which has to repeat itself.
var noPenalties = map[Dialect]fields{
	VLLM:     {"repetition_penalty": 1},
	SGLang:   {"repetition_penalty": 1},
	LlamaCpp: {"repeat_penalty": 1, "presence_penalty": 0, "frequency_penalty": 0},
	Ollama:   {"presence_penalty": 0, "frequency_penalty": 0},
}

// samplingFields spells out the defaults too, since each server has its own.
func (s *Server) samplingFields(o request.Options) (fields, error) {
	d := s.dialect
	f := fields{"max_tokens": o.MaxTokens, "temperature": o.Temperature, "top_p": o.TopP}
	maps.Copy(f, noPenalties[d])
	switch {
	case o.Finish:
		return nil, unsupportedf("a server cannot finish a text within the token limit, so FinishWithinLimit does not apply")
	case d.isExtended(), s.ollamaAPI:
		f["top_k"], f["min_p"] = o.TopK, o.MinP
	case o.AskedTopK || o.MinP > 0 && o.Temperature > 0:
		return nil, d.lacks("top-k or min-p")
	}
	return f, nil
}

// noEffort is the reasoning_effort that switches reasoning off.
const noEffort = `"none"`

// variableFields hands variables to the chat template.
func (d Dialect) variableFields(variables map[string]json.RawMessage) (fields, error) {
	f := fields{}
	if d.isExtended() && len(variables) > 0 {
		f["chat_template_kwargs"] = variables
	}
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		switch value := variables[name]; {
		case name == "reasoning_effort" && d != LlamaCpp: // vLLM and SGLang lay out gpt-oss's prompt without a template
			f[name] = value
		case d.isExtended():
		case d == Ollama && name == "enable_thinking" && string(value) == "true": // a model that can think does
		case d == Ollama && name == "enable_thinking" && string(value) == "false":
			f["reasoning_effort"] = json.RawMessage(noEffort)
		default:
			return nil, d.lacks("the template variable " + name)
		}
	}
	return f, nil
}

// translate returns what the server is sent for a grammar.
func (s *Server) translate(g *grammar.Grammar) (translate.Constraint, error) {
	if s.hasOurMasks {
		return translate.Unchanged(g)
	}
	return translate.Grammar(g, translate.Server(s.dialect))
}

// translateArguments returns what the server is sent for a tool's schema, if it is of some dialect.
func (s *Server) translateArguments(g *grammar.Grammar, d Dialect) (translate.Constraint, error) {
	if s.hasOurMasks {
		return translate.UnchangedArguments(g)
	}
	return translate.Arguments(g, translate.Server(d))
}

// grammarFields asks the server to keep to a constraint.
func (s *Server) grammarFields(sent translate.Constraint, chat bool) (fields, error) {
	switch d := s.dialect; {
	case !chat && (d == Ollama && !s.ollamaAPI || s.isOpenAIs()):
		// Ollama would pass over the field without a word.
		return nil, d.lacks("a grammar under a Text or Tokens prompt, so give a Chat")
	case sent.Kind == translate.Schema:
		return d.schemaFields(sent, chat), nil
	case sent.Kind == translate.Rules && s.hasOurMasks:
		// A structural tag lets the model write a marker as a special token, which the check here must see.
		return fields{"ebnf": sent.Text, "skip_special_tokens": false}, nil
	case sent.Kind == translate.Rules:
		return d.gbnfFields(sent.Text), nil
	case d == VLLM:
		return vllmFields("regex", sent.Text), nil
	}
	return fields{"regex": sent.Text}, nil
}

func (d Dialect) schemaFields(sent translate.Constraint, chat bool) fields {
	switch raw := json.RawMessage(sent.Text); {
	case chat, !d.isExtended():
		return fields{"response_format": fields{"type": "json_schema", "json_schema": fields{"name": "answer", "strict": sent.Strict, "schema": raw}}}
	case d == VLLM:
		return vllmFields("json", raw)
	case d == SGLang:
		return fields{"json_schema": sent.Text}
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

// lacks is the error for what Ollama's or OpenAI's API cannot say.
func (d Dialect) lacks(what string) error {
	if d == Ollama {
		return unsupportedf("this API of Ollama's has no field for %s", what)
	}
	return unsupportedf("OpenAI's API has no field for %s; if the server is vLLM, SGLang or llama.cpp, name its dialect", what)
}
