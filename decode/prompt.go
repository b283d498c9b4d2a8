package decode

import (
	"errors"
	"fmt"
	"slices"
)

// A Prompt is what the model reads before it writes. Make one with [Text],
// [Tokens] or [Chat].
type Prompt struct {
	text     string
	tokens   []int
	messages []Message
	form     promptForm
}

type promptForm int

const (
	asTokens promptForm = iota
	asText
	asChat
)

// Text is a prompt that the model continues as it stands. It never holds a
// special token, whatever it spells; for a prompt that ends in a marker such as
// <|spec|>, use [Tokens].
func Text(text string) Prompt { return Prompt{form: asText, text: text} }

// Tokens is a prompt of token ids, passed to the model as they are.
func Tokens(ids ...int) Prompt { return Prompt{form: asTokens, tokens: slices.Clone(ids)} }

// Chat is a conversation, which the model's own chat template lays out. The
// model writes the assistant's next turn.
func Chat(messages ...Message) Prompt { return Prompt{form: asChat, messages: slices.Clone(messages)} }

// encode returns the prompt's tokens in a slice that the caller may append to.
func (p Prompt) encode(t Tokenizer) (tokens []int, err error) {
	switch p.form {
	case asTokens:
		tokens = p.tokens
	case asText:
		tokens, err = t.Encode(p.text)
	case asChat:
		if len(p.messages) > 0 {
			tokens, err = t.EncodeChat(p.messages)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("decode: encoding the prompt: %w", err)
	}
	if len(tokens) == 0 {
		return nil, errors.New("decode: the prompt is empty")
	}
	size := t.Vocabulary().Len()
	for i, token := range tokens {
		if token < 0 || token >= size {
			return nil, fmt.Errorf("decode: token %d of the prompt is %d, and the vocabulary has %d tokens", i, token, size)
		}
	}
	return slices.Clip(tokens), nil
}
