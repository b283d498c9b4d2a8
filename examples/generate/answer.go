package main

import (
	"context"
	"encoding/json"
	"time"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/engines"
	"github.com/flangeway/flangeway/engines/astro"
	"github.com/flangeway/flangeway/grammar"
)

// An answerer holds what all questions have in common.
type answerer struct {
	generate generator
	registry *engines.Registry
	grammar  *grammar.Grammar
}

func newAnswerer(generate generator) (*answerer, error) {
	registry, err := engines.New(astro.Sims()...)
	if err != nil {
		return nil, err
	}
	g, err := registry.Grammar(grammar.Strict())
	if err != nil {
		return nil, err
	}
	return &answerer{generate, registry, g}, nil
}

// prompt teaches by example. Only its end depends on the question, so the model
// computes the rest once and reuses it.
func (a *answerer) prompt(question string) decode.Prompt {
	messages := []decode.Message{{Role: decode.System, Content: a.registry.Instructions()}}
	for _, e := range a.registry.ExamplesFor(question) {
		messages = append(messages,
			decode.Message{Role: decode.User, Content: e.Question},
			decode.Message{Role: decode.Assistant, Content: e.Spec})
	}
	return decode.Chat(append(messages, decode.Message{Role: decode.User, Content: question})...)
}

// An answer has a result or an error.
type answer struct {
	Question string          `json:"question"`
	Spec     json.RawMessage `json:"spec,omitzero"`
	Result   engines.Result  `json:"result,omitzero"`
	Error    string          `json:"error,omitzero"`
	Tokens   int             `json:"tokens"`
	Seconds  float64         `json:"seconds"`
}

// ask has the model write a spec under the grammar, and runs it.
func (a *answerer) ask(ctx context.Context, question string) answer {
	if err := checkText(question); err != nil {
		return answer{Question: question, Error: err.Error()}
	}
	start := time.Now()
	spec, err := a.generate(ctx, a.prompt(question), a.grammar)

	out := answer{Question: question, Tokens: spec.OutputTokens}
	if err == nil {
		out.Spec = json.RawMessage(spec.Text)
		out.Result, err = a.registry.Run(ctx, spec.Text)
	}
	if err != nil {
		out.Error = err.Error()
	}
	out.Seconds = time.Since(start).Round(time.Millisecond).Seconds()
	return out
}
