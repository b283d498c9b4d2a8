package remote

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/internal/typed"
	"github.com/flangeway/flangeway/decode/remote/internal/translate"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/request/prompts"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
	"github.com/flangeway/flangeway/internal/toolform"
	"github.com/flangeway/flangeway/tool"
)

// fallBack makes the turn a plain generation, for a server that cannot offer tools to its model. As for
// a model in this process that has no form, the prompt has our instructions, and calls are plain JSON.
func (t *turn) fallBack() (err error) {
	if t.set, err = t.set.With(tool.InForm(toolform.Wrap[tool.Form](toolform.JSON))); err != nil {
		return err
	}
	t.own = &generation{call: t.call, judge: newJudge(typed.AnyText())}
	held := t.set.Grammar()
	if t.rules.Required {
		if held, err = t.callSchema(); err != nil {
			return err
		}
		t.own.judge = newJudge(held)
	} else if t.watch != nil {
		t.own.watch = func(text string) bool {
			return startsCalls(text) || t.show(tool.Reply{Text: strings.TrimSpace(text)}, false)
		}
	}
	for i := range t.tools {
		t.tools[i].sent = translate.Constraint{} // the generation maps the whole text back
	}
	if err := t.own.holdTo(held); !errors.Is(err, errors.ErrUnsupported) { // what cannot be sent is still checked
		return err
	}
	return nil
}

// callSchema describes a reply that must call a tool. Unlike the set's grammar, every dialect can be sent it.
func (t *turn) callSchema() (*grammar.Grammar, error) {
	var calls []string
	documents := map[string]string{}
	for i, o := range t.tools {
		whole, err := t.server.translateArguments(o.judge.exact, VLLM) // one document, whose values need no mapping back
		if err != nil {
			return nil, err
		}
		uri := fmt.Sprintf("tool%d.json", i) // a document of its own keeps its references right
		documents[uri] = whole.Text
		calls = append(calls, fmt.Sprintf(`{"type":"object","properties":{"name":{"const":%s},"arguments":{"$ref":%q}},`+
			`"required":["name","arguments"],"additionalProperties":false}`, jsonvalue.Quote(o.name), uri))
	}
	schema := `{"anyOf":[` + strings.Join(calls, ",") + `]}`
	if t.rules.Parallel {
		schema = `{"type":"array","minItems":1,"items":` + schema + `}`
	}
	load := grammar.Loader(func(uri string) ([]byte, error) { return []byte(documents[uri]), nil })
	return grammar.JSONSchema([]byte(schema), load, grammar.DeclaredOrder())
}

func (t *turn) attemptInOwnForm(ctx context.Context, n int) (tool.Reply, decode.Result, error) {
	words := prompts.Content(t.asked)
	words.Tools = t.set
	t.own.prompt = prompt(words.InWords())
	result, err := t.own.attempt(ctx, n)
	if err != nil {
		return tool.Reply{}, result, err
	}
	t.own.mistake = nil

	// The set's own parser would hold the order of keys against the server.
	calls := &callReader{turn: t}
	d, ok := readOwnForm(result.Text)
	if !ok {
		return tool.Reply{}, result, t.rejectWords(result.Text, cmp.Or(t.set.Grammar().Check(result.Text), errors.New("its JSON cannot be read")))
	}
	if err := calls.add(d); err != nil {
		return tool.Reply{}, result, err
	}
	reply, err := calls.final()
	reply.Raw = result.Text
	return reply, result, err
}

func startsCalls(text string) bool {
	text = strings.TrimSpace(text)
	return strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")
}

// readOwnForm returns a whole text's words or calls, as a server would have sent them.
func readOwnForm(text string) (d delta, ok bool) {
	if !startsCalls(text) {
		return delta{text: text}, true
	}
	if text = strings.TrimSpace(text); text[0] == '{' {
		text = "[" + text + "]"
	}
	var calls []tool.Call
	if json.Unmarshal([]byte(text), &calls) != nil || len(calls) == 0 {
		return d, false
	}
	d.calls = make([]callDelta, len(calls))
	for i, c := range calls {
		d.calls[i].Index, d.calls[i].Function.Name, d.calls[i].Function.Arguments = &i, c.Name, c.Arguments
	}
	return d, true
}
