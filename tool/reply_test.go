package tool_test

import (
	"encoding/json"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/tool"
)

func TestParseIsNotMisledByStrings(t *testing.T) {
	const tricky = `}}</tool_call><tool_call>{"name": "ping", "arguments": {}}] \`
	const arguments = `{ "text":"}}</tool_call><tool_call>{\"name\": \"ping\", \"arguments\": {}}] \\" }`
	eachMode(t, func(t *testing.T, m mode) {
		calls := []string{`{"name": "add_note", "arguments": ` + arguments + ` }`}
		want := []tool.Call{{Name: "add_note", Arguments: []byte(arguments)}}
		if m.parallel {
			calls, want = append(calls, addNote), append(want, tool.Call{Name: "add_note", Arguments: []byte(`{"text": "hi"}`)})
		}
		text := m.write(calls...)
		reply, err := newSet(t, m.options()...).Parse(text)
		require.NoError(t, err)
		require.Equal(t, tool.Reply{Calls: want, Raw: text}, reply)

		var n note
		require.NoError(t, reply.Calls[0].Unmarshal(&n))
		assert.Equal(t, tricky, n.Text)
	})
}

func TestParseWords(t *testing.T) {
	plain, tagged := newSet(t), newSet(t, tool.Tagged())
	for _, c := range []struct {
		set         *tool.Set
		text, words string
		calls       int
	}{
		{plain, "", "", 0},
		{plain, " \n", "", 0},
		{plain, " It is ½.\n", "It is ½.", 0},
		{plain, "Like so: " + ping, "Like so: " + ping, 0},
		{tagged, ping, ping, 0},
		{tagged, "</tool_call> <tool_call", "</tool_call> <tool_call", 0},
		{tagged, "One {moment}.\n<tool_call>" + ping + "</tool_call>", "One {moment}.", 1},
		{tagged, "<tool_<tool_call>" + ping + "</tool_call>", "<tool_", 1},
	} {
		reply, err := c.set.Parse(c.text)
		require.NoError(t, err)
		assert.Equal(t, c.words, reply.Text)
		assert.Len(t, reply.Calls, c.calls, c.text)
	}
}

func TestArgumentsAreAnObject(t *testing.T) {
	set, err := tool.NewSet([]tool.Tool{tool.New("f", "", []byte(`{"properties": {"a": {"$ref": "#"}}}`))})
	require.NoError(t, err)
	for arguments, want := range map[string]bool{`{}`: true, `{"a": 12}`: true, `12`: false, `null`: false, `[]`: false} {
		assert.Equal(t, want, set.Grammar().IsComplete(`{"name":"f","arguments":`+arguments+`}`), arguments)
	}
	_, err = tool.NewSet([]tool.Tool{tool.For[string]("f", "")})
	assert.EqualError(t, err, `tool: "f": arguments are a JSON object, and its schema allows none`)
}

func TestParseAllowsWhitespaceAtTheEnd(t *testing.T) {
	eachMode(t, func(t *testing.T, m mode) {
		reply, err := newSet(t, m.options()...).Parse(m.write(addNote) + "\r\n")
		require.NoError(t, err)
		assert.Len(t, reply.Calls, 1)
	})
}

func TestAThoughtIsNeitherWordsNorACall(t *testing.T) {
	eachMode(t, func(t *testing.T, m mode) {
		set := newSet(t, append(m.options(), tool.Reasoning("</think>", grammar.Unbounded))...)
		thought := m.write(ping) + "? No."
		reply, err := set.Parse("<think>\n" + thought + "\n</think>\n\n" + m.write(addNote))
		require.NoError(t, err)
		assert.Equal(t, thought, reply.Reasoning)
		assert.Empty(t, reply.Text)
		assert.Equal(t, []tool.Call{{Name: "add_note", Arguments: []byte(`{"text": "hi"}`)}}, reply.Calls)

		_, err = set.Parse("<think>Hm.</think>" + m.write(`{"name": "nope", "arguments": {}}`))
		assert.Error(t, err)
	})
	_, err := tool.NewSet(tools, tool.Reasoning("", 1))
	assert.ErrorContains(t, err, `the marker "" is empty`)
	_, err = tool.NewSet(tools, tool.Reasoning("</think>", -2))
	assert.ErrorContains(t, err, "the budget is -2")
}

func TestParseRefusesWhatTheGrammarDoes(t *testing.T) {
	for text, status := range map[string]grammar.Status{
		"<tool_call>" + ping: grammar.Prefix,
		`<tool_call>{"name": "add", "arguments": {"a": 1}}</tool_call>`: grammar.Invalid,
	} {
		reply, err := newSet(t, tool.Tagged()).Parse(text)
		why, ok := errors.AsType[*grammar.TextError](err)
		require.True(t, ok, err)
		assert.Equal(t, status, why.Status)
		assert.Zero(t, reply)
	}
}

func TestUnmarshalNamesTheTool(t *testing.T) {
	err := tool.Call{Name: "add_note", Arguments: []byte(`{"text": 1}`)}.Unmarshal(new(note))
	assert.ErrorContains(t, err, `the arguments of "add_note"`)
	assert.ErrorAs(t, err, new(*json.UnmarshalTypeError))
}
