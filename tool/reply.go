package tool

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/flangeway/flangeway/internal/toolform"
)

// A Reply is what a model wrote, taken apart.
type Reply struct {
	Text      string // the answer in words, or what came before the calls; trimmed of whitespace
	Reasoning string // the thoughts before that, under [Reasoning]; without tags, and trimmed
	Calls     []Call // in the order written; none if the model only answered
	Raw       string // the whole text, for the assistant's turn if the chat goes on
}

// A Call asks for a tool to be run.
type Call struct {
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"` // valid under the tool's schema; as written, if the form has them as JSON

	// ID ties a result to its call. It is empty unless the model's form or a server gives one.
	ID string `json:"id,omitempty"`
}

// Unmarshal reads the arguments into v, as [json.Unmarshal] does.
func (c Call) Unmarshal(v any) error {
	if err := json.Unmarshal(c.Arguments, v); err != nil {
		return fmt.Errorf("tool: the arguments of %q: %w", c.Name, err)
	}
	return nil
}

// Parse takes apart a text that is complete under [Set.Grammar], in which a special
// token stands as its spelling. Whitespace may follow it. For any other text the error
// wraps that of [grammar.Grammar.Check], so a call that Parse returns is valid wherever it came from.
func (s *Set) Parse(text string) (Reply, error) {
	if s.Grammar() == nil {
		return Reply{}, errors.New("tool: the set is not from NewSet")
	}
	if err := s.grammar.Check(text); err != nil && !s.grammar.IsComplete(strings.TrimRight(text, " \t\r\n")) {
		return Reply{}, fmt.Errorf("tool: %w", err)
	}
	reply, err := s.parser.Parse(text)
	if err != nil {
		return Reply{}, fmt.Errorf("tool: %w", err)
	}
	return newReply(reply, text), nil
}

// ParsePrefix takes apart the start of a text, so that a reply can be shown as it is written. Nothing
// that it returns is taken back for a longer start. The reply has the calls that have ended. Once the name of
// the next is certain, underWay has it, and the start of its arguments as JSON in whichever form they are written.
//
// The text is not checked, so run only the calls that [Set.Parse] returns.
func (s *Set) ParsePrefix(text string) (reply Reply, underWay Call) {
	if s.Grammar() == nil {
		return Reply{}, Call{}
	}
	start, call := s.parser.ParsePrefix(text)
	return newReply(start, text), Call(call)
}

func newReply(parsed toolform.Reply, raw string) Reply {
	reply := Reply{Text: parsed.Text, Reasoning: parsed.Reasoning, Raw: raw}
	for _, call := range parsed.Calls {
		reply.Calls = append(reply.Calls, Call(call))
	}
	return reply
}
