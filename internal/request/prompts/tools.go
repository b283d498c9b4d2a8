package prompts

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/flangeway/flangeway/internal/toolform"
	"github.com/flangeway/flangeway/tool"
)

// InWords returns the prompt with its tools, calls and results as the text of plain messages, for a
// template that has no place for them. Calls are written in the form of the tools that the model is shown, or else in ours.
func (c Content) InWords() Content {
	form := toolform.Default
	if shown := cmp.Or(c.Tools, c.Told); shown != nil {
		form = toolform.Of(shown.Form())
	}
	return c.callsInWords(form).ToolsInWords()
}

// ToolsInWords replaces the tools on offer by their instructions. Those end the system message that
// a chat starts with, or else open the chat as the user's words.
func (c Content) ToolsInWords() Content {
	instructions := c.Tools.Instructions()
	c.Tools = nil
	switch {
	case instructions == "":
	case c.Form == Text && c.Text != "":
		c.Text = instructions + "\n\n" + c.Text + "\n\nAnswer:\n"
	case c.Form == Chat && len(c.Messages) > 0:
		c.Messages = slices.Clone(c.Messages)
		switch first := &c.Messages[0]; first.Role {
		case System:
			first.Content += "\n\n" + instructions
		case User:
			first.Content = instructions + "\n\n" + first.Content
		default:
			c.Messages = slices.Insert(c.Messages, 0, Message{Role: User, Content: instructions})
		}
	}
	return c // an empty prompt stays empty, to be refused
}

// callsInWords makes calls the text of the assistant's turn, and their results that of the user's next.
func (c Content) callsInWords(form toolform.Form) Content {
	if !c.HasCalls() {
		return c
	}
	if form.Single {
		c = c.OneCallATurn()
	}
	var messages []Message
	afterResult := false
	for i, m := range c.Messages {
		plain := Message{Role: m.Role, Content: m.Content}
		if m.Answers != nil {
			plain = Message{Role: User, Content: form.WriteResult(m.Answers.Name, m.Content)}
		} else if len(m.Calls) > 0 {
			reply := toolform.Reply{Text: m.Content}
			for _, call := range m.Calls {
				reply.Calls = append(reply.Calls, toolform.Call(call))
			}
			var err error
			if plain.Content, err = form.Write(reply); err != nil {
				return Content{Err: fmt.Errorf("decode: message %d of the prompt: %w", i, err)}
			}
		}
		// Many templates want the two roles to take turns.
		if afterResult && plain.Role == User {
			messages[len(messages)-1].Content += "\n" + plain.Content
		} else {
			messages = append(messages, plain)
		}
		afterResult = m.Answers != nil
	}
	c.Messages = messages
	return c
}

// HasCalls reports whether a turn of the chat calls a tool.
func (c Content) HasCalls() bool {
	return slices.ContainsFunc(c.Messages, func(m Message) bool { return len(m.Calls) > 0 })
}

// OneCallATurn gives each call a turn of its own, which its result follows.
func (c Content) OneCallATurn() Content {
	var messages []Message
	for i := 0; i < len(c.Messages); i++ {
		m := c.Messages[i]
		if len(m.Calls) == 0 {
			messages = append(messages, m)
		}
		for _, call := range m.Calls {
			i++
			messages = append(messages, Message{Role: m.Role, Content: m.Content, Reasoning: m.Reasoning, Calls: []tool.Call{call}}, c.Messages[i])
			m.Content, m.Reasoning = "", ""
		}
	}
	c.Messages = messages
	return c
}
