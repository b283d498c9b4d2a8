package tokenizer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/tokenizer/internal/template"
)

// A chatFormat turns a conversation into a prompt.
type chatFormat struct {
	template *template.Template
	file     string
	named    map[string]string
	guard    *guard
	controls [256][]addedToken // by first byte, longest first
}

func newChatFormat(cfg config, controls []addedToken) (*chatFormat, error) {
	if cfg.templateErr != nil {
		return nil, cfg.templateErr
	}
	if cfg.template == "" {
		return nil, ErrNoChatTemplate
	}
	compiled, err := template.Compile(cfg.template)
	if err != nil {
		return nil, fmt.Errorf("the chat template in %s: %w", cfg.templateFile, err)
	}
	f := &chatFormat{template: compiled, file: cfg.templateFile, named: cfg.named, guard: newGuard(cfg.template, controls)}
	longestFirst := func(a, b addedToken) int { return cmp.Compare(len(b.Content), len(a.Content)) }
	for _, token := range slices.SortedStableFunc(slices.Values(controls), longestFirst) {
		first := token.Content[0]
		f.controls[first] = append(f.controls[first], token)
	}
	return f, nil
}

func (f *chatFormat) format(messages []decode.Message) (prompt, error) {
	if len(messages) == 0 {
		return prompt{}, errors.New("the conversation has no messages")
	}
	d, err := f.guard.disguiseFor(messages)
	if err != nil {
		return prompt{}, err
	}
	turns := make([]any, len(messages))
	for i, m := range messages {
		if m.Role == "" {
			return prompt{}, fmt.Errorf("messages[%d] has no role", i)
		}
		turns[i] = map[string]any{"role": d.hideRole(m.Role), "content": d.hide(m.Content)}
	}

	variables := map[string]any{"messages": turns, "add_generation_prompt": true, "tools": nil, "documents": nil}
	for name, spelling := range f.named {
		variables[name] = spelling
	}
	text, err := f.template.Render(variables)
	if err != nil {
		return prompt{}, fmt.Errorf("the chat template in %s: %s", f.file, d.reveal(err.Error()))
	}

	p := f.split(text)
	for i, run := range p.runs {
		p.runs[i] = d.reveal(run)
	}
	return p, nil
}

// split cuts text at its control tokens, as libtokenizers would: the leftmost
// and longest match wins, and may swallow the whitespace beside it.
func (f *chatFormat) split(text string) prompt {
	var p prompt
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
		p.runs, p.controls = append(p.runs, run), append(p.controls, token.ID)
		text, i = rest, 0
	}
	p.runs = append(p.runs, text)
	return p
}

func (f *chatFormat) controlAt(text string) (addedToken, bool) {
	for _, token := range f.controls[text[0]] {
		if strings.HasPrefix(text, token.Content) {
			return token, true
		}
	}
	return addedToken{}, false
}
