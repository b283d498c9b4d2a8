// Package chat turns a conversation into a prompt with a model's template, for every runtime.
// Only the template can write a control token: what a user wrote stays text.
package chat

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/internal/chat/template"
	"github.com/flangeway/flangeway/internal/request/prompts"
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
	plain, forTools *source // mostly the same
	file            string
	controls        [256][]Control // by first byte, longest first
	err             error
}

// Broken returns a format whose every use gives err.
func Broken(err error) *Format { return &Format{err: err} }

// Templates are those of one model.
type Templates struct {
	Default string
	ToolUse string // for a chat with tools, or empty if Default is for that too
	File    string // where they came from
}

// NewFormat compiles a model's templates. named has the spellings that they may ask
// for, such as "bos_token". A missing or broken template is an error only when it is used, so
// that plain prompts still work.
func NewFormat(t Templates, named map[string]string, controls []Control) *Format {
	if t.Default == "" {
		return Broken(ErrNoTemplate)
	}
	plain, err := newSource(t.Default, named, controls)
	if err != nil {
		return Broken(fmt.Errorf("the chat template in %s: %w", t.File, err))
	}
	f := &Format{plain: plain, forTools: plain, file: t.File}
	if t.ToolUse != "" {
		if f.forTools, err = newSource(t.ToolUse, named, controls); err != nil {
			f.forTools = withoutTools(plain, fmt.Errorf("the chat template tool_use in %s: %w", t.File, err))
		}
	}
	longestFirst := func(a, b Control) int { return cmp.Compare(len(b.Content), len(a.Content)) }
	for _, token := range slices.SortedStableFunc(slices.Values(controls), longestFirst) {
		first := token.Content[0]
		f.controls[first] = append(f.controls[first], token)
	}
	return f
}

// Render writes a chat, up to where the assistant's answer begins. check says whether
// the tokenizer can take a text, and its error comes back with the message that caused it.
func (f *Format) Render(chat decode.Prompt, check func(text string) error) (Prompt, error) {
	c := prompts.Of(chat)
	if err := cmp.Or(f.err, c.Err); err != nil {
		return Prompt{}, err
	}
	for i, m := range c.Messages {
		if m.Role == "" {
			return Prompt{}, fmt.Errorf("messages[%d] has no role", i)
		}
		if err := check(m.Role); err != nil {
			return Prompt{}, fmt.Errorf("messages[%d].Role: %w", i, err)
		}
		if err := check(m.Content); err != nil {
			return Prompt{}, fmt.Errorf("messages[%d].Content: %w", i, err)
		}
	}
	takesTools := f.takesTools(c)
	text, d, err := f.write(c, takesTools)
	if err != nil && takesTools && c.Tools != nil {
		// Templates fail on schemas that their authors did not think of, such as an array without items.
		text, d, err = f.write(c.ToolsInWords(), true)
	}
	if err != nil {
		return Prompt{}, err
	}
	p := f.split(text)
	for i, run := range p.Runs {
		p.Runs[i] = d.reveal(run)
		if err := check(p.Runs[i]); err != nil {
			return Prompt{}, fmt.Errorf("text written by the chat template: %w", err)
		}
	}
	return p, nil
}

// takesTools reports whether a chat has tools or calls, and the template can write them in the form that is asked for.
func (f *Format) takesTools(c prompts.Content) bool {
	if c.Tools == nil {
		return c.HasCalls() && c.Told == nil && f.forTools.use().form.Native
	}
	own := f.forTools.use().form
	return own.Native && own.Name == c.Tools.Form().String()
}

// write returns a chat's text, in which all that the template did not write itself is in disguise.
func (f *Format) write(c prompts.Content, takesTools bool) (string, *disguise, error) {
	s, m := f.plain, manner{}
	var tools json.RawMessage
	if takesTools {
		use := f.forTools.use()
		s, m = f.forTools, use.manner
		if c = use.suit(c); c.Tools != nil {
			tools, _ = c.Tools.MarshalJSON() // a prompt holds only a set that has compiled
		} else if s != f.plain {
			tools = json.RawMessage("[]") // a template that is only for tools may take them for granted
		}
	} else if c = c.InWords(); c.Err != nil {
		return "", nil, c.Err
	}
	if len(c.Messages) == 0 {
		return "", nil, errors.New("the conversation has no messages")
	}
	d, err := s.guard.disguiseFor(textsOf(c, tools))
	if err != nil {
		return "", nil, err
	}
	variables := map[string]any{}
	for name, value := range c.Variables {
		variables[name] = d.hideJSON(value)
	}
	text, err := s.write(m.turns(c.Messages, d), d.hideJSON(tools), true, variables)
	if err != nil {
		return "", nil, fmt.Errorf("the chat template in %s: %s", f.file, d.reveal(err.Error()))
	}
	return text, d, nil
}

// textsOf lists all that a template is given. JSON is read first, since its escapes would hide characters.
func textsOf(c prompts.Content, tools json.RawMessage) (texts []string) {
	addJSON := func(data json.RawMessage) {
		value, _ := template.ParseJSON(data)
		texts = append(texts, fmt.Sprint(value))
	}
	for _, m := range c.Messages {
		texts = append(texts, m.Role, m.Content, m.Reasoning)
		for _, call := range m.Calls {
			texts = append(texts, call.Name, call.ID)
			addJSON(call.Arguments)
		}
	}
	for _, value := range c.Variables {
		addJSON(value)
	}
	addJSON(tools)
	return texts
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
