package main

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/flangeway/flangeway/cmd/flangeway/internal/files"
	"github.com/flangeway/flangeway/cmd/flangeway/internal/question"
	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// promptFlags say how a question is put to the model.
type promptFlags struct {
	system              string
	noChat, hideGrammar bool
	variables           variables // only run has the flag
}

// variables are a chat template's, as the values of a flag.
type variables map[string]json.RawMessage

func (variables) Type() string { return "variable" }

func (v variables) String() string { return strings.Join(slices.Sorted(maps.Keys(v)), " ") }

// Set takes a value that is not JSON as a string.
func (v *variables) Set(text string) error {
	name, value, ok := strings.Cut(text, "=")
	if !ok || name == "" {
		return errors.New("expected NAME=VALUE")
	}
	if !json.Valid([]byte(value)) {
		value = jsonvalue.Quote(value)
	}
	if *v == nil {
		*v = variables{}
	}
	(*v)[name] = json.RawMessage(value)
	return nil
}

func (f *promptFlags) register(flags *pflag.FlagSet) {
	flags.StringVarP(&f.system, "system", "s", "", "put the system message `TEXT` before the prompt")
	flags.BoolVar(&f.noChat, "no-chat", false, "do not use the model's chat template")
	flags.BoolVar(&f.hideGrammar, "hide-grammar", false, "do not show the model the grammar")
}

func (f *promptFlags) layout(model decode.Model) question.Layout {
	isChat := f.variables != nil || !f.noChat && hasChatTemplate(model) // so that variables without a template are an error
	return question.Layout{Chat: isChat, HideGrammar: f.hideGrammar, Variables: f.variables}
}

// readPrompt returns the prompt that the arguments give: PROMPT, standard input for
// "-" or for none, or the two as paragraphs.
func (c *console) readPrompt(args []string) (string, error) {
	switch {
	case len(args) == 0 && isTerminal(c.stdin):
		return "", usagef("give a prompt, as an argument or on standard input")
	case len(args) == 0:
		args = []string{"-"}
	case len(args) > 2 || len(args) == 2 && !slices.Contains(args, "-"):
		return "", usagef("found %d arguments, expected one prompt; put it in quotes", len(args))
	}
	var parts []string
	for _, arg := range args {
		part := files.File{Name: "the prompt", Text: arg}
		if arg == "-" {
			var err error
			if part, err = c.read(arg); err != nil {
				return "", err
			}
			part.Text = strings.TrimRight(part.Text, "\n")
		} else if err := files.CheckText(part.Name, part.Text); err != nil {
			return "", err
		}
		parts = append(parts, part.Text)
	}
	prompt := question.Paragraphs(parts...)
	if strings.TrimSpace(prompt) == "" {
		return "", usagef("the prompt is empty")
	}
	return prompt, nil
}
