// Package chat turns a conversation into a prompt with a model's template, for every runtime.
// Only the template can write a control token: what a user wrote stays text.
package chat

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/internal/chat/template"
)

// ErrNoTemplate is the error for a model that was not made for conversations.
var ErrNoTemplate = errors.New("the model has no chat template; give it a plain prompt, or use an instruction-tuned model")

// A Control is a token that gives a prompt its structure, such as <|im_end|>.
type Control struct {
	ID             int
	Content        string // not empty
	LStrip, RStrip bool   // it swallows the whitespace before it, and after it
}

// A Prompt is runs of text with a control token between each two.
type Prompt struct {
	Runs     []string
	Controls []int // one fewer than Runs
}

// A Format is a model's way to write a conversation.
type Format struct {
	template *template.Template
	file     string
	named    map[string]string
	guard    *guard
	controls [256][]Control // by first byte, longest first
	err      error
}

// Broken returns a format whose every use gives err.
func Broken(err error) *Format { return &Format{err: err} }

// NewFormat compiles the template of a file. named has the spellings that it may ask
// for, such as "bos_token". A missing or broken template is an error only when it is used, so
// that plain prompts still work.
func NewFormat(source, file string, named map[string]string, controls []Control) *Format {
	if source == "" {
		return Broken(ErrNoTemplate)
	}
	compiled, err := template.Compile(source)
	if err != nil {
		return Broken(fmt.Errorf("the chat template in %s: %w", file, err))
	}
	f := &Format{template: compiled, file: file, named: named, guard: newGuard(source, controls)}
	longestFirst := func(a, b Control) int { return cmp.Compare(len(b.Content), len(a.Content)) }
	for _, token := range slices.SortedStableFunc(slices.Values(controls), longestFirst) {
		first := token.Content[0]
		f.controls[first] = append(f.controls[first], token)
	}
	return f
}

// Render writes a conversation, up to where the assistant's answer begins. check says whether
// the tokenizer can take a text, and its error comes back with the message that caused it.
func (f *Format) Render(messages []decode.Message, check func(text string) error) (Prompt, error) {
	if f.err != nil {
		return Prompt{}, f.err
	}
	for i, m := range messages {
		if err := check(string(m.Role)); err != nil {
			return Prompt{}, fmt.Errorf("messages[%d].Role: %w", i, err)
		}
		if err := check(m.Content); err != nil {
			return Prompt{}, fmt.Errorf("messages[%d].Content: %w", i, err)
		}
	}
	p, err := f.render(messages)
	if err != nil {
		return Prompt{}, err
	}
	for _, run := range p.Runs {
		if err := check(run); err != nil {
			return Prompt{}, fmt.Errorf("text written by the chat template: %w", err)
		}
	}
	return p, nil
}

func (f *Format) render(messages []decode.Message) (Prompt, error) {
	if len(messages) == 0 {
		return Prompt{}, errors.New("the conversation has no messages")
	}
	d, err := f.guard.disguiseFor(messages)
	if err != nil {
		return Prompt{}, err
	}
	turns := make([]any, len(messages))
	for i, m := range messages {
		if m.Role == "" {
			return Prompt{}, fmt.Errorf("messages[%d] has no role", i)
		}
		turns[i] = template.Object{{Key: "role", Value: d.hideRole(m.Role)}, {Key: "content", Value: d.hide(m.Content)}}
	}

	variables := map[string]any{"messages": turns, "add_generation_prompt": true, "tools": nil, "documents": nil}
	for name, spelling := range f.named {
		variables[name] = spelling
	}
	text, err := f.template.Render(variables)
	if err != nil {
		return Prompt{}, fmt.Errorf("the chat template in %s: %s", f.file, d.reveal(err.Error()))
	}

	p := f.split(text)
	for i, run := range p.Runs {
		p.Runs[i] = d.reveal(run)
	}
	return p, nil
}

// split cuts text at its control tokens, as libtokenizers would: the leftmost
// and longest match wins, and may swallow the whitespace beside it.
func (f *Format) split(text string) Prompt {
	var p Prompt
	for i := 0; i < len(text); {
		token, ok := f.controlAt(text[i:])
		if !ok {
			i++
			continue
		}
		run, rest := text[:i], text[i+len(token.Content):]
		if token.LStrip {
			run = strings.TrimRightFunc(run, unicode.IsSpace)
		}
		if token.RStrip {
			rest = strings.TrimLeftFunc(rest, unicode.IsSpace)
		}
		p.Runs, p.Controls = append(p.Runs, run), append(p.Controls, token.ID)
		text, i = rest, 0
	}
	p.Runs = append(p.Runs, text)
	return p
}

func (f *Format) controlAt(text string) (Control, bool) {
	for _, token := range f.controls[text[0]] {
		if strings.HasPrefix(text, token.Content) {
			return token, true
		}
	}
	return Control{}, false
}
