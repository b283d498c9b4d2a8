package decode_test

import (
	"context"
	"encoding/json"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/decodetest"
	"github.com/flangeway/flangeway/tool"
)

// shownOf returns the text that a model without a template reads for a prompt.
func shownOf(prompt decode.Prompt) (shown string, err error) {
	model := &decodetest.Model{Script: func(prompt, _ string) string {
		shown = prompt
		return ""
	}}
	_, err = decode.Generate(context.Background(), model, prompt, nil)
	return shown, err
}

var (
	askTime  = decode.Chat(decode.Message{Role: decode.User, Content: "Time?"})
	nowTwice = tool.Reply{Text: "A moment.", Calls: []tool.Call{{Name: "now", Arguments: json.RawMessage(`{}`)}, {Name: "now", Arguments: json.RawMessage(`{"z":1}`)}}}
)

func TestEarlierCallsAreWrittenInTheFormOfTheSet(t *testing.T) {
	set, err := tool.NewSet([]tool.Tool{tool.New("now", "", nil)}, tool.Tagged())
	require.NoError(t, err)
	thanks := decode.Message{Role: decode.User, Content: "Thanks."}
	for _, prompt := range []decode.Prompt{
		askTime.WithReply(nowTwice, "9", "10").WithMessages(thanks).WithTools(set),
		askTime.WithTools(set).WithReply(nowTwice, "9", "10").WithMessages(thanks),
	} {
		shown, err := shownOf(prompt)
		require.NoError(t, err)
		assert.Equal(t, "user: "+set.Instructions()+"\n\nTime?\nassistant: A moment.\n"+
			"<tool_call>\n{\"name\": \"now\", \"arguments\": {}}\n</tool_call>\n<tool_call>\n{\"name\": \"now\", \"arguments\": {\"z\": 1}}\n</tool_call>\n"+
			"user: <tool_response>\n9\n</tool_response>\n<tool_response>\n10\n</tool_response>\nThanks.\n", shown)
	}
}

func TestAChatThatGoesOnLeavesItsStartAlone(t *testing.T) {
	start := askTime.WithMessages(decode.Message{Role: decode.Assistant, Content: "Where?"}, decode.Message{Role: decode.User, Content: "Here."})
	first := start.WithMessages(decode.Message{Role: decode.User, Content: "first"})
	start.WithMessages(decode.Message{Role: decode.User, Content: "second"})
	shown, err := shownOf(first)
	require.NoError(t, err)
	assert.Contains(t, shown, "first")
}

// plainModel has a tokenizer with only the methods that it must have.
type plainModel struct{ decode.Model }

func (m plainModel) Tokenizer() decode.Tokenizer {
	return struct{ decode.Tokenizer }{m.Model.Tokenizer()}
}

func TestFaultsOfAChat(t *testing.T) {
	for want, prompt := range map[string]decode.Prompt{
		"2 calls, and there are 1 results":    askTime.WithReply(nowTwice, "9"),
		"call 0 are not a JSON object":        askTime.WithReply(tool.Reply{Calls: []tool.Call{{Name: "now"}}}, "9"),
		"WithReply: the prompt is not a Chat": decode.Text("Time?").WithReply(tool.Reply{}),
		`itself sets "tools"`:                 askTime.WithVariable("tools", nil).WithMessages(),
		`"f": json: unsupported type`:         askTime.WithVariable("f", func() {}),
	} {
		_, err := shownOf(prompt)
		assert.ErrorContains(t, err, want)
	}
	_, err := decode.Generate(context.Background(), plainModel{decodetest.Say("")}, askTime.WithVariable("enable_thinking", false), nil)
	assert.ErrorIs(t, err, errors.ErrUnsupported)
}
