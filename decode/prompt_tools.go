package decode

import (
	"errors"
	"fmt"

	"github.com/flangeway/flangeway/internal/request/prompts"
	"github.com/flangeway/flangeway/internal/toolform"
	"github.com/flangeway/flangeway/tool"
)

// A formTokenizer knows from its chat template how the model writes calls.
type formTokenizer interface {
	// ToolForm returns that form, and where a prompt leaves the model's thought.
	ToolForm(Prompt) (tool.Form, error)
}

// FitTools returns a set in the model's own form, and the prompt that offers it. Generate with that
// prompt and the set's grammar, and have the set parse the text.
//
// The form is found from the model's chat template, which also shows the tools and earlier calls. A model
// that has none gets ours, and the set's warnings say so if its template has a form that is unknown. A set that
// names a form keeps it. In each case the model may think first if its template has a way to, and must end a thought that the prompt opens.
func FitTools(model Model, prompt Prompt, tools *tool.Set) (Prompt, *tool.Set, error) {
	if _, isRemote := serverOf(model); isRemote {
		return Prompt{}, nil, fmt.Errorf("decode: %w: FitTools on a server, which keeps its chat template to itself", errors.ErrUnsupported)
	}
	if tools.Grammar() == nil {
		return Prompt{}, nil, errors.New("decode: the set of tools is not from tool.NewSet")
	}
	if model == nil || model.Tokenizer() == nil {
		return Prompt{}, nil, errors.New("decode: the model is nil, or has no tokenizer")
	}
	own, c := toolform.Wrap[tool.Form](toolform.Default), prompts.Of(prompt)
	if c.Err != nil {
		return Prompt{}, nil, c.Err
	}
	if t, ok := model.Tokenizer().(formTokenizer); ok && len(c.Messages) > 0 {
		var err error
		if own, err = t.ToolForm(prompt); err != nil {
			return Prompt{}, nil, fmt.Errorf("decode: encoding the prompt: %w", err)
		}
	}
	tools, err := tools.With(tool.InForm(toolform.Fit(tools.Form(), own)))
	if err != nil {
		return Prompt{}, nil, fmt.Errorf("decode: %w", err)
	}
	return prompt.WithTools(tools), tools, nil
}

// WithTools returns the prompt that shows a set of tools. If the set is in the form of the model's chat
// template, as one from [FitTools] may be, the template shows them.
//
// Otherwise the set's instructions end the system message that a [Chat] starts with, or else open the chat as the user's
// words, so they come before any earlier calls and stay a cached prefix as it grows. Those calls are written in the
// set's form. A [Text] stands between the instructions and a cue to answer. [Tokens] stay as they are.
func (p Prompt) WithTools(tools *tool.Set) Prompt {
	c := prompts.Of(p)
	if tools.Grammar() == nil || c.Err != nil {
		return p
	}
	if c.Tools = tools; c.Form != prompts.Chat || toolform.Of(tools.Form()).Implicit {
		c.Told = tools
		c = c.InWords()
	}
	return newPrompt(c)
}
