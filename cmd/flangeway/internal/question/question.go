// Package question holds what a user asks of a model: it reads files of questions, and
// makes a question and its grammar into a prompt.
package question

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/cmd/flangeway/internal/grammarfile"
	"github.com/flangeway/flangeway/decode"
)

// A Question is what the user asks, and the form that the answer must have.
type Question struct {
	System, Text string
	Format       *grammarfile.Format

	// Examples are the user's own. Unless nil they replace the format's, and are never hidden.
	Examples []grammarfile.Example
}

// A Layout is a way to put questions to a model.
type Layout struct {
	Chat        bool // or else plain text
	HideGrammar bool
	Variables   map[string]json.RawMessage // for the chat template
}

func (l Layout) chat(messages []decode.Message) decode.Prompt {
	chat := decode.Chat(messages...)
	for name, value := range l.Variables {
		chat = chat.WithVariable(name, value)
	}
	return chat
}

// Prompt returns what the model reads for a question.
func (l Layout) Prompt(q Question) decode.Prompt {
	var lesson grammarfile.Lesson
	if !l.HideGrammar {
		lesson = q.Format.Lesson
	}
	if q.Examples != nil {
		lesson.Examples = q.Examples
	}
	messages := conversation(q, lesson)
	if l.Chat {
		return l.chat(messages).WithSchema(lesson.Schema)
	}
	var texts []string
	for _, m := range messages {
		texts = append(texts, m.Content)
	}
	text := Paragraphs(texts...)
	if len(lesson.Examples) > 0 {
		text += "\n\n" // as before each example's answer
	}
	return decode.Text(text).WithSchema(lesson.Schema)
}

// Plain returns a question with nothing of its format, for a call that shows the model that by itself.
func (l Layout) Plain(q Question) decode.Prompt {
	if l.Chat {
		return l.chat(conversation(q, grammarfile.Lesson{}))
	}
	return decode.Text(Paragraphs(q.System, q.Text))
}

// Typed returns a question under a schema as a request for [decode.Ask], which shows the model
// the schema and the examples by itself.
func (l Layout) Typed(q Question) decode.Request {
	r := decode.Request{Prompt: l.Plain(q), Grammar: q.Format.Grammar, Options: []decode.Option{decode.Source(q.Text)}}
	if l.HideGrammar {
		r.Options = append(r.Options, decode.HideSchema())
	}
	for _, e := range q.Examples {
		r.Options = append(r.Options, decode.Examples(decode.Example{Prompt: e.Question, Output: json.RawMessage(e.Answer)}))
	}
	return r
}

// conversation opens the user's first turn with the instructions. As a system message
// they would displace the template's own, and some templates refuse one.
func conversation(q Question, lesson grammarfile.Lesson) (messages []decode.Message) {
	say := func(role decode.Role, texts ...string) {
		messages = append(messages, decode.Message{Role: role, Content: Paragraphs(texts...)})
	}
	if q.System != "" {
		say(decode.System, q.System)
	}
	opening := lesson.Instructions
	for _, e := range lesson.Examples {
		say(decode.User, opening, e.Question)
		say(decode.Assistant, e.Answer)
		opening = ""
	}
	say(decode.User, opening, q.Text)
	return messages
}

// Paragraphs joins the texts that are not empty, with blank lines between them.
func Paragraphs(texts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return text == "" }), "\n\n")
}
