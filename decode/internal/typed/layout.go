package typed

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/internal/request/prompts"
	"github.com/flangeway/flangeway/internal/schema/goschema"
	"github.com/flangeway/flangeway/internal/schema/repair"
)

// A layout is the parts of a prompt for a typed answer.
type layout struct {
	given    prompts.Content
	request  string  // for JSON that follows a schema; may be empty
	source   *string // if the caller has named one
	examples []example
	isData   bool // the user's text is to be read, and so is set off from the request
}

type example struct{ prompt, output string }

func requestFor(schema []byte) (string, error) {
	if schema == nil {
		return "", nil
	}
	brief, err := goschema.Brief(string(schema))
	if err != nil {
		return "", fmt.Errorf("decode: the prompt's schema: %w", err)
	}
	return "Answer in JSON that follows this schema:\n" + brief, nil
}

// ShowSchema is decode.Prompt.WithSchema.
func ShowSchema(prompt prompts.Content, schema []byte) prompts.Content {
	if schema != nil {
		schema = []byte(repair.Text(string(schema))) // as its grammar has it
	}
	request, err := requestFor(schema)
	if err != nil {
		return prompts.Content{Err: err}
	}
	return layout{given: prompt, request: request}.prompt()
}

// Blanks returns the question's prompt with no content in the place of its text, in a few
// ways. What a model answers to those is its own liking (Zhao et al. 2021). There are none if
// the prompt has no text to take out.
func (q *Question) Blanks() (blanks []prompts.Content) {
	if _, ok := q.layout.question(); !ok && q.layout.source == nil || q.layout.given.Form == prompts.Tokens {
		return nil
	}
	for _, filler := range []string{"N/A", "", "[text]"} {
		blanks = append(blanks, q.layout.with(q.layout.lastTurn(&filler)))
	}
	return blanks
}

func (l layout) prompt() prompts.Content {
	switch isEmpty := l.given.Text == "" && len(l.given.Messages) == 0; {
	case l.given.Form == prompts.Tokens && len(l.examples) > 0:
		return prompts.Content{Err: errors.New("decode: a prompt of tokens has no place for examples")}
	case isEmpty: // tokens stay as they are, and an empty prompt stays empty, to be refused
		return l.given
	}
	return l.with(l.lastTurn(nil))
}

// question returns the user's turn that the prompt ends with, if it does.
func (l layout) question() (string, bool) {
	if last := len(l.given.Messages) - 1; last >= 0 && l.given.Messages[last].Role == prompts.User {
		return l.given.Messages[last].Content, true
	}
	return l.given.Text, l.given.Form == prompts.Text
}

// mark sets a text off from the schema above it, which a small model would otherwise copy from.
func (l layout) mark(text string) string {
	if !l.isData || l.request == "" {
		return text
	}
	return `Text: "` + text + `"`
}

// lastTurn returns the user's last words, with a filler in the place of the text if there is one.
func (l layout) lastTurn(filler *string) string {
	question, asked := l.question()
	text := question
	if l.source != nil {
		text = *l.source
	}
	shown := text
	if filler != nil {
		shown = *filler
	}
	holdsText := func(m prompts.Message) bool { return strings.Contains(m.Content, text) }
	switch {
	case !asked && l.source == nil:
		return ""
	case text == question:
		return l.mark(shown)
	case strings.Contains(question, text):
		return strings.Replace(question, text, shown, 1)
	case slices.ContainsFunc(l.given.Messages, holdsText) && filler != nil:
		return shown // the earlier turns stay, so this is as blank as the prompt can be
	case slices.ContainsFunc(l.given.Messages, holdsText):
		return question
	}
	// A model cannot choose among passages that it has not read.
	return paragraphs(l.mark(shown), question)
}

// with returns the prompt that ends in a user's turn.
//
// The request comes before the examples and the question, where small models heed both
// better, and where calls share it as a cached prefix. It is no system message, since some
// chat templates refuse one and others would drop their default for it.
func (l layout) with(lastTurn string) prompts.Content {
	if l.given.Form == prompts.Text {
		cue := "\n\nJSON:\n"
		if l.request == "" {
			cue = "\n\n"
		}
		text := l.request
		for _, e := range l.examples {
			text = paragraphs(text, l.mark(e.prompt)+cue+e.output)
		}
		if text == "" {
			return prompts.Content{Form: prompts.Text, Text: lastTurn} // it is the caller's own
		}
		return prompts.Content{Form: prompts.Text, Text: paragraphs(text, lastTurn+cue)}
	}
	messages, opening := slices.Clone(l.given.Messages), l.request
	_, asked := l.question()
	if asked {
		messages = messages[:len(messages)-1]
	}
	for _, e := range l.examples {
		messages = append(messages,
			prompts.Message{Role: prompts.User, Content: paragraphs(opening, l.mark(e.prompt))},
			prompts.Message{Role: prompts.Assistant, Content: e.output})
		opening = ""
	}
	if last := paragraphs(opening, lastTurn); asked || last != "" {
		messages = append(messages, prompts.Message{Role: prompts.User, Content: last})
	}
	chat := l.given
	chat.Messages = messages
	return chat
}

func paragraphs(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + "\n\n" + second
}
