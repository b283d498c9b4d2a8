//go:build cgo

package main

import (
	"errors"
	"math"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/machine/settings"
)

// options are those of a schema, and what only the library's caller may say. docs/python.md lists them.
type options struct {
	settings.Written
	MaxWhitespace     *int   `json:"max_whitespace"`
	LeadingWhitespace *bool  `json:"leading_whitespace"`
	MaxRollback       *int   `json:"max_rollback"`
	ReasoningEnd      string `json:"reasoning_end"`
	ReasoningBudget   *int   `json:"reasoning_budget"`
	Limits            struct {
		Size           int `json:"size"`
		Elements       int `json:"elements"`
		Depth          int `json:"depth"`
		TextDepth      int `json:"text_depth"`
		Digits         int `json:"digits"`
		AutomatonBytes int `json:"automaton_bytes"`
		Alternatives   int `json:"alternatives"`
		Work           int `json:"work"`
	} `json:"limits"`
}

func readOptions(text string) (o options, _ error) {
	if text == "" {
		return o, nil
	}
	switch err := settings.Decode(text, &o); {
	case err != nil:
		return o, err
	case o.MaxWhitespace != nil && *o.MaxWhitespace < 1:
		return o, errors.New(`the option "max_whitespace" must be at least 1; "compact" allows none`)
	case o.MaxRollback != nil && *o.MaxRollback < 0:
		return o, errors.New(`the option "max_rollback" must not be negative`)
	case o.ReasoningBudget != nil && (o.ReasoningEnd == "" || *o.ReasoningBudget < 0):
		return o, errors.New(`the option "reasoning_budget" must not be negative, and needs "reasoning_end"`)
	}
	return o, nil
}

func (o options) apply(g *settings.Grammar) {
	o.Apply(g)
	g.Machine.NoLeadingSpace = o.LeadingWhitespace != nil && !*o.LeadingWhitespace
	if o.MaxWhitespace != nil {
		g.Machine.MaxSpace = min(*o.MaxWhitespace, math.MaxInt32)
	}
}

func (o options) compile(compile compiler, source []byte, v *constraint.Vocabulary) (*compiled, error) {
	limits := grammar.WithLimits(grammar.Limits(o.Limits))
	g, err := compile(source, o.apply, limits)
	if err == nil && o.ReasoningEnd != "" {
		budget := grammar.Unbounded
		if o.ReasoningBudget != nil {
			budget = *o.ReasoningBudget
		}
		g, err = grammar.Reasoning(o.ReasoningEnd, budget, g, limits)
	}
	if err != nil {
		return nil, err
	}
	var history constraint.Option
	if o.MaxRollback != nil {
		history = constraint.MaxRollback(*o.MaxRollback)
	}
	c, err := constraint.New(g, v, history)
	return &compiled{c, g}, err
}
