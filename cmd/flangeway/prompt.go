package main

import (
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/flangeway/flangeway/cmd/flangeway/internal/files"
	"github.com/flangeway/flangeway/cmd/flangeway/internal/question"
	"github.com/flangeway/flangeway/decode"
)

// promptFlags say how a question is put to the model.
type promptFlags struct {
	system              string
	noChat, hideGrammar bool
}

func (f *promptFlags) register(flags *pflag.FlagSet) {
	flags.StringVarP(&f.system, "system", "s", "", "put the system message `TEXT` before the prompt")
	flags.BoolVar(&f.noChat, "no-chat", false, "do not use the model's chat template")
	flags.BoolVar(&f.hideGrammar, "hide-grammar", false, "do not show the model the grammar")
}

func (f *promptFlags) layout(model decode.Model) question.Layout {
	return question.Layout{Chat: !f.noChat && hasChatTemplate(model), HideGrammar: f.hideGrammar}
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
