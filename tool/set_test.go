package tool_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/tool"
)

type note struct {
	Text string `json:"text"`
}

const addSchema = `{"type": "object", "properties": {"a": {"type": "integer"}, "b": {"type": "integer", "maximum": 9}}, "required": ["a", "b"]}`

// One name starts another, as names often do.
var tools = []tool.Tool{
	tool.New("add", "Adds.", []byte(addSchema)),
	tool.For[note]("add_note", "Keeps a note."),
	tool.New("ping", "", nil),
}

const (
	add     = `{"name": "add", "arguments": {"a": 1, "b": 2}}`
	addNote = `{"name": "add_note", "arguments": {"text": "hi"}}`
	ping    = `{"name": "ping", "arguments": {}}`
)

func newSet(t testing.TB, opts ...tool.Option) *tool.Set {
	t.Helper()
	set, err := tool.NewSet(tools, opts...)
	require.NoError(t, err)
	return set
}

// A mode is one combination of the options.
type mode struct {
	choice           string
	tagged, parallel bool
}

func eachMode(t *testing.T, test func(*testing.T, mode)) {
	for _, choice := range []string{"auto", "required", "named"} {
		for _, tagged := range []bool{false, true} {
			for _, parallel := range []bool{false, true} {
				m := mode{choice, tagged, parallel}
				t.Run(fmt.Sprintf("%+v", m), func(t *testing.T) { test(t, m) })
			}
		}
	}
}

func (m mode) options() []tool.Option {
	opts := []tool.Option{map[string]tool.Option{"required": tool.Required(), "named": tool.Named("add_note")}[m.choice]}
	if m.tagged {
		opts = append(opts, tool.Tagged())
	}
	if m.parallel {
		opts = append(opts, tool.Parallel())
	}
	return opts
}

// write spells calls as a model of that mode would.
func (m mode) write(calls ...string) string {
	switch {
	case m.tagged:
		return "<tool_call>\n" + strings.Join(calls, "\n</tool_call>\n<tool_call>\n") + "\n</tool_call>"
	case m.parallel:
		return "[" + strings.Join(calls, ", ") + "]"
	}
	return strings.Join(calls, "\n")
}

func TestWhatEachModeAllows(t *testing.T) {
	eachMode(t, func(t *testing.T, m mode) {
		g, auto := newSet(t, m.options()...).Grammar(), m.choice == "auto"
		for _, c := range []struct {
			text string
			want bool
		}{
			{m.write(addNote), true},
			{"\n\n" + m.write(addNote), true},
			{m.write(add), m.choice != "named"},
			{m.write(addNote, addNote, addNote), m.parallel},
			{m.write(addNote, ping), m.parallel && m.choice != "named"},
			{m.write(addNote) + "\n", m.parallel && m.tagged},
			{m.write(addNote) + " Done.", false},
			{"Let me see.\n" + m.write(addNote), auto},
			{"It is 3 {or so} < 4.", auto},
			{"", auto},
			{m.write(), !m.tagged && !m.parallel && auto},
			{m.write(`{"name": "sub", "arguments": {}}`), false},
			{m.write(`{"name": "add", "arguments": {"a": 1, "b": 10}}`), false},
			{m.write(`{"name": "add_note", "arguments": {"a": 1, "b": 2}}`), false},
			{m.write(`{"name": "add_note"}`), false},
			{m.write(`{"name": "ping", "arguments": {"a": 1}}`), false},
			{m.write(`{"arguments": {"text": "hi"}, "name": "add_note"}`), false},
			{m.write(`{"name": "add_note", "arguments": {"text": "hi"}, "id": 1}`), false},
		} {
			assert.Equal(t, c.want, g.IsComplete(c.text), "%q", c.text)
		}
	})
}

func TestACallInTheWrongShapeIsNotWords(t *testing.T) {
	assert.False(t, newSet(t).Grammar().IsPrefix(" ["))
	assert.False(t, newSet(t, tool.Parallel()).Grammar().IsPrefix(" {"))
	assert.False(t, newSet(t).Grammar().IsPrefix(`{"answer`))
}

func TestOnlyMoreCallsKeepATextOpen(t *testing.T) {
	eachMode(t, func(t *testing.T, m mode) {
		state, text := newSet(t, m.options()...).Grammar().Start(), m.write(addNote)
		require.Equal(t, len(text), state.Feed(text))
		assert.Equal(t, !(m.tagged && m.parallel), state.Done())
	})
}

func TestUsualSpellings(t *testing.T) {
	calls := []tool.Call{{Name: "add", Arguments: []byte(`{"b":2,"a":1}`)}, {Name: "ping", Arguments: []byte(`{}`)}}
	g := newSet(t, tool.Required(), tool.Parallel()).Grammar()
	compact, err := json.Marshal(calls)
	require.NoError(t, err)
	assert.NoError(t, g.Check(string(compact)))
	for _, indent := range []string{"", "  ", "\t", "        "} {
		text, err := json.MarshalIndent(calls, "", indent)
		require.NoError(t, err)
		assert.NoError(t, g.Check(string(text)))
		assert.NoError(t, g.Check(strings.ReplaceAll(string(text), "\n", "\r\n")))
	}
	assert.NoError(t, newSet(t, tool.Tagged()).Grammar().Check("<tool_call>"+ping+"</tool_call>"))
}

func TestWhitespaceIsBoundedEverywhere(t *testing.T) {
	for _, c := range []struct {
		form   tool.Option
		tokens string
	}{
		{nil, `[ { "name" : "ping" , "arguments" : {} } , {"name":"ping","arguments":{}} ]`},
		{tool.Tagged(), `<tool_call> { "name" : "ping" , "arguments" : {} } </tool_call> <tool_call>`},
	} {
		g, text := newSet(t, tool.Required(), tool.Parallel(), c.form).Grammar(), ""
		for token := range strings.FieldsSeq(c.tokens) {
			text += strings.Repeat(" ", 32)
			assert.False(t, g.IsPrefix(text+" "), "before %s", token)
			text += token
			require.True(t, g.IsPrefix(text), text)
		}
	}
}

func TestUnusualNames(t *testing.T) {
	for name, spelling := range map[string]string{
		`say "hi"`: `"say \"hi\""`, `a\b`: `"a\\b"`, "a\n\x00": `"a\n\u0000"`, "天气": `"天气"`, "</tool_call>": `"</tool_call>"`,
	} {
		set, err := tool.NewSet([]tool.Tool{tool.New(name, "", nil), tool.New("a", "", nil)}, tool.Tagged())
		require.NoError(t, err)
		reply, err := set.Parse(`<tool_call>{"name": ` + spelling + `, "arguments": {}}</tool_call>`)
		require.NoError(t, err)
		assert.Equal(t, []tool.Call{{Name: name, Arguments: []byte("{}")}}, reply.Calls)
		assert.Contains(t, set.Instructions(), `"name": `+spelling)
	}
}

func TestGrammarOptionsReachTheArguments(t *testing.T) {
	for arguments, option := range map[string]grammar.Option{
		`{"b":2,"a":1}`:       grammar.DeclaredOrder(),
		`{"a":1,"b":2,"c":3}`: grammar.ClosedObjects(),
		`{"a": 1,"b":2}`:      grammar.Compact(),
	} {
		narrow, err := tool.NewSet([]tool.Tool{tool.New("add", "", []byte(addSchema), option)})
		require.NoError(t, err)
		text := `{"name": "add", "arguments": ` + arguments + `}`
		assert.True(t, newSet(t).Grammar().IsComplete(text), text)
		assert.False(t, narrow.Grammar().IsComplete(text), text)
		assert.True(t, narrow.Grammar().IsComplete(`{"name": "add", "arguments": {"a":1,"b":2}}`))
	}
}

func TestNewSetErrors(t *testing.T) {
	for want, list := range map[string][]tool.Tool{
		`tool: a set needs at least one tool`:     nil,
		`tool: tools[0] has no name`:              {{}},
		`tool: tools[1] has no name`:              {tools[0], tool.New("", "", nil)},
		`tool: two tools are named "add"`:         {tools[0], tools[1], tool.New("add", "", nil)},
		`tool: "\xff": its name and description`:  {tool.New("\xff", "", nil)},
		`tool: "a": its name and description`:     {tool.New("a", "\xff", nil)},
		`tool: "b": grammar: schema: type at #/t`: {tool.New("b", "", []byte(`{"type": "text"}`))},
		`tool: "c": grammar: schema:`:             {tool.New("c", "", []byte(`{`))},
		`tool: "d": grammar: struct.Done`:         {tool.For[struct{ Done chan int }]("d", "")},
	} {
		set, err := tool.NewSet(list)
		assert.ErrorContains(t, err, want)
		assert.Nil(t, set)
	}
	for _, name := range []string{"sub", ""} {
		_, err := tool.NewSet(tools, tool.Named(name))
		assert.EqualError(t, err, fmt.Sprintf("tool: no tool is named %q", name))
	}
}

func TestEverySchemaIsCheckedEvenIfAnotherToolIsNamed(t *testing.T) {
	_, err := tool.NewSet([]tool.Tool{tools[0], tool.New("never", "", []byte(`false`))}, tool.Named("add"))
	assert.ErrorIs(t, err, grammar.ErrUnsatisfiable)
	_, ok := errors.AsType[*grammar.SchemaError](err)
	assert.True(t, ok)
}

func TestASetKeepsItsOwnList(t *testing.T) {
	list := []tool.Tool{tools[0]}
	set, err := tool.NewSet(list)
	require.NoError(t, err)
	list[0] = tools[2]
	assert.NotContains(t, set.Instructions(), list[0].Name())
}

func TestZeroSet(t *testing.T) {
	for _, set := range []*tool.Set{nil, {}} {
		assert.Nil(t, set.Grammar())
		assert.Empty(t, set.Instructions())
		_, err := set.Parse(ping)
		assert.ErrorContains(t, err, "not from NewSet")
	}
}

func TestInstructionsAgreeWithTheGrammar(t *testing.T) {
	eachMode(t, func(t *testing.T, m mode) {
		set := newSet(t, m.options()...)
		text := set.Instructions()
		assert.Equal(t, m.choice != "named", strings.Contains(text, `"ping"`))
		assert.Equal(t, m.choice == "auto", strings.Contains(text, "answer in words"))
		assert.Equal(t, m.parallel, strings.Contains(text, "one or more"))

		example := text[strings.LastIndex(text, ":\n")+2:]
		fill := strings.NewReplacer("<function name>", `"add_note"`, "<JSON object>", `{"text": ""}`, ", ...", "")
		reply, err := set.Parse(fill.Replace(example))
		require.NoError(t, err)
		assert.Len(t, reply.Calls, 1)
	})
}
