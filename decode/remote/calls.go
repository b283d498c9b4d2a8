package remote

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/tool"
)

// A callReader is the [reader] of a turn's attempt. It checks each call as it arrives.
type callReader struct {
	turn             *turn
	words, reasoning strings.Builder
	calls            []*draft
}

// A draft is a call as far as it has come.
type draft struct {
	index     *int
	id, name  string
	tool      *offered // once the name is whole, which the first of the arguments shows
	chars     longString
	arguments *candidate
}

// mostCalls bounds the work for each part of a call, which is to look through those before it.
const mostCalls = 1024

func (r *callReader) add(d delta) error {
	r.words.WriteString(d.text)
	r.reasoning.WriteString(d.reasoning)
	for _, part := range d.calls {
		c := r.draftFor(part)
		if len(r.calls) > mostCalls {
			return fmt.Errorf("the reply has more than %d calls", mostCalls)
		}
		if !r.turn.rules.Parallel && c != r.calls[0] {
			continue // in this process too, the reply would end with its first call
		}
		if err := r.extend(c, part); err != nil {
			return err
		}
	}
	return nil
}

// draftFor returns the call that a part belongs to. Some servers give no index, and some give all
// calls the same, so another id begins a call too. So does a name, once a call's arguments are whole.
func (r *callReader) draftFor(part callDelta) *draft {
	for _, c := range slices.Backward(r.calls) {
		if part.Index != nil && c.index != nil && *part.Index != *c.index {
			continue
		}
		hasIDs := part.ID != "" && c.id != ""
		isWhole := c.arguments != nil && c.arguments.isDone()
		if part.Function.Name == "" || hasIDs && part.ID == c.id || !hasIDs && !isWhole {
			return c
		}
		break
	}
	r.calls = append(r.calls, &draft{index: part.Index})
	return r.calls[len(r.calls)-1]
}

func (r *callReader) extend(c *draft, part callDelta) (err error) {
	if c.id == "" {
		c.id = part.ID
	}
	if c.tool == nil && part.Function.Name != c.name { // some servers repeat the name in every part
		c.name += part.Function.Name
	}
	text := string(part.Function.Arguments)
	if !isGiven(part.Function.Arguments) {
		return nil
	} else if text[0] == '"' {
		if text, err = c.chars.unquote(part.Function.Arguments); err != nil || text == "" {
			return err
		}
	}
	return r.feed(c, text)
}

// feed adds to a call's arguments.
func (r *callReader) feed(c *draft, text string) error {
	if c.tool == nil {
		if c.tool = r.turn.find(c.name); c.tool == nil {
			return r.turn.rejectCall(c, &mistake{c.name, r.noSuchTool(c.name)})
		}
		c.arguments = c.tool.judge.start(c.tool.sent)
	}
	if !c.arguments.add(text) {
		return r.turn.rejectCall(c, c.arguments.mistake())
	}
	return nil
}

func (r *callReader) noSuchTool(name string) error {
	var names []string
	for _, o := range r.turn.tools {
		names = append(names, r.turn.server.dialect.toolName(o.name))
	}
	return fmt.Errorf("no tool is named %q, expected %s", machine.Ending(name), machine.OneOf(names))
}

// wanted returns the calls that count.
func (r *callReader) wanted() []*draft {
	if r.turn.rules.Parallel {
		return r.calls
	}
	return r.calls[:min(len(r.calls), 1)]
}

// isDone reports whether the reply has its one call, so that nothing could be added.
func (r *callReader) isDone() bool {
	return !r.turn.rules.Parallel && len(r.calls) > 0 && r.calls[0].arguments != nil && r.calls[0].arguments.isDone()
}

// isOffTrack reports whether the model has written only words, where it is to call a tool.
func (r *callReader) isOffTrack() bool {
	return r.turn.rules.Required && len(r.calls) == 0 && strings.TrimSpace(r.words.String()) != ""
}

func (r *callReader) isIdling() bool {
	return r.isDone() && (len(r.calls) > 1 || r.calls[0].arguments.isIdling())
}

func (r *callReader) show() bool { return r.turn.watch == nil || r.turn.show(r.soFar(), false) }

// text returns the reply without its calls.
func (r *callReader) text() tool.Reply {
	reply := tool.Reply{Reasoning: strings.TrimSpace(r.reasoning.String())}
	if !r.turn.rules.Required {
		reply.Text = strings.TrimSpace(r.words.String())
	}
	return reply
}

// soFar returns what is valid of the reply, up to the first call that is not whole.
func (r *callReader) soFar() tool.Reply {
	reply := r.text()
	for _, c := range r.wanted() {
		if c.tool == nil {
			break
		}
		reply.Calls = append(reply.Calls, tool.Call{Name: c.tool.name, Arguments: []byte(c.arguments.valid()), ID: c.id})
		if !c.arguments.isShownWhole() {
			break
		}
	}
	return reply
}

// final returns the reply of a response that has ended.
func (r *callReader) final() (tool.Reply, error) {
	reply := r.text()
	for _, c := range r.wanted() {
		if !c.chars.Between() {
			return reply, errNotText
		}
		if c.tool == nil { // a call without arguments may have no text for them
			if err := r.feed(c, "{}"); err != nil {
				return reply, err
			}
		}
		isValid := c.arguments.end()
		arguments, ok := c.arguments.final()
		if !isValid || !ok {
			return reply, r.turn.rejectCall(c, c.arguments.mistake())
		}
		reply.Calls = append(reply.Calls, tool.Call{Name: c.tool.name, Arguments: []byte(arguments), ID: c.id})
	}
	words := strings.TrimSpace(r.words.String())
	switch {
	case reply.Calls != nil:
	case r.turn.isCallAsText(words):
		return reply, r.turn.rejectWords(words, errors.New("it has a call as plain text, where the server found none"))
	case r.turn.rules.Required:
		return reply, r.turn.rejectWords(words, errors.New("it calls no tool, and a call is required"))
	}
	return reply, nil
}
