package remote

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/request/prompts"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
	"github.com/flangeway/flangeway/tool"
)

// A turn is a call that offers tools. They go to the server in its own API, and it writes the prompt and
// finds the calls in the model's form. Where it cannot, the turn falls back on ours (ownform.go).
type turn struct {
	call
	set   *tool.Set
	rules *machine.Offer
	tools []offered
	watch func(tool.Reply, error) bool // may be nil

	asked  prompt      // the next attempt's, which tells of the last mistake
	missed bool        // the last attempt had no call where one was due
	own    *generation // once the turn has fallen back
	shown  tool.Reply  // what watch has seen
}

func newTurn(s *Server, p decode.Prompt, set *tool.Set, opts []decode.Option) (*turn, error) {
	c, err := newCall(s, p, nil, opts)
	if err != nil {
		return nil, err
	}
	t := &turn{call: c, set: set, rules: machine.Of(set.Grammar()).Source.Offer, asked: c.prompt}
	switch {
	case t.rules == nil:
		return nil, errors.New("remote: the set of tools is not from tool.NewSet")
	case t.rules.Thinks:
		return nil, unsupportedf("remote: a server finds the model's thoughts by itself and keeps to no budget, so tool.Reasoning does not apply")
	case s.isOpenAIs() && len(t.rules.Tools) > mostTools:
		return nil, unsupportedf("remote: there are %d tools, and OpenAI takes at most %d", len(t.rules.Tools), mostTools)
	}
	for _, o := range t.rules.Tools {
		g := machine.WrapCompiled[grammar.Grammar](o.Arguments)
		sent, err := s.translateArguments(g, s.dialect)
		if err != nil {
			return nil, fmt.Errorf("remote: the schema of the tool %q cannot be sent: %w", o.Name, err)
		}
		t.tools = append(t.tools, offered{o.Name, o.Description, newJudge(g), sent})
	}
	return t, nil
}

func (t *turn) take(ctx context.Context) (reply tool.Reply, result decode.Result, err error) {
	if !t.prompt.isChat() || !t.server.takesTools(ctx) {
		if err := t.fallBack(); err != nil {
			return reply, result, fmt.Errorf("remote: %w", err)
		}
	}
	result, err = t.run(ctx, func(n int) (result decode.Result, err error) {
		reply, result, err = t.attempt(ctx, n)
		return result, err
	})
	if err == nil && t.watch != nil && !t.show(reply, true) {
		err = errAbandoned
	}
	if err != nil {
		return tool.Reply{}, decode.Result{}, err
	}
	return reply, result, nil
}

func (t *turn) attempt(ctx context.Context, n int) (reply tool.Reply, result decode.Result, err error) {
	if t.own == nil {
		// A server may have no way to require a call, or may not know the model's form. Asking
		// again may help, but the last attempt is better spent on a grammar.
		if !t.missed || n < t.server.attempts-1 {
			if reply, result, err = t.attemptInAPI(ctx, n); !t.server.learnsOfNoTools(err) {
				return reply, result, err
			}
		}
		if err := t.fallBack(); err != nil {
			return reply, result, err
		}
	}
	return t.attemptInOwnForm(ctx, n)
}

func (t *turn) attemptInAPI(ctx context.Context, n int) (tool.Reply, decode.Result, error) {
	calls := &callReader{turn: t}
	r, err := t.exchange(ctx, n, t.asked, t.toolFields(), calls)
	if t.rewritesTools(err) {
		r, err = t.exchange(ctx, n, t.asked, t.toolFields(), calls)
	}
	// llama.cpp lets words come before a required call, so a model may spend all its tokens on those.
	// That is a missing call, which a higher limit would not mend.
	if err == nil && (r.finish != "length" || !calls.isOffTrack()) {
		err = t.ending(r, spell(calls.soFar()), calls.isDone())
	}
	if err != nil {
		return tool.Reply{}, decode.Result{}, err
	}
	reply, err := calls.final()
	if err == nil && r.called && reply.Calls == nil && reply.Text == "" { // a server's parser may drop a call that it cannot read
		return tool.Reply{}, decode.Result{}, t.rejectWords("", errors.New("it has a call that the server could not read"))
	}
	reply.Raw = spell(reply)
	return reply, r.result(reply.Raw), err
}

// spell stands in for the model's text, which the server keeps: the words, and a line of JSON for each call.
func spell(reply tool.Reply) string {
	lines := []string{reply.Text}
	for _, c := range reply.Calls {
		lines = append(lines, fmt.Sprintf(`{"name": %s, "arguments": %s}`, jsonvalue.Quote(c.Name), c.Arguments))
	}
	return strings.TrimPrefix(strings.Join(lines, "\n"), "\n")
}

// find returns the tool of a name as the server has it, or nil.
func (t *turn) find(name string) *offered {
	i := slices.IndexFunc(t.tools, func(o offered) bool { return name == o.name || name == t.server.dialect.toolName(o.name) })
	if i < 0 {
		return nil
	}
	return &t.tools[i]
}

// callAsText matches the start of a call in the known forms. Its one group that is not empty has the tool's name.
var callAsText = regexp.MustCompile(strings.Join([]string{
	`(?:<tool_call>\s*(?:<function=)?|\[TOOL_CALLS\]|<\|python_tag\|>|^)\[?\s*` +
		`(?:\{\s*"name"\s*:\s*"([^"]+)"\s*,\s*"(?:arguments|parameters)"|([^\s<>\[]+)(?:>|\[ARGS\]|\[CALL_ID\]|\s*<arg_key>))`,
	`<｜tool▁call▁begin｜>([^\s<]+)`,                        // DeepSeek
	`(?:<\|tool_call>|^)call:([^\s{]+)\{`,                 // Gemma
	`(?:commentary |assistant |^)to=functions\.([^\s<]+)`, // harmony
}, "|"))

// isCallAsText reports whether words are a call that the server has failed to see.
func (t *turn) isCallAsText(words string) bool {
	match := callAsText.FindStringSubmatch(words)
	return strings.HasPrefix(words, "<tool_call>") || match != nil && t.find(strings.Join(match[1:], "")) != nil
}

// rejectWords returns the error for an answer that should have been a call.
func (t *turn) rejectWords(words string, cause error) error {
	m := &mistake{words, cause}
	t.asked, t.missed = t.prompt.after(m), true
	return t.server.invalid(m)
}

// rejectCall returns the error for a call. The model is told of it by the call's result, since a
// call in the assistant's words would teach it to write the next one there.
func (t *turn) rejectCall(c *draft, m *mistake) error {
	if c.tool != nil {
		m = &mistake{m.text, fmt.Errorf("the arguments of %q: %w", c.tool.name, m.cause)}
	}
	if t.missed = false; t.own != nil {
		t.asked = t.prompt.after(&mistake{spell(tool.Reply{Calls: []tool.Call{{Name: c.name, Arguments: closed(m.text)}}}), m.cause})
		return t.server.invalid(m)
	}
	call := tool.Call{Name: cmp.Or(c.name, "unnamed"), Arguments: closed(m.text), ID: "retry0001"} // Mistral's templates want nine letters and digits
	t.asked.Messages = append(slices.Clip(t.prompt.Messages),
		prompts.Message{Role: prompts.Assistant, Calls: []tool.Call{call}},
		prompts.Message{Role: prompts.Tool, Answers: &call, Content: "Error: " + m.reason() + ". Nothing was run. Call again, without that fault."})
	return t.server.invalid(m)
}

// closed returns the start of some arguments as a whole object, since a server parses those of earlier calls.
func closed(arguments string) []byte {
	if text := []byte(jsonvalue.Close(arguments, true)); json.Valid(text) && text[0] == '{' {
		return text
	}
	return []byte("{}")
}

// show passes a reply on to watch, after a restart unless it goes on from the one before. One that
// is not final is held back while it is behind that one, since a new attempt may yet write the same.
func (t *turn) show(reply tool.Reply, isFinal bool) bool {
	if isStartOf(reply, t.shown) && (!isFinal || isStartOf(t.shown, reply)) {
		return true
	}
	if !isStartOf(t.shown, reply) && !t.watch(tool.Reply{}, ErrRestart) {
		return false
	}
	t.shown = reply
	return t.watch(reply, nil)
}

func isStartOf(start, whole tool.Reply) bool {
	for i, c := range start.Calls {
		if i == len(whole.Calls) || c.Name != whole.Calls[i].Name || !bytes.HasPrefix(whole.Calls[i].Arguments, c.Arguments) {
			return false
		}
	}
	return strings.HasPrefix(whole.Text, start.Text) && strings.HasPrefix(whole.Reasoning, start.Reasoning)
}
