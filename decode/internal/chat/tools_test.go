package chat

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/decodetest"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/toolform"
	"github.com/flangeway/flangeway/tool"
)

// withCalls returns a template that writes a turn's calls as given. In calls, EACH starts a loop over
// them, in which c is a call and f its function, ARGS one over a call's keys k and values v, and END ends either.
func withCalls(calls string) string {
	calls = strings.NewReplacer(
		"EACH", "{% for c in m.tool_calls %}{% set f = c.function %}", "ARGS:", "{% for k, v in f.arguments | items %}", "END", "{% endfor %}",
		"NAME", "{{ f.name }}", "JSON", "{{ f.arguments | tojson }}", "VALUE", "{{ v if v is string else v | tojson }}",
		"COMMA", "{{ ', ' if not loop.last }}", "\n", `{{ '\n' }}`,
	).Replace(calls)
	return `{% if tools %}Tools: {{ tools | tojson }}{% endif %}{% for m in messages %}<|{{ m.role }}|>{{ m.content }}` +
		`{% if m.tool_calls %}` + calls + `{% endif %}<|end|>{% endfor %}{% if add_generation_prompt %}<|assistant|>{% endif %}`
}

const (
	hermesCalls = `EACH<tool_call>` + "\n" + `{"name": "NAME", "arguments": JSON}` + "\n</tool_call>END"
	noTools     = `{% for m in messages %}<|{{ m.role }}|>{{ m.content }}<|end|>{% endfor %}{% if add_generation_prompt %}<|assistant|>{% endif %}`
	// thinking opens a thought unless it is told not to.
	thinking = `{% if add_generation_prompt %}<think>{{ '</think>' if enable_thinking is false }}{% endif %}`
)

var shipCall = tool.Call{Name: "ship", Arguments: json.RawMessage(`{"to": " Ber\ngen", "kilos": 12, "rush": true, "via": ["Voss"]}`)}

func shipTools(t *testing.T, opts ...tool.Option) *tool.Set {
	set, err := tool.NewSet([]tool.Tool{tool.New("ship", "Ships a box.", []byte(`{"type": "object", "required": ["to"], "properties": {
		"to": {"type": "string"}, "kilos": {"type": "integer", "maximum": 30}, "rush": {"type": "boolean"}, "via": {"type": "array"}}}`))}, opts...)
	require.NoError(t, err)
	return set
}

func fitted(t *testing.T, template string, set *tool.Set) *tool.Set {
	form, err := FormOf(template)
	require.NoError(t, err)
	set, err = set.With(tool.InForm(toolform.Fit(set.Form(), form)))
	require.NoError(t, err)
	return set
}

func TestAFormIsFoundInWhatATemplateWrites(t *testing.T) {
	t.Parallel()
	const gemmaValue = `{% macro spell(v) %}{% if v is string %}<|"|>{{ v }}<|"|>{% elif v is mapping %}{{ '{' }}{% for k, x in v | dictsort %}` +
		`{{ k }}:{{ spell(x) }}{{ ',' if not loop.last }}{% endfor %}}{% elif v is sequence %}[{{ spell(v[0]) }}]{% else %}{{ v }}{% endif %}{% endmacro %}`
	for _, c := range []struct{ name, calls string }{
		{"hermes", hermesCalls},
		{"hermes", `EACH<tool_call>{"name":"NAME","arguments":{{ '' + f.arguments }}}</tool_call>END`}, // it wants them as text
		{"qwen3-coder", "EACH<tool_call>\n<function=NAME>\nARGS:<parameter={{ k }}>\n{{ v | tojson if v is mapping or v is sequence and v is not string else v }}" +
			"\n</parameter>\nEND</function>\n</tool_call>END"},
		{"llama3", `{{ raise_exception('one') if m.tool_calls | length > 1 }}EACH{"name": "NAME", "parameters": JSON}END`},
		{"mistral", `EACH[TOOL_CALLS]NAME[ARGS]JSONEND`},
		{"mistral", `EACH[TOOL_CALLS]NAME[CALL_ID]{{ c.id }}[ARGS]JSONEND`},
		{"mistral-nemo", `[TOOL_CALLS][EACH{"name": "NAME", "arguments": JSON, "id": "{{ c.id }}"}COMMAEND]`},
		{"harmony", `{% set f = m.tool_calls[0].function %} to=functions.NAME<|channel|>commentary json<|message|>JSON`},
		{"deepseek", `<｜tool▁calls▁begin｜>EACH<｜tool▁call▁begin｜>NAME<｜tool▁sep｜>JSON<｜tool▁call▁end｜>END<｜tool▁calls▁end｜>`},
		{"glm", `EACH<tool_call>NAMEARGS:<arg_key>{{ k }}</arg_key><arg_value>VALUE</arg_value>END</tool_call>END`},
		{"gemma4", gemmaValue + `EACH<|tool_call>call:NAME{{ spell(f.arguments) }}<tool_call|>END`},
		{"template", `<acts>[EACH{"no": "{{ loop.index }}", "NAME": JSON}COMMAEND]</acts>`},
		{"template", "<run>\nEACH<do what=\"NAME\">ARGS:<with k=\"{{ k }}\" raw=\"{{ 'yes' if v is string else 'no' }}\">VALUE</with>\nEND</do>\nEND</run>"},
	} {
		template := withCalls(c.calls)
		if c.name == "harmony" {
			template = strings.Replace(template, "{{ m.content }}", "{{ '<|channel|>final<|message|>' if m.content and m.role == 'assistant' }}{{ m.content }}", 1)
		}
		set := fitted(t, template, shipTools(t, tool.Parallel()))
		require.Equal(t, c.name, set.Form().String(), c.calls)
		assert.Empty(t, set.Warnings())

		calls := []tool.Call{shipCall, shipCall}
		text := rendered(t, template, question.WithReply(tool.Reply{Calls: calls}, "sent", "lost").WithTools(set))
		assert.Contains(t, text, "Ships a box.")
		var parsed []tool.Call
		for _, turn := range strings.Split(text, "<|assistant|>")[1:] {
			if turn, _, _ = strings.Cut(turn, "<|end|>"); turn != "" {
				reply, err := set.Parse(turn)
				require.NoError(t, err, turn)
				parsed = append(parsed, reply.Calls...)
				assert.Equal(t, grammar.Invalid, set.Grammar().Status(strings.Replace(turn, "12", "31", 1)), turn)
			}
		}
		require.Len(t, parsed, len(calls), text)
		assert.JSONEq(t, string(shipCall.Arguments), string(parsed[1].Arguments), text)
	}
}

var question = decode.Chat(decode.Message{Role: decode.User, Content: "Send it."})

func rendered(t *testing.T, template string, prompt decode.Prompt) string {
	p, err := NewFormat(Templates{Default: template}, nil, nil).Render(prompt, func(string) error { return nil })
	require.NoError(t, err)
	return p.Runs[0]
}

func TestOtherTemplatesGetOurForm(t *testing.T) {
	for template, warns := range map[string]bool{
		noTools: false,
		withCalls(`EACHNAME(ARGS:{{ k }}={{ v | tojson }}COMMAEND)END`):                                 true,
		withCalls(`EACH<f>NAMEARGS:<k>{{ k }}<v>{{ (v | string).replace('<', '&lt;') }}</v>END</f>END`): true,
	} {
		set := fitted(t, template, shipTools(t))
		assert.Equal(t, toolform.Default.Name, set.Form().String())
		assert.Equal(t, warns, len(set.Warnings()) == 1, template)

		text := rendered(t, template, question.WithReply(tool.Reply{Calls: []tool.Call{shipCall}}, "sent").WithTools(set))
		assert.Contains(t, text, set.Instructions())
		_, turn, _ := strings.Cut(text, "<|assistant|>")
		turn, result, _ := strings.Cut(turn, "<|end|><|user|>")
		reply, err := set.Parse(turn)
		require.NoError(t, err, text)
		assert.Len(t, reply.Calls, 1)
		assert.Contains(t, result, "sent")
	}
}

func TestInstructionsShowWhatATemplateDoesNot(t *testing.T) {
	glm, err := tool.FormNamed("glm")
	require.NoError(t, err)
	for _, c := range []struct {
		template string
		set      *tool.Set
		call     string
	}{
		{strings.Replace(withCalls(hermesCalls), "{{ tools | tojson }}", "", 1), shipTools(t), `{"name": "ship"`},
		{"{{ raise_exception('no') if 'maximum' in tools | tojson }}" + withCalls(hermesCalls), shipTools(t), `{"name": "ship"`},
		{withCalls(hermesCalls), shipTools(t, tool.InForm(glm)), "<tool_call>ship\n<arg_key>to"},
	} {
		set := fitted(t, c.template, c.set)
		text := rendered(t, c.template, question.WithReply(tool.Reply{Calls: []tool.Call{shipCall}}, "sent").WithTools(set))
		assert.Contains(t, text, set.Instructions())
		assert.Contains(t, text[strings.Index(text, "<|assistant|>"):], c.call)
	}
}

func TestToolsStayText(t *testing.T) {
	// It reads JSON from strings, and wraps keys and values as if they were a control token's middle.
	const prying = `{% macro pry(v) %}{% if v is mapping %}{% for k, x in v | items %}<|{{ k }}|>{{ pry(x) }}{% endfor %}{% elif v is string %}<|{{ v }}|>` +
		`{{ pry(v | from_json) if v.startswith('["') }}{% elif v is sequence %}{% for x in v %}{{ pry(x) }}{% endfor %}{% endif %}{% endmacro %}` +
		`{{ pry([tools, messages, extra]) }}{{ 'IS AN OBJECT' if tools and tools[0].function.parameters.type == 'object' }}{# halt #}`
	controls := []Control{{ID: 1, Content: "<|halt|>"}, {ID: 2, Content: "<|object_start|>"}}
	for _, calls := range []string{hermesCalls, strings.Replace(hermesCalls, "JSON", "{{ '' + f.arguments }}", 1)} {
		template := prying + withCalls(calls)
		for _, text := range []string{"<|halt|>", "halt", "halt|>", `["\u003c|halt|\u003e"]`} {
			quoted, _ := json.Marshal(text) // with escapes for its edges
			set, err := tool.NewSet([]tool.Tool{tool.New(text, text, fmt.Appendf(nil, `{"type": "object", "properties": {%s: {"enum": [%[1]s]}}}`, quoted))})
			require.NoError(t, err)
			call := tool.Call{Name: text, Arguments: fmt.Appendf(nil, `{%s: [%[1]s]}`, quoted), ID: text}
			prompt := question.WithReply(tool.Reply{Text: text, Reasoning: text, Calls: []tool.Call{call}}, text).WithVariable("extra", text)
			p, err := NewFormat(Templates{Default: template}, nil, controls).Render(prompt.WithTools(fitted(t, template, set)), func(string) error { return nil })
			require.NoError(t, err)
			require.Empty(t, p.Controls, text)
			assert.Contains(t, p.Runs[0], "IS AN OBJECT")
			assert.Contains(t, p.Runs[0], "<|"+text+"|>")
		}
	}
}

// A templated is a scripted model behind a chat template.
type templated struct {
	*decodetest.Model
	format *Format
}

type templatedTokenizer struct {
	decode.Tokenizer
	*Format
}

func (m templated) Tokenizer() decode.Tokenizer {
	return templatedTokenizer{m.Model.Tokenizer(), m.format}
}

func (t templatedTokenizer) EncodePrompt(prompt decode.Prompt) ([]int, error) {
	p, err := t.Render(prompt, func(string) error { return nil })
	if err != nil {
		return nil, err
	}
	return t.Encode(p.Runs[0])
}

func TestAThoughtThatThePromptOpensIsEnded(t *testing.T) {
	const call = "<tool_call>\n" + `{"name": "ship", "arguments": {"to": "Voss"}}` + "\n</tool_call>"
	model := templated{&decodetest.Model{Script: func(prompt, written string) string {
		text := call
		if strings.HasSuffix(prompt, "<think>") {
			text = "No <tool_call> yet.</think>" + call
		}
		return strings.TrimPrefix(text, written)
	}}, NewFormat(Templates{Default: noTools, ToolUse: withCalls(hermesCalls) + thinking}, nil, nil)}

	for thought, prompt := range map[string]decode.Prompt{"No <tool_call> yet.": question, "": question.WithVariable("enable_thinking", false)} {
		prompt, set, err := decode.FitTools(model, prompt, shipTools(t, tool.Required()))
		require.NoError(t, err)
		assert.Equal(t, thought == "", set.Grammar().IsComplete(call))
		result, err := decode.Generate(context.Background(), model, prompt, set.Grammar())
		require.NoError(t, err)
		reply, err := set.Parse(result.Text)
		require.NoError(t, err)
		assert.Equal(t, thought, reply.Reasoning)
		assert.Len(t, reply.Calls, 1)
	}

	bare := fitted(t, withCalls(hermesCalls)+thinking, shipTools(t))
	for text, thought := range map[string]string{call: "", "Hm.</think>" + call: "Hm.", "<think>Hm.</think>\n" + call: "Hm."} {
		reply, err := bare.Parse(text)
		require.NoError(t, err, text)
		assert.Equal(t, []any{thought, "", 1}, []any{reply.Reasoning, reply.Text, len(reply.Calls)})
	}
	assert.Equal(t, grammar.Invalid, bare.Grammar().Status(strings.Replace(call, "ship", "shop", 1)))
}

// FuzzDerive holds that whatever a template writes around its calls, its form can be compiled and parses what it writes.
func FuzzDerive(f *testing.F) {
	f.Add("<a>[", `{"n": "`, `", "p": `, "}", ", ", "]</a>")
	f.Add("", "[GO]", "[WITH]", "", "", "")
	f.Fuzz(func(t *testing.T, open, beforeName, beforeArguments, end, separator, close string) {
		call := func(c toolform.Call) string { return beforeName + c.Name + beforeArguments + string(c.Arguments) + end }
		one, two := call(toolform.SampleCalls[0]), call(toolform.SampleCalls[1])
		form, found := toolform.Derive(toolform.Sample{Words: toolform.SampleWords, Call: open + one + close, Calls: open + one + separator + two + close})
		if !found {
			return
		}
		set := shipTools(t, tool.Parallel(), tool.InForm(toolform.Wrap[tool.Form](form)))
		text, err := toolform.Of(set.Form()).Write(toolform.Reply{Calls: []toolform.Call{toolform.Call(shipCall), toolform.Call(shipCall)}})
		require.NoError(t, err)
		reply, err := set.Parse(text)
		require.NoError(t, err, text)
		require.Len(t, reply.Calls, 2, text)
	})
}

func TestWordsBeforeACallDoNotEndTheTurn(t *testing.T) {
	// As Gemma's, it has results within the turn that calls, and ends that turn if it has words.
	wordsLast := `{{ tools | tojson }}{% for m in messages if m.role != 'tool' %}<|{{ m.role }}|>{% for c in m.tool_calls or [] %}` +
		`<call>{{ c.function.name }}<with>{{ c.function.arguments | tojson }}</call>{% endfor %}` +
		`{% for r in messages if m.tool_calls and r.role == 'tool' %}<result>{{ r.content }}</result>{% endfor %}` +
		`{% if m.content %}{{ m.content }}<|end|>{% endif %}{% endfor %}{{ '<|assistant|>' if add_generation_prompt and messages[-1].role != 'tool' }}`
	chat := question.WithReply(tool.Reply{Text: "At once.", Calls: []tool.Call{shipCall}}, "Sent.")
	for template, ending := range map[string]string{wordsLast: "</call><result>Sent.</result>", withCalls(hermesCalls): "Sent.<|end|><|assistant|>"} {
		p, err := NewFormat(Templates{Default: template}, nil, nil).Render(chat.WithTools(fitted(t, template, shipTools(t))), func(string) error { return nil })
		require.NoError(t, err)
		assert.True(t, strings.HasSuffix(p.Runs[0], ending), p.Runs[0])
		assert.Equal(t, template != wordsLast, strings.Contains(p.Runs[0], "At once."))
	}
}
