package toolform

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/internal/machine/arguments"
)

const (
	jsonCall     = `{"name": "$name", "arguments": $arguments}`
	taggedResult = "<tool_response>\n$result\n</tool_response>"
	plainResult  = "The result of $name:\n$result"
)

var (
	// Default is our form, for a model that has none of its own. SmolLM2 was trained to write such calls.
	Default = Form{
		Name: "flangeway", Calls: []string{jsonCall}, Open: "<tool_call>[", Separator: ", ", Close: "]</tool_call>",
		Result: "The result of $name is: $result", Ours: true,
	}

	// JSON is the form of a set that names none.
	JSON = Form{
		Name: "json", Calls: []string{jsonCall}, Open: "[", Separator: ", ", Close: "]", ListOnlyIfParallel: true,
		Result: plainResult,
	}

	// Hermes is the form of tool.Tagged.
	Hermes = Form{Name: "hermes", Calls: []string{"<tool_call>\n" + jsonCall + "\n</tool_call>"}, Separator: "\n", Result: taggedResult}
)

// nextMessage ends a message of harmony's, and starts the assistant's next.
var nextMessage = Block{Close: "<|end|>", Then: "<|start|>assistant"}

func (b Block) openedBy(open string) Block {
	b.Open = open
	return b
}

// known has what a sample cannot tell: a name, and what else a family's models write than their templates do.
var known = []Form{
	Default,
	JSON,
	Hermes,
	{
		Name: "qwen3-coder", Calls: []string{"<tool_call>\n<function=$name>\n$arguments\n</function>\n</tool_call>"}, Separator: "\n",
		Style:  tags(arguments.Style{BeforeKey: "<parameter=", AfterKey: ">\n", End: "\n</parameter>", Gap: "\n", Python: true}),
		Result: taggedResult,
	},
	{
		Name: "llama3", Calls: []string{`{"name": "$name", "parameters": $arguments}`}, Lead: "<|python_tag|>", Single: true,
		Result: plainResult,
	},
	{
		Name:  "mistral",
		Calls: []string{"[TOOL_CALLS]$name[ARGS]$arguments", "[TOOL_CALLS]$name[CALL_ID]$id[ARGS]$arguments"}, ShortIDs: true,
		Result: plainResult,
	},
	{
		Name:  "mistral-nemo",
		Calls: []string{`{"name": "$name", "arguments": $arguments, "id": "$id"}`, jsonCall}, ShortIDs: true,
		Open: "[TOOL_CALLS][", Separator: ", ", Close: "]", Result: plainResult,
	},
	{
		Name: "harmony",
		// The template names the tool before the channel, and the model mostly after it.
		Calls: []string{
			"<|channel|>commentary to=functions.$name <|constrain|>json<|message|>$arguments",
			"<|channel|>commentary to=functions.$name<|message|>$arguments",
			" to=functions.$name<|channel|>commentary json<|message|>$arguments",
			" to=functions.$name<|channel|>commentary <|constrain|> json<|message|>$arguments",
		},
		Single: true, Answer: Block{Open: "<|channel|>final<|message|>"}, Preamble: nextMessage.openedBy("<|channel|>commentary<|message|>"),
		Thought: Thought{nextMessage.openedBy("<|channel|>analysis<|message|>"), Unopened, -1}, Result: plainResult,
	},
	{
		Name: "deepseek", Calls: []string{"<｜tool▁call▁begin｜>$name<｜tool▁sep｜>$arguments<｜tool▁call▁end｜>"},
		Open: "<｜tool▁calls▁begin｜>", Close: "<｜tool▁calls▁end｜>", Result: plainResult,
	},
	{
		Name: "glm", Calls: []string{"<tool_call>$name\n$arguments\n</tool_call>"}, Separator: "\n",
		Style:  tags(arguments.Style{BeforeKey: "<arg_key>", AfterKey: "</arg_key>", BeforeValue: "<arg_value>", End: "</arg_value>", Gap: "\n"}),
		Result: taggedResult,
	},
	{
		Name: "gemma4", Calls: []string{"<|tool_call>call:$name$arguments<tool_call|>"}, Style: gemma,
		Thought: Thought{Block{Open: "<|channel>thought", Close: "<channel|>"}, Unopened, -1}, Result: plainResult,
	},
}

// tags completes a style in which a string is all that stands between its tags, as templates write it.
func tags(s arguments.Style) *arguments.Style {
	s.Padding, s.Spaced, s.ManyKeys = arguments.PadAllButStrings, true, arguments.AsDeclared
	return &s
}

var gemma = func() *arguments.Style {
	s := *arguments.Styles["gemma"]
	s.Python, s.ManyKeys = true, arguments.Sorted // its template prints None, and sorts the keys
	s.Remembers = true
	return &s
}()

// Named returns a known form.
func Named(name string) (Form, error) {
	if i := slices.IndexFunc(known, func(f Form) bool { return f.Name == name }); i >= 0 {
		return known[i], nil
	}
	return Form{}, fmt.Errorf("no form is named %q; the forms are %s", name, strings.Join(Names(), ", "))
}

// Names lists the known forms.
func Names() (names []string) {
	for _, f := range known {
		names = append(names, f.Name)
	}
	return names
}
