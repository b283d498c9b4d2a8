package remote

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/internal/request/prompts"
)

const chatPath, textPath = "chat/completions", "completions"

type prompt prompts.Content

func newPrompt(from decode.Prompt) (prompt, error) {
	p := prompt(prompts.Of(from))
	if p.Tools != nil || p.Told != nil { // they go with a grammar of the caller's, and not through the server's API for tools
		p = prompt(prompts.Content(p).InWords())
	}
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

func (p prompt) path() string {
	if p.isChat() {
		return chatPath
	}
	return textPath
}

// after returns the prompt that tells a model of its last mistake, if it has made one.
func (p prompt) after(m *mistake) prompt {
	if m == nil {
		return p
	}
	return prompt(prompts.Content(p).WithMistake(m.text, m.reason()))
}

// fields put the prompt to a model.
func (p prompt) fields(d Dialect) (fields, error) {
	switch {
	case p.Err != nil:
		return nil, p.Err
	case p.Form == prompts.Text:
		return fields{"prompt": p.Text}, nil
	case p.Form == prompts.Tokens && d == Ollama:
		return nil, d.lacks("a prompt of Tokens")
	case p.Form == prompts.Tokens:
		return fields{"prompt": p.Tokens}, nil
	}
	f, err := d.variableFields(p.Variables)
	if err != nil {
		return nil, err
	}
	messages := make([]chatMessage, len(p.Messages))
	for i, m := range p.Messages {
		messages[i] = d.message(m)
	}
	f["messages"] = messages
	if messages[len(messages)-1].Role == prompts.Assistant {
		p.closeLastTurn(d, messages, f)
	}
	return f, nil
}

// A chatMessage is a message as a server reads it.
type chatMessage struct {
	Role             string     `json:"role"`
	Content          string     `json:"content"`
	Reasoning        string     `json:"reasoning,omitempty"`
	ReasoningContent *string    `json:"reasoning_content,omitempty"`
	Calls            []pastCall `json:"tool_calls,omitempty"`
	CallID           string     `json:"tool_call_id,omitempty"`
	Name             string     `json:"name,omitempty"`
}

type pastCall struct {
	ID       string   `json:"id"`
	Type     string   `json:"type"`
	Function function `json:"function"`
}

type function struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

func (d Dialect) message(m prompts.Message) chatMessage {
	out := chatMessage{Role: m.Role, Content: m.Content}
	if d == Ollama || d == VLLM {
		out.Reasoning = m.Reasoning
	}
	if d.isExtended() && m.Reasoning != "" {
		out.ReasoningContent = &m.Reasoning
	}
	for _, c := range m.Calls {
		out.Calls = append(out.Calls, pastCall{c.ID, "function", function{d.toolName(c.Name), string(c.Arguments)}})
	}
	if m.Answers != nil {
		out.CallID = m.Answers.ID
		if d != OpenAI { // some templates show a result under its tool's name
			out.Name = m.Answers.Name
		}
	}
	return out
}

// closeLastTurn has the model begin a new turn after a chat that ends with the assistant's, as it does in this process.
func (p prompt) closeLastTurn(d Dialect, messages []chatMessage, f fields) {
	last := &messages[len(messages)-1]
	switch {
	case d == SGLang && last.ReasoningContent == nil:
		last.ReasoningContent = new("") // or SGLang makes the message the user's
	case d == Ollama || d == LlamaCpp:
		// These continue such a message, and have no field to stop that. An empty turn of the user's does.
		f["messages"] = append(slices.Clip(messages), chatMessage{Role: prompts.User})
	}
	// llama.cpp's template can then be given the chat without that turn, unless it has calls, which the server must first lay out.
	if d == LlamaCpp && !slices.ContainsFunc(messages, func(m chatMessage) bool { return m.Calls != nil }) {
		variables := map[string]json.RawMessage{}
		maps.Copy(variables, p.Variables)
		variables["messages"], _ = json.Marshal(messages) // they are only strings
		f["chat_template_kwargs"] = variables
	}
}
