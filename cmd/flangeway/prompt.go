package main

import (
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/flangeway/flangeway/decode"
)

// A question is what the user asks, and the form that the answer must have.
type question struct {
	system, text string
	format       *format
}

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

// layout returns the function that makes a question into a prompt for the model.
func (f *promptFlags) layout(model backend) func(question) decode.Prompt {
	chat := !f.noChat && model.hasChatTemplate()
	return func(q question) decode.Prompt {
		shown := *q.format
		if f.hideGrammar {
			shown = format{}
		}
		messages := conversation(q, shown)
		prompt := decode.Chat(messages...)
		if !chat {
			prompt = decode.Text(transcript(messages))
		}
		if shown.schema != nil {
			return prompt.WithSchema(shown.schema)
		}
		return prompt
	}
}

// conversation opens the user's first turn with the instructions. As a system message
// they would displace the template's own, and some templates refuse one.
func conversation(q question, shown format) (messages []decode.Message) {
	say := func(role decode.Role, texts ...string) {
		messages = append(messages, decode.Message{Role: role, Content: paragraphs(texts...)})
	}
	if q.system != "" {
		say(decode.System, q.system)
	}
	opening := shown.instructions
	for _, e := range shown.examples {
		say(decode.User, opening, e.asked)
		say(decode.Assistant, e.answer)
		opening = ""
	}
	say(decode.User, opening, q.text)
	return messages
}

// transcript is a conversation for a model without a chat template.
func transcript(messages []decode.Message) string {
	var texts []string
	for _, m := range messages {
		texts = append(texts, m.Content)
	}
	if slices.ContainsFunc(messages, func(m decode.Message) bool { return m.Role == decode.Assistant }) {
		return paragraphs(texts...) + "\n\n" // as before each example's answer
	}
	return paragraphs(texts...)
}

func paragraphs(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n\n")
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
		part := file{"the prompt", arg}
		if arg == "-" {
			var err error
			if part, err = c.read(arg); err != nil {
				return "", err
			}
			part.text = strings.TrimRight(part.text, "\n")
		}
		if err := checkText(part); err != nil {
			return "", err
		}
		parts = append(parts, part.text)
	}
	prompt := paragraphs(parts...)
	if strings.TrimSpace(prompt) == "" {
		return "", usagef("the prompt is empty")
	}
	return prompt, nil
}
