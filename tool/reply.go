package tool

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/flangeway/flangeway/internal/machine/rules"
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
	Arguments json.RawMessage `json:"arguments"` // as written, and valid under the tool's schema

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
	reply := Reply{Raw: text}
	if err := s.grammar.Check(text); err != nil && !s.grammar.IsComplete(strings.TrimRight(text, spaceChars)) {
		return Reply{}, fmt.Errorf("tool: %w", err)
	}
	if t := s.options.thought; t != nil {
		reply.Reasoning, text, _ = strings.Cut(text, t.marker)
		reply.Reasoning = strings.Trim(strings.TrimPrefix(reply.Reasoning, rules.Opener(t.marker)), spaceChars)
	}
	split := splitPlain
	if s.options.tagged {
		split = splitTagged
	}
	words, calls, err := split(text)
	if err != nil {
		return Reply{}, fmt.Errorf("tool: %w", err)
	}
	reply.Text, reply.Calls = strings.Trim(words, spaceChars), calls
	return reply, nil
}

func splitPlain(text string) (words string, calls []Call, err error) {
	switch text = strings.TrimLeft(text, spaceChars); {
	case strings.HasPrefix(text, "["):
		err = json.Unmarshal([]byte(text), &calls)
	case strings.HasPrefix(text, "{"):
		calls = make([]Call, 1)
		err = json.Unmarshal([]byte(text), &calls[0])
	default:
		words = text
	}
	return words, calls, err
}

// splitTagged lets JSON say where a call ends, since a string in it may spell a tag.
func splitTagged(text string) (words string, calls []Call, err error) {
	words, rest, found := strings.Cut(text, openTag)
	for found {
		var call Call
		decoder := json.NewDecoder(strings.NewReader(rest))
		if err := decoder.Decode(&call); err != nil {
			return "", nil, err
		}
		calls = append(calls, call)
		_, rest, found = strings.Cut(rest[decoder.InputOffset():], openTag)
	}
	return words, calls, nil
}
