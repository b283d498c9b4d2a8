package chat

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/internal/chat/template"
	"github.com/flangeway/flangeway/internal/request/prompts"
	"github.com/flangeway/flangeway/internal/toolform"
	"github.com/flangeway/flangeway/tool"
)

// A toolUse is what a template does with tools, as found by having it write some.
type toolUse struct {
	form       toolform.Form // ours, unless it is Native
	manner     manner
	showsTools bool
	// It writes a reply's words after the results of its calls, as Gemma's does, and so takes them for the end of the turn.
	wordsEndTurn bool
}

// A manner is how a template wants a turn that calls tools.
type manner struct {
	argumentsAsText bool // as in OpenAI's API, and not as an object
	noneForNoWords  bool // and not an empty string
}

const (
	sampleQuestion, sampleResult, sampleDescription = "Qzquestion", "Qzresult", "Qzdescription"

	sampleTool = `{"type": "function", "function": {"name": "NAME", "description": "` + sampleDescription + `", "parameters":
		{"type": "object", "properties": {"qza": {"type": "string", "description": "A text."}}, "required": ["qza"]}}}`
)

var (
	sampleTools = json.RawMessage("[" + strings.Replace(sampleTool, "NAME", toolform.SampleCalls[0].Name, 1) +
		"," + strings.Replace(sampleTool, "NAME", toolform.SampleCalls[1].Name, 1) + "]")

	mentionsTools = regexp.MustCompile(`(?s)\{[{%][^}]*?(tools|tool_calls)\b`)

	errUnknownForm = errors.New("the chat template has a form of tool calls that is unknown, so the model is held to ours")
)

// probe has the template write sample conversations.
func (s *source) probe() toolUse {
	question := prompts.Message{Role: prompts.User, Content: sampleQuestion}
	write := func(m manner, goesOn bool, messages ...prompts.Message) (whole, afterQuestion string) {
		turns := m.turns(append([]prompts.Message{question}, messages...), noDisguise)
		whole, err := s.write(turns, sampleTools, goesOn, nil)
		at := strings.LastIndex(whole, sampleQuestion)
		if err != nil || at < 0 {
			return "", ""
		}
		return whole, whole[at+len(sampleQuestion):]
	}
	one, both := []tool.Call{tool.Call(toolform.SampleCalls[0])}, []tool.Call{tool.Call(toolform.SampleCalls[0]), tool.Call(toolform.SampleCalls[1])}
	result := prompts.Message{Role: prompts.Tool, Content: sampleResult, Answers: &one[0]}

	sample := toolform.Sample{Source: s.text}
	prompt, afterQuestion := write(manner{}, true)
	sample.Prompt = afterQuestion
	_, sample.Words = write(manner{}, false, prompts.Message{Role: prompts.Assistant, Content: toolform.SampleWords})
	wordsOnly := sample
	for _, m := range []manner{{}, {argumentsAsText: true}, {noneForNoWords: true}, {true, true}} {
		calling := prompts.Message{Role: prompts.Assistant, Calls: one}
		if _, text := write(m, true, calling, result); !strings.Contains(text, sampleResult) {
			continue
		}
		_, sample.Call = write(m, false, calling)
		_, sample.Calls = write(m, false, prompts.Message{Role: prompts.Assistant, Calls: both})
		_, sample.Thought = write(m, false, prompts.Message{Role: prompts.Assistant, Calls: one, Reasoning: toolform.SampleThought})
		if form, found := toolform.Derive(sample); found {
			calling.Content = toolform.SampleWords
			_, text := write(m, true, calling, result)
			_, afterResult, _ := strings.Cut(text, sampleResult)
			return toolUse{form, m, strings.Contains(prompt, sampleDescription), strings.Contains(afterResult, toolform.SampleWords)}
		}
	}
	form, _ := toolform.Derive(wordsOnly)
	system := manner{}.turns([]prompts.Message{{Role: prompts.System, Content: sampleDescription}, question}, noDisguise)
	text, err := s.write(system, nil, true, nil)
	form.InSystem = err == nil && strings.Contains(text, sampleDescription)
	if mentionsTools.MatchString(s.text) {
		form.Warning = errUnknownForm
	}
	return toolUse{form: form}
}

// withoutTools returns a template for which the model gets our form, and a warning.
func withoutTools(plain *source, why error) *source {
	s := *plain
	s.use = func() toolUse {
		form := toolform.Default
		form.Warning = fmt.Errorf("%w; the model is held to our form of calls", why)
		return toolUse{form: form}
	}
	return &s
}

// suit returns a chat as the template can write it.
func (u toolUse) suit(c prompts.Content) prompts.Content {
	if !u.showsTools {
		c = c.ToolsInWords()
	}
	if u.form.Single {
		c = c.OneCallATurn()
	}
	c.Messages = slices.Clone(c.Messages)
	for i := range c.Messages {
		calls := slices.Clone(c.Messages[i].Calls)
		for n := range calls {
			calls[n].ID = u.form.ID(calls[n].ID, i+n+1)
			c.Messages[i+n+1].Answers = &calls[n]
		}
		if c.Messages[i].Calls = calls; len(calls) > 0 && u.wordsEndTurn {
			c.Messages[i].Content = ""
		}
	}
	return c
}

// ToolForm returns the form in which the model calls tools, and where a prompt leaves its thought.
func (f *Format) ToolForm(p decode.Prompt) (tool.Form, error) {
	if f.err != nil {
		return tool.Form{}, f.err
	}
	form := f.forTools.use().form
	if form.Thought.Close != "" {
		c := prompts.Of(p)
		c.Tools = nil
		text, _, err := f.write(c, form.Native)
		if err != nil {
			return tool.Form{}, err
		}
		form.Thought = form.Thought.After(text) // it is still in disguise, and ends in the template's own words
	}
	return toolform.Wrap[tool.Form](form), nil
}

// FormOf returns the form of a bare template. Since no prompt is at hand, a thought that
// the template opens by default need not be there.
func FormOf(text string) (tool.Form, error) {
	// Some templates add these to a string, which fails if they are undefined.
	s, err := newSource(text, map[string]string{"bos_token": "<s>", "eos_token": "</s>"}, nil)
	if err != nil {
		return tool.Form{}, err
	}
	form := s.use().form
	question := manner{}.turns([]prompts.Message{{Role: prompts.User, Content: sampleQuestion}}, noDisguise)
	if prompt, _ := s.write(question, sampleTools, true, nil); form.Thought.After(prompt).State == toolform.Opened {
		form.Thought.State = toolform.PerhapsOpen
	}
	return toolform.Wrap[tool.Form](form), nil
}

// turns returns messages as transformers gives them to a template.
func (m manner) turns(messages []prompts.Message, d *disguise) []any {
	turns := make([]any, len(messages))
	for i, message := range messages {
		turn := template.Object{{Key: "role", Value: d.hideRole(decode.Role(message.Role))}, {Key: "content", Value: d.hide(message.Content)}}
		add := func(key string, value any) { turn = append(turn, template.Member{Key: key, Value: value}) }
		if message.Reasoning != "" {
			add("reasoning_content", d.hide(message.Reasoning))
			add("reasoning", d.hide(message.Reasoning))
			if message.Content == "" { // gpt-oss's template refuses a call that has both
				add("thinking", d.hide(message.Reasoning))
			}
		}
		if len(message.Calls) > 0 {
			add("tool_calls", m.calls(message.Calls, d))
			if message.Content == "" && m.noneForNoWords {
				turn[1].Value = nil
			}
		}
		if call := message.Answers; call != nil {
			add("tool_call_id", d.hide(call.ID))
			add("name", d.hideWord(call.Name))
		}
		turns[i] = turn
	}
	return turns
}

func (m manner) calls(calls []tool.Call, d *disguise) (all []any) {
	for _, call := range calls {
		arguments := d.hideJSON(call.Arguments)
		if m.argumentsAsText {
			// Arguments that cannot be written stay an object, which the template then refuses.
			if text, err := template.WriteJSON(arguments); err == nil {
				arguments = text
			}
		}
		function := template.Object{{Key: "name", Value: d.hideWord(call.Name)}, {Key: "arguments", Value: arguments}}
		all = append(all, template.Object{{Key: "id", Value: d.hide(call.ID)}, {Key: "type", Value: "function"}, {Key: "function", Value: function}})
	}
	return all
}
