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

func TestParseArgumentsThatAreNoObject(t *testing.T) {
	set, err := tool.NewSet([]tool.Tool{tool.New("any", "", []byte(`{}`))})
	require.NoError(t, err)
	for _, arguments := range []string{`12`, `null`, `"}"`, `[1e999]`} {
		reply, err := set.Parse(`{"name":"any","arguments":` + arguments + `}`)
		require.NoError(t, err)
		assert.Equal(t, arguments, string(reply.Calls[0].Arguments))
	}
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
