package remote

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// A reply gathers what a server says of one response as a whole.
type reply struct {
	server  *Server
	content longString
	refusal strings.Builder
	finish  string // why the model stopped, once it has
	called  bool   // the server says that it stopped for calls
	usage   usage
}

type usage struct {
	Prompt int `json:"prompt_tokens"`
	Output int `json:"completion_tokens"`
}

// A delta is what an event adds to the answer.
type delta struct {
	text      string // whole characters
	reasoning string
	calls     []callDelta
	tokens    []token
}

// A callDelta is a part of a tool call.
type callDelta struct {
	Index    *int
	ID       string
	Function struct {
		Name      string
		Arguments json.RawMessage // a part of their JSON as a string, or from some servers all of it as it is
	}
}

// An update is the data of an event.
type update struct {
	Error   json.RawMessage
	Object  string
	Usage   *usage
	Choices []struct {
		Text           json.RawMessage
		Delta, Message *message
		LogProbs       json.RawMessage
		Finish         string `json:"finish_reason"`
	}
}

type message struct {
	Content          json.RawMessage
	Refusal          string
	Reasoning        any
	ReasoningContent any         `json:"reasoning_content"`
	Calls            []callDelta `json:"tool_calls"`
}

// finishSynonyms are the other words for a stop that the model meant, and for the token limit.
var finishSynonyms = map[string]string{"tool_calls": "stop", "eos": "stop", "eos_token": "stop", "model_length": "length"}

// follow hands a response's events to a reader.
func (r *reply) follow(response *response, to reader) error {
	read := events
	if r.server.ollamaAPI {
		read = ollamaEvents
	}
	for e, err := range read(response) {
		switch {
		case err != nil && r.finish != "":
			return nil // all that can be lost after the finish is the count of tokens
		case err != nil:
			return err
		case string(e.data) == "[DONE]":
			response.drain()
			return nil
		}
		d, err := r.take(e)
		if err == nil && !r.isRefusal() {
			err = to.add(d)
		}
		if err != nil {
			return err
		}
		if r.finish != "" {
			response.patience = min(response.patience, r.server.grace)
		}
		wanted := true
		if response.unwatched(func() { wanted = to.show() }); !wanted {
			return errAbandoned
		}
		if to.isIdling() {
			r.finish = "stop"
			break
		}
	}
	return nil
}

func (r *reply) take(e event) (d delta, err error) {
	var u update
	err = json.Unmarshal(e.data, &u)
	if e.name == "error" || isGiven(u.Error) || u.Object == "error" {
		return d, classify(r.server.statusError(0, e.data))
	} else if err != nil && r.finish != "" {
		return d, nil // all that can be lost after the finish is the count of tokens
	} else if err != nil {
		return d, transient(fmt.Errorf("the stream has a malformed event: %s", r.server.quotable(string(e.data))))
	}
	if u.Usage != nil {
		r.usage = *u.Usage
	}
	if len(u.Choices) == 0 {
		return d, nil
	}
	choice := u.Choices[0]
	// A gateway may close every stream with a "stop" of its own, which must not hide the model's reason.
	if reason := cmp.Or(finishSynonyms[choice.Finish], choice.Finish); reason != "" && (r.finish == "" || r.finish == "stop") {
		r.finish = reason
	}
	r.called = r.called || choice.Finish == "tool_calls"
	content := choice.Text
	for _, m := range []*message{choice.Message, choice.Delta} {
		if m == nil {
			continue
		}
		r.refusal.WriteString(m.Refusal)
		if isGiven(m.Content) {
			content = m.Content
		}
		if len(m.Calls) > 0 {
			d.calls = m.Calls
		}
		older, _ := m.ReasoningContent.(string)
		newer, _ := m.Reasoning.(string)
		d.reasoning = cmp.Or(older, newer, d.reasoning) // some versions of vLLM send both
	}
	d.tokens = readTokens(choice.LogProbs)
	if isGiven(content) {
		d.text, err = r.read(content)
	}
	return d, err
}

var errNotText = transient(errors.New("the stream's content is not UTF-8 text"))

// read takes content that is a string, or a list of parts of which only those with text count.
func (r *reply) read(content []byte) (string, error) {
	var parts []struct {
		Type string
		Text json.RawMessage
	}
	if content[0] != '[' || json.Unmarshal(content, &parts) != nil {
		return r.content.unquote(content)
	}
	var text strings.Builder
	for _, part := range parts {
		if part.Type == "text" && isGiven(part.Text) {
			chars, err := r.content.unquote(part.Text)
			if err != nil {
				return "", err
			}
			text.WriteString(chars)
		}
	}
	return text.String(), nil
}

// isRefusal reports whether the model has declined, or a filter has stopped it.
func (r *reply) isRefusal() bool { return r.refusal.Len() > 0 || r.finish == "content_filter" }

func (r *reply) result(text string) decode.Result {
	return decode.Result{Text: text, Stop: decode.StopEndToken, PromptTokens: r.usage.Prompt, OutputTokens: r.usage.Output}
}

// A longString arrives as many JSON strings. A character may be split between two, as
// bytes or as a surrogate pair, where encoding/json would replace each half.
type longString struct{ jsonvalue.CharReader }

// unquote returns the whole characters that the next part adds.
func (s *longString) unquote(quoted []byte) (string, error) {
	if quoted[0] != '"' {
		return "", errNotText
	}
	var text []byte
	for _, b := range quoted[1 : len(quoted)-1] {
		var char rune
		if s.CharReader, char = s.Step(b); char >= 0 {
			text = utf8.AppendRune(text, char)
		} else if char != jsonvalue.Pending {
			return "", errNotText
		}
	}
	return string(text), nil
}
