package remote

import (
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/internal/request/prompts"
)

const chatPath, textPath = "chat/completions", "completions"

type prompt prompts.Content

func newPrompt(from decode.Prompt) (prompt, error) {
	p := prompt(prompts.Of(from))
	isBroken := func(m prompts.Message) bool { return !utf8.ValidString(m.Content) }
	switch negative := slices.IndexFunc(p.Tokens, func(token int) bool { return token < 0 }); {
	case p.Err != nil:
		return p, p.Err
	case p.Text == "" && len(p.Tokens) == 0 && len(p.Messages) == 0:
		return p, errors.New("remote: the prompt is empty")
	case !utf8.ValidString(p.Text) || slices.ContainsFunc(p.Messages, isBroken):
		return p, errors.New("remote: the prompt is not UTF-8 text")
	case negative >= 0:
		return p, fmt.Errorf("remote: token %d of the prompt is %d", negative, p.Tokens[negative])
	}
	return p, nil
}

func (p prompt) isChat() bool { return p.Form == prompts.Chat }

// request returns the path and the fields that put the prompt to a model, which is told of
// its last mistake if it has made one.
func (p prompt) request(m *mistake) (path string, body fields) {
	if m != nil {
		p = prompt(prompts.Content(p).WithMistake(m.text, m.reason()))
	}
	switch p.Form {
	case prompts.Chat:
		return chatPath, fields{"messages": p.Messages}
	case prompts.Text:
		return textPath, fields{"prompt": p.Text}
	}
	return textPath, fields{"prompt": p.Tokens}
}
