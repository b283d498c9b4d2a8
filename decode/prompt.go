package decode

import (
	"errors"
	"fmt"
	"slices"

	"github.com/flangeway/flangeway/decode/internal/typed"
	"github.com/flangeway/flangeway/internal/request/prompts"
)

// A Prompt is what the model reads before it writes. Make one with [Text],
// [Tokens] or [Chat].
type Prompt prompts.Prompt

type content = prompts.Content

func newPrompt(c content) Prompt { return Prompt(prompts.New(c)) }

// Text is a prompt that the model continues as it stands. It never holds a
// special token, whatever it spells; for a prompt that ends in a marker such as
// <|spec|>, use [Tokens].
func Text(text string) Prompt { return newPrompt(content{Form: prompts.Text, Text: text}) }

// Tokens is a prompt of token ids, passed to the model as they are.
func Tokens(ids ...int) Prompt {
	return newPrompt(content{Form: prompts.Tokens, Tokens: slices.Clone(ids)})
}

// Chat is a conversation, which the model's own chat template lays out. The
// model writes the assistant's next turn.
func Chat(messages ...Message) Prompt {
	return newPrompt(content{Form: prompts.Chat}).WithMessages(messages...)
}

// A templateTokenizer gives its chat template all that a prompt holds.
type templateTokenizer interface {
	EncodePrompt(Prompt) ([]int, error)
}

func encodeChat(t Tokenizer, c content) ([]int, error) {
	isPlain := c.Tools == nil && c.Variables == nil && !slices.ContainsFunc(c.Messages, func(m prompts.Message) bool { return m.Calls != nil || m.Reasoning != "" })
	// A caller's tokenizer that embeds one of ours has that method too, and must not lose its own EncodeChat.
	if whole, ok := t.(templateTokenizer); ok && !isPlain {
		return whole.EncodePrompt(newPrompt(c))
	}
	if c.Variables != nil {
		return nil, fmt.Errorf("%w: template variables, for a tokenizer that has only EncodeChat", errors.ErrUnsupported)
	}
	if c = c.InWords(); c.Err != nil {
		return nil, c.Err
	}
	messages := make([]Message, len(c.Messages))
	for i, m := range c.Messages {
		messages[i] = Message{Role(m.Role), m.Content}
	}
	return t.EncodeChat(messages)
}

// WithSchema returns the prompt with a request for JSON that follows a schema. A
// grammar only holds a model to a schema; to fill it in well, the model must see it.
//
// In a [Chat] the schema opens the user's last turn, and a system message stays as
// it is. A [Text] stands between the schema and a cue to answer. [Tokens] reach the
// model unchanged, so it is held to the schema without having seen it. A nil
// schema changes nothing.
func (p Prompt) WithSchema(schema []byte) Prompt {
	if schema == nil {
		return p
	}
	return newPrompt(typed.ShowSchema(prompts.Of(p), schema))
}

// encode returns the prompt's tokens in a slice that the caller may append to.
func (p Prompt) encode(t Tokenizer) (tokens []int, err error) {
	c := prompts.Of(p)
	if c.Err != nil {
		return nil, c.Err
	}
	switch c.Form {
	case prompts.Tokens:
		tokens = c.Tokens
	case prompts.Text:
		tokens, err = t.Encode(c.Text)
	case prompts.Chat:
		if len(c.Messages) > 0 {
			tokens, err = encodeChat(t, c)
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
