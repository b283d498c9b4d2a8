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
// a chat starts with, or else open the chat: as a system message if their form says so, and otherwise as the user's words.
func (c Content) ToolsInWords() Content {
	instructions, inSystem := c.Tools.Instructions(), toolform.Of(c.Tools.Form()).InSystem
	c.Tools = nil
	switch {
	case instructions == "":
	case c.Form == Text && c.Text != "":
		c.Text = instructions + "\n\n" + c.Text + "\n\nAnswer:\n"
	case c.Form == Chat && len(c.Messages) > 0:
		c.Messages = slices.Clone(c.Messages)
		switch first := &c.Messages[0]; {
		case first.Role == System:
			first.Content += "\n\n" + instructions
		case inSystem:
			c.Messages = slices.Insert(c.Messages, 0, Message{Role: System, Content: instructions})
		case first.Role == User:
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
	afterResult, question := false, ""
	for i, m := range c.Messages {
		plain := Message{Role: m.Role, Content: m.Content}
		if m.Answers != nil {
			plain = Message{Role: User, Content: form.WriteResult(m.Answers.Name, m.Content)}
			if endsTurn := i+1 == len(c.Messages) || c.Messages[i+1].Role == Assistant; endsTurn && form.Ours && !form.Required {
				plain.Content += "\n\n" + reminder(question)
			}
		} else if m.Role == User {
			question = m.Content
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

// reminder follows a turn's results. Without it and the question, a small model that has
// made one call only ever makes more.
func reminder(question string) string {
	const longestRepeated = 500 // bytes; a longer question is mostly a text to read
	if question == "" || len(question) > longestRepeated {
		return "Unless you need another call, now answer my question in plain words."
	}
	return "Unless you need another call, now answer in plain words: " + question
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

// WithLastQuestion returns the prompt with other words in the place of the user's last. It
// reports false if the prompt does not end in those.
func (c Content) WithLastQuestion(text string) (Content, bool) {
	last := len(c.Messages) - 1
	switch {
	case c.Form == Text:
		c.Text = text
	case last >= 0 && c.Messages[last].Role == User:
		c.Messages = append(slices.Clip(c.Messages[:last]), Message{Role: User, Content: text})
	default:
		return c, false
	}
	return c, true
}
