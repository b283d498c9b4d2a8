package remote

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// A reply gathers what a server says in the events of one response. The model's reasoning
// comes in fields of its own, and is left out.
type reply struct {
	server  *Server
	chars   jsonvalue.CharReader
	refusal strings.Builder
	finish  string // why the model stopped, once it has
	usage   usage
}

type usage struct {
	Prompt int `json:"prompt_tokens"`
	Output int `json:"completion_tokens"`
}

// An update is the data of an event.
type update struct {
	Error   json.RawMessage
	Object  string
	Usage   *usage
	Choices []struct {
		Text           json.RawMessage
		Delta, Message struct {
			Content json.RawMessage
			Refusal string
		}
		Finish string `json:"finish_reason"`
	}
}

// finishSynonyms are other servers' words for OpenAI's reasons.
var finishSynonyms = map[string]string{"eos": "stop", "eos_token": "stop", "model_length": "length"}

// take returns the whole characters that an event adds to the text.
func (r *reply) take(e event) (string, error) {
	var u update
	err := json.Unmarshal(e.data, &u)
	if e.name == "error" || isGiven(u.Error) || u.Object == "error" {
		return "", classify(r.server.statusError(0, e.data))
	} else if err != nil && r.finish != "" {
		return "", nil // all that can be lost after the finish is the count of tokens
	} else if err != nil {
		return "", transient(fmt.Errorf("the stream has a malformed event: %s", r.server.quotable(string(e.data))))
	}
	if u.Usage != nil {
		r.usage = *u.Usage
	}
	if len(u.Choices) == 0 {
		return "", nil
	}
	choice := u.Choices[0]
	// A gateway may close every stream with a "stop" of its own, which must not hide the model's reason.
	if reason := cmp.Or(finishSynonyms[choice.Finish], choice.Finish); reason != "" && (r.finish == "" || r.finish == "stop") {
		r.finish = reason
	}
	r.refusal.WriteString(choice.Delta.Refusal + choice.Message.Refusal)
	for _, content := range []json.RawMessage{choice.Delta.Content, choice.Message.Content, choice.Text} {
		if isGiven(content) {
			return r.read(content)
		}
	}
	return "", nil
}

var errNotText = transient(errors.New("the stream's content is not UTF-8 text"))

// read takes content that is a string, or a list of parts of which only those with text count.
func (r *reply) read(content []byte) (string, error) {
	var parts []struct {
		Type string
		Text json.RawMessage
	}
	if content[0] != '[' || json.Unmarshal(content, &parts) != nil {
		return r.unquote(content)
	}
	var text strings.Builder
	for _, part := range parts {
		if part.Type == "text" && isGiven(part.Text) {
			chars, err := r.unquote(part.Text)
			if err != nil {
				return "", err
			}
			text.WriteString(chars)
		}
	}
	return text.String(), nil
}

// unquote reads a JSON string as the next part of one long one. A character may be split
// between two, as bytes or as a surrogate pair, where encoding/json would replace each half.
func (r *reply) unquote(quoted []byte) (string, error) {
	if quoted[0] != '"' {
		return "", errNotText
	}
	var text []byte
	for _, b := range quoted[1 : len(quoted)-1] {
		var char rune
		if r.chars, char = r.chars.Step(b); char >= 0 {
			text = utf8.AppendRune(text, char)
		} else if char != jsonvalue.Pending {
			return "", errNotText
		}
	}
	return string(text), nil
}

// isRefusal reports whether the model has declined, or a filter has stopped it.
func (r *reply) isRefusal() bool { return r.refusal.Len() > 0 || r.finish == "content_filter" }
