package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/flangeway/flangeway/decode/decodetest"
)

const (
	citySchema  = `{"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}`
	openAITools = `[{"type": "function", "function": {"name": "weather", "description": "The sky.", "parameters": ` + citySchema + `}},` +
		` {"type": "function", "function": {"name": "time"}}]`
	osloCall = `{"name": "weather", "arguments": {"city": "Oslo"}}`
	twoCalls = `<tool_call>[` + osloCall + `, {"name": "time", "arguments": {}}]</tool_call>`

	// A template with a form that has no name.
	invokeTemplate = `{{ tools | tojson }}{% for m in messages %}<|{{ m.role }}|>{{ m.content }}{% for c in m.tool_calls or [] %}` +
		`<invoke>{{ c.function.name }}<with>{{ c.function.arguments | tojson }}</invoke>{% endfor %}<|end|>{% endfor %}` +
		`{% if add_generation_prompt %}<|assistant|>{% endif %}`
)

func TestRunPrintsWordsAndThenCalls(t *testing.T) {
	model, heard := listening("Let me see.\n" + twoCalls)
	s := newShell(t, model, map[string]string{"tools.json": openAITools})
	e := s.run("run --tools tools.json --confidence Oslo?")
	assert.Equal(t, exitOK, e.status, e.stderr)
	assert.Equal(t, "Let me see.\n"+`{"name":"weather","arguments":{"city":"Oslo"}}`+"\n"+`{"name":"time","arguments":{}}`+"\n", e.stdout)
	assert.Contains(t, e.stderr, `confidence 1 at "/calls/1/name"`)
	assert.Contains(t, *heard, "The sky.")

	s.model = decodetest.Say("<tool_call>\n" + osloCall + "\n</tool_call>")
	e = s.run("run --tools tools.json --tool-choice weather --tool-form hermes Oslo?")
	assert.Equal(t, `{"name":"weather","arguments":{"city":"Oslo"}}`+"\n", e.stdout, e.stderr)
}

func TestRunWithToolsOnAServer(t *testing.T) {
	server := newServer(t, "It is dry.")
	e := newShell(t, nil, map[string]string{"tools.json": openAITools}).run("run --tools tools.json --dialect openai -m big Oslo? --server", server.url)
	assert.Equal(t, "It is dry.\n", e.stdout, e.stderr)
	assert.Contains(t, server.sent(0, "tools"), `"weather"`)
}

func TestVariablesReachTheTemplate(t *testing.T) {
	server := newServer(t, "It is dry.")
	s := newShell(t, nil, map[string]string{"tools.json": openAITools})
	e := s.run("run --tools tools.json --variable enable_thinking=false --variable effort=low --dialect vllm -m big Oslo? --server", server.url)
	assert.Equal(t, exitOK, e.status, e.stderr)
	assert.JSONEq(t, `{"enable_thinking": false, "effort": "low"}`, server.sent(0, "chat_template_kwargs"))
	assert.Contains(t, s.run("run --tools tools.json --variable thinking Oslo?").stderr, "expected NAME=VALUE")
	assert.Contains(t, s.run("run --tools tools.json --variable a=1 --no-chat Oslo?").stderr, "does not apply with --no-chat")
}

func TestBatchLinesTakeTools(t *testing.T) {
	model := &decodetest.Model{Script: func(prompt, written string) string {
		if strings.Contains(prompt, "Hello") {
			return decodetest.Say("Hi.").Script(prompt, written)
		}
		return decodetest.Say(twoCalls).Script(prompt, written)
	}}
	s := newShell(t, model, map[string]string{"time.json": `[{"name": "time"}]`})
	s.stdin = `{"id": 7, "prompt": "Oslo?", "tool_choice": null, "tools": ` + openAITools + `}
"Hello"
{"prompt": "Hello", "tool_choice": {"type": "function", "function": {"name": "date"}}}
{"prompt": "Hello", "tools": [{"name": "a", "parameters": {"minimum": "3"}}]}
{"prompt": "Hello", "tools": [{"name": "a"}], "schema": {}}
{"prompt": "Hello", "examples": []}`
	e := s.run("run --tools time.json --batch -")
	assert.Equal(t, exitFailed, e.status)
	assert.Equal(t, `{"line":1,"id":7,"output":"","calls":[{"name":"weather","arguments":{"city":"Oslo"}},{"name":"time","arguments":{}}],"tokens":110}
{"line":2,"output":"Hi.","calls":[],"tokens":4}
{"line":3,"error":"<stdin>:3: \"tool_choice\": time.json: the tool choice is \"date\", expected auto, required or the name of one of these tools"}
{"line":4,"error":"<stdin>:4: \"tools\": /0/parameters/minimum: found a string, expected a number"}
{"line":5,"error":"<stdin>:5: give \"schema\" or \"tools\", not both"}
{"line":6,"error":"<stdin>:6: \"examples\" do not apply with tools"}
`, e.stdout)
}

func TestCheckReadsEveryListOfTools(t *testing.T) {
	mcp := `{"tools": [{"name": "weather", "title": "Sky", "annotations": {}, "inputSchema": ` + citySchema + `}]}`
	for name, list := range map[string]string{
		"chat.json":      openAITools,
		"request.json":   `{"model": "big", "tools": ` + openAITools + `}`,
		"responses.json": `[{"type": "function", "name": "weather", "description": null, "parameters": ` + citySchema + `}]`,
		"mcp.json":       mcp,
		"rpc.json":       `{"jsonrpc": "2.0", "id": 1, "result": ` + mcp + `}`,
		"one.json":       `{"type": "function", "function": {"name": "weather", "parameters": ` + citySchema + `}}`,
		"older.json":     `{"functions": [{"name": "weather", "parameters": ` + citySchema + `}]}`,
		"unset.json":     `[{"type": null, "name": "weather", "parameters": null, "inputSchema": ` + citySchema + `}]`,
		"anthropic.json": `[{"type": "custom", "name": "weather", "input_schema": ` + citySchema + `}, {"name": "time", "cache_control": {"type": "ephemeral"}}]`,
		"tools.yaml":     "- name: weather\n  input_schema: " + citySchema,
	} {
		s := newShell(t, nil, map[string]string{name: list})
		s.stdin = "<tool_call>[" + osloCall + "]</tool_call>\n"
		assert.Equal(t, exit{stdout: "complete\n"}, s.run("check --tools "+name), name)
		s.stdin = strings.Replace(s.stdin, `"Oslo"`, "3", 1)
		assert.Contains(t, s.run("check --tools "+name).stdout, "invalid\n<stdin>:1:55:", name)
	}
}

func TestARequestsToolChoiceIsNotIgnoredInSilence(t *testing.T) {
	s := newShell(t, nil, map[string]string{"request.json": `{"tool_choice": "required", "tools": ` + openAITools + `}`})
	s.stdin = "Hello."
	assert.Contains(t, s.run("check --tools request.json").stderr, "warning: request.json:1: /tool_choice: ignored")
}

func TestCheckTakesTheFormFromATemplate(t *testing.T) {
	s := newShell(t, nil, map[string]string{
		"tools.json": openAITools, "chat.jinja": invokeTemplate, "tokenizer_config.json": `{"chat_template": "` + invokeTemplate + `"}`,
		"odd.jinja": `{% if tools %}Tools!{% endif %}{% for m in messages %}{{ m.content }}{% endfor %}`,
	})
	s.stdin = `<invoke>weather<with>{"city": "Oslo"}</invoke>`
	for _, template := range []string{"chat.jinja", "tokenizer_config.json"} {
		assert.Equal(t, exit{stdout: "complete\n"}, s.run("check --tools tools.json --tool-choice required --template "+template))
	}
	assert.Equal(t, exitFailed, s.run("check --tools tools.json --tool-choice time --template chat.jinja").status)
	assert.Contains(t, s.run("check --tools tools.json --tool-choice time --template chat.jinja --sample 1").stdout, "<invoke>time<with>{")

	s.stdin = twoCalls
	e := s.run("check --tools tools.json --template odd.jinja")
	assert.Equal(t, "complete\n", e.stdout)
	assert.Contains(t, e.stderr, "warning: odd.jinja: ")
}

func TestWrongToolsAreFoundBeforeTheModelLoads(t *testing.T) {
	s := newShell(t, nil, map[string]string{
		"tools.json":  openAITools,
		"none.json":   `[]`,
		"search.json": "[\n" + `{"type": "web_search"}]`,
		"twice.json":  `[{"name": "a"},` + "\n" + `{"name": "a"}]`,
		"slip.json":   `[{"name": "a", "params": {"type": "object"}}]`,
		"bound.json":  `{"tools": [{"name": "a \"b\"", "inputSchema":` + "\n" + `{"properties": {"n":` + "\n" + `{"minimum": "3"}}}}]}`,
		"beside.json": `[{"function": {"name": "a"}, "parameters": {"type": "object"}}]`,
		"listed.json": `[{"name": "a", "arguments": [{"name": "city"}]}]`,
		"text.json":   `[{"type": "custom", "name": "a"}]`,
		"cut.json":    `{"chat_template": "Hi",`,
		"bad.jinja":   "{% if %}",
	})
	for line, want := range map[string]string{
		"run Hi --tools person.json":                     "person.json:1: found type object, expected an array of tools",
		"run Hi --tools none.json":                       "none.json: a set needs at least one tool",
		"run Hi --tools search.json":                     `search.json:2: /0/type: found "web_search", expected "function"`,
		"run Hi --tools twice.json":                      `twice.json:2: /1: two tools are named "a"`,
		"run Hi --tools slip.json":                       `slip.json:1: /0: unknown field "params"`,
		"run Hi --tools beside.json":                     `beside.json:1: /0/parameters: the schema must be within "function"`,
		"run Hi --tools listed.json":                     `listed.json:1: /0: unknown field "arguments"`,
		"run Hi --tools text.json":                       `text.json:1: /0/type: found "custom"`,
		"check --tools tools.json --template cut.json":   "cut.json:1:",
		"check --tools tools.json --template none.json":  `found JSON without a "chat_template"`,
		"run Hi --tools bound.json":                      "bound.json:3: /tools/0/inputSchema/properties/n/minimum: found a string",
		"run Hi --tools tools.json --tool-choice none":   `the tool choice is "none"`,
		"run Hi --tools tools.json --tool-form xml":      `--tool-form: no form is named "xml"`,
		"run Hi --tools tools.json --schema person.json": "give --schema or --tools, not both",
		"run Hi --tools tools.json --hide-grammar":       "--hide-grammar does not apply with tools",
		"run Hi --tools tools.json --search-budget 3":    "--search-budget applies only under --schema",
		"run Hi --schema person.json --tool-choice auto": "--tool-choice needs --tools",
		"check --regex a --template bad.jinja":           "--template needs --tools",
		"check --tools tools.json --template bad.jinja":  "bad.jinja: ",
		"check --tools tools.json --template none":       "none: ",
	} {
		e := s.run(line)
		assert.Equal(t, exitUsage, e.status, line)
		assert.Contains(t, e.stderr, want, line)
		assert.False(t, e.loaded, line)
	}
}
