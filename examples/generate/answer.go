package main

import (
	"context"
	"encoding/json"
	"time"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/engines"
	"github.com/flangeway/flangeway/engines/astro"
)

// An answerer holds what all questions have in common.
type answerer struct {
	model    decode.Model
	options  []decode.Option
	registry *engines.Registry
}

func newAnswerer(model decode.Model, opts ...decode.Option) (*answerer, error) {
	registry, err := engines.New(astro.Sims()...)
	return &answerer{model, opts, registry}, err
}

// An answer has a result or an error.
type answer struct {
	Question   string             `json:"question"`
	Spec       json.RawMessage    `json:"spec,omitempty"`
	Result     engines.Result     `json:"result,omitzero"`
	Doubts     []engines.Doubt    `json:"doubts,omitzero"`
	Confidence map[string]float64 `json:"confidence,omitzero"`
	Error      string             `json:"error,omitzero"`
	Tokens     int                `json:"tokens"`
	Seconds    float64            `json:"seconds"`
}

func (a *answerer) ask(ctx context.Context, question string) answer {
	if err := checkText(question); err != nil {
		return answer{Question: question, Error: err.Error()}
	}
	start := time.Now()
	got, err := a.registry.Ask(ctx, a.model, question, a.options...)
	out := answer{
		Question: question, Spec: json.RawMessage(got.Generation.Text), Result: got.Result, Doubts: got.Doubts,
		Confidence: got.Confidence, Tokens: got.Generation.OutputTokens, Seconds: time.Since(start).Round(time.Millisecond).Seconds(),
	}
	if err != nil {
		out.Error = err.Error()
	}
	return out
}
