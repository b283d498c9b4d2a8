package decode

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/flangeway/flangeway/internal/request/prompts"
	"github.com/flangeway/flangeway/tool"
)

// WithMessages returns a [Chat] that goes on with more messages.
func (p Prompt) WithMessages(messages ...Message) Prompt {
	return p.amend("WithMessages", func(c *content) error {
		for _, m := range messages {
			c.Messages = append(c.Messages, prompts.Message{Role: string(m.Role), Content: m.Content})
		}
		return nil
	})
}

// WithReply returns a [Chat] that goes on with the model's reply, and with one result for each
// of its calls, in their order. The model reads them in the form that it calls tools in.
func (p Prompt) WithReply(reply tool.Reply, results ...string) Prompt {
	return p.amend("WithReply", func(c *content) error {
		if len(results) != len(reply.Calls) {
			return fmt.Errorf("the reply has %d calls, and there are %d results", len(reply.Calls), len(results))
		}
		calls := slices.Clone(reply.Calls)
		c.Messages = append(c.Messages, prompts.Message{Role: prompts.Assistant, Content: reply.Text, Reasoning: reply.Reasoning, Calls: calls})
		for i := range calls {
			call := &calls[i]
			var members map[string]json.RawMessage
			if err := json.Unmarshal(call.Arguments, &members); err != nil || members == nil {
				return fmt.Errorf("the arguments of call %d are not a JSON object", i)
			}
			call.Arguments = slices.Clone(call.Arguments)
			if call.ID == "" {
				call.ID = fmt.Sprintf("call%05d", len(c.Messages)) // Mistral's templates want nine letters and digits
			}
			c.Messages = append(c.Messages, prompts.Message{Role: prompts.Tool, Content: results[i], Answers: call})
		}
		return nil
	})
}

// WithVariable returns a [Chat] whose template is given a variable, such as "enable_thinking"
// or "reasoning_effort". The value is anything that marshals to JSON.
func (p Prompt) WithVariable(name string, value any) Prompt {
	return p.amend("WithVariable", func(c *content) error {
		if slices.Contains([]string{"messages", "tools", "add_generation_prompt"}, name) {
			return fmt.Errorf("the prompt itself sets %q", name)
		}
		text, err := json.Marshal(value)
		if err != nil {
			return fmt.Errorf("%q: %w", name, err)
		}
		variables := map[string]json.RawMessage{}
		maps.Copy(variables, c.Variables)
		variables[name], c.Variables = text, variables
		return nil
	})
}

// amend returns a changed copy of a chat. A fault is kept until the prompt is used.
func (p Prompt) amend(method string, change func(*content) error) Prompt {
	c := prompts.Of(p)
	if c.Err != nil {
		return p
	}
	err := errors.New("the prompt is not a Chat")
	if c.Form == prompts.Chat {
		c.Messages = slices.Clip(c.Messages)
		err = change(&c)
	}
	if err != nil {
		return newPrompt(content{Err: fmt.Errorf("decode: %s: %w", method, err)})
	}
	return newPrompt(c)
}
