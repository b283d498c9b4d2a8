package decode

import (
	"errors"
	"fmt"
	"slices"

	"github.com/flangeway/flangeway/internal/request/prompts"
	"github.com/flangeway/flangeway/internal/schema/goschema"
)

// A Prompt is what the model reads before it writes. Make one with [Text],
// [Tokens] or [Chat].
type Prompt prompts.Prompt[Message]

type content = prompts.Content[Message]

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
	return newPrompt(content{Form: prompts.Chat, Messages: slices.Clone(messages)})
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
	brief, err := goschema.Brief(string(schema))
	if err != nil {
		return newPrompt(content{Err: fmt.Errorf("decode: the prompt's schema: %w", err)})
	}
	// The request comes before the question, where small models heed both better, and
	// where calls share it as a cached prefix. It is no system message, since some chat
	// templates refuse one and others would drop their default for it.
	request := "Answer in JSON that follows this schema:\n" + brief
	switch c := prompts.Of(p); {
	case c.Form == prompts.Text && c.Text != "":
		return Text(request + "\n\n" + c.Text + "\n\nJSON:\n")
	case c.Form == prompts.Chat && len(c.Messages) > 0:
		messages := slices.Clone(c.Messages)
		if last := &messages[len(messages)-1]; last.Role == User {
			last.Content = request + "\n\n" + last.Content
			return Chat(messages...)
		}
		return Chat(append(messages, Message{Role: User, Content: request})...)
	}
	return p // an empty prompt stays empty, to be refused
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
			tokens, err = t.EncodeChat(c.Messages)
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
