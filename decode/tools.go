package decode

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/flangeway/flangeway/internal/request/prompts"
	"github.com/flangeway/flangeway/tool"
)

// CallTools offers the model a set of tools, and returns its calls or its answer in
// words. Running them is up to the caller. With an error the reply is zero, except that
// one which [FinishWithinLimit] has shortened comes with [ErrCutShort]: its calls are
// valid, but may not be what the model meant.
//
// It is [Generate] with [Prompt.WithTools] and the set's grammar, and then
// [tool.Set.Parse]. Call those yourself to stream, or to see the [Result].
func CallTools(ctx context.Context, model Model, prompt Prompt, tools *tool.Set, opts ...Option) (tool.Reply, error) {
	if tools.Grammar() == nil {
		return tool.Reply{}, errors.New("decode: the set of tools is not from tool.NewSet")
	}
	result, err := Generate(ctx, model, prompt.WithTools(tools), tools.Grammar(), opts...)
	if err != nil {
		return tool.Reply{}, err
	}
	reply, err := tools.Parse(result.Text)
	if err != nil {
		return tool.Reply{}, fmt.Errorf("decode: %w", err)
	}
	if result.Stop == StopCutShort {
		return reply, ErrCutShort
	}
	return reply, nil
}

// WithTools returns the prompt with a set's instructions. They end the system message that
// a [Chat] starts with, or else open the chat as the user's words, so they come before any
// earlier calls and stay a cached prefix as it grows. A [Text] stands between them and a
// cue to answer. [Tokens] stay as they are.
func (p Prompt) WithTools(tools *tool.Set) Prompt {
	instructions := tools.Instructions()
	switch c := prompts.Of(p); {
	case instructions == "":
	case c.Form == prompts.Text && c.Text != "":
		return Text(instructions + "\n\n" + c.Text + "\n\nAnswer:\n")
	case c.Form == prompts.Chat && len(c.Messages) > 0:
		messages := messagesOf(c)
		switch first := &messages[0]; first.Role {
		case System:
			first.Content += "\n\n" + instructions
		case User:
			first.Content = instructions + "\n\n" + first.Content
		default:
			messages = slices.Insert(messages, 0, Message{Role: User, Content: instructions})
		}
		return Chat(messages...)
	}
	return p // an empty prompt stays empty, to be refused
}
