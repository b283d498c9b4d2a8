package decode_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/decodetest"
	"github.com/flangeway/flangeway/internal/toolform"
	"github.com/flangeway/flangeway/tool"
)

var askOslo = decode.Chat(decode.Message{Role: decode.User, Content: "Is it raining in Oslo?"})

func inOurForm(calls ...string) string {
	return "<tool_call>[" + strings.Join(calls, ", ") + "]</tool_call>"
}

func callOf(name string) string { return `{"name": "` + name + `", "arguments": {}}` }

// torn returns a model that writes each of some texts with its probability, a byte at a time.
// Those for a blank request are others, unless they are nil.
func torn(texts, ifBlank map[string]float64) *decodetest.Model {
	return mixture(func(prompt string) weights {
		if ifBlank != nil && strings.HasSuffix(prompt, "N/A\n") {
			return ifBlank
		}
		return texts
	})
}

func namedTools(t *testing.T, names []string, opts ...tool.Option) *tool.Set {
	var tools []tool.Tool
	for _, name := range names {
		tools = append(tools, tool.New(name, "", nil))
	}
	set, err := tool.NewSet(tools, opts...)
	require.NoError(t, err)
	return set
}

func TestWhetherToCallIsAChoice(t *testing.T) {
	call, neverCalls := inOurForm(callOf("look")), map[string]float64{"What?": 1}
	for name, c := range map[string]struct {
		texts, ifBlank map[string]float64
		opts           []decode.Option
		text           string
		confidence     float64
	}{
		"all words count":       {map[string]float64{call: 0.4, "Yes.": 0.35, "No.": 0.25}, neverCalls, nil, "Yes.", 0.6},
		"all spellings count":   {map[string]float64{call: 0.35, "\n" + call: 0.25, "Yes.": 0.4}, neverCalls, nil, call, 0.6},
		"a liking is taken off": {map[string]float64{call: 0.8, "Yes.": 0.2}, map[string]float64{call: 0.8, "What?": 0.2}, nil, "Yes.", 0.731},
		"unless uncorrected":    {map[string]float64{call: 0.8, "Yes.": 0.2}, nil, []decode.Option{decode.Uncorrected()}, call, 0.8},
		"or all but certain":    {map[string]float64{call: 0.998, "Yes.": 0.002}, nil, nil, call, 0.901},
		"words may come first":  {map[string]float64{"Wait." + call: 0.7, "Wait.": 0.3}, nil, nil, "Wait." + call, 0.7},
	} {
		t.Run(name, func(t *testing.T) {
			turn, err := decode.AskTools(t.Context(), torn(c.texts, c.ifBlank), askOslo, namedTools(t, []string{"look"}), c.opts...)
			require.NoError(t, err)
			assert.Equal(t, c.text, turn.Raw)
			assert.InDelta(t, c.confidence, turn.Confidence["/calls"], 0.001)
		})
	}
}

func TestWhichToolIsAChoiceInEveryForm(t *testing.T) {
	// The likeliest first letter leads to less likely tools, and one name starts another.
	odds := map[string]float64{"get": 0.25, "get_time": 0.3, "send": 0.35, "": 0.1}
	for _, name := range toolform.Names() {
		t.Run(name, func(t *testing.T) {
			form, err := tool.FormNamed(name)
			require.NoError(t, err)
			tools := namedTools(t, []string{"get", "get_time", "send"}, tool.InForm(form))
			texts := map[string]float64{}
			for name, p := range odds {
				reply := toolform.Reply{Calls: []toolform.Call{{Name: name, Arguments: []byte("{}")}}}
				if name == "" {
					reply = toolform.Reply{Text: "No."}
				}
				text, err := toolform.Of(tools.Form()).Write(reply)
				require.NoError(t, err)
				texts[text] = p
			}
			turn, err := decode.AskTools(t.Context(), torn(texts, nil), askOslo, tools, decode.Uncorrected())
			require.NoError(t, err)
			require.Len(t, turn.Calls, 1)
			assert.Equal(t, "send", turn.Calls[0].Name)
			assert.InDeltaMapValues(t, map[string]float64{"/calls": 0.9, "/calls/0/name": 0.35 / 0.9}, turn.Confidence, 0.001)
		})
	}
}

func TestEachCallHasItsConfidence(t *testing.T) {
	model := torn(map[string]float64{inOurForm(callOf("a"), callOf("b")): 0.6, inOurForm(callOf("a"), callOf("a")): 0.2, inOurForm(callOf("b")): 0.2}, nil)
	turn, err := decode.AskTools(t.Context(), model, askOslo, namedTools(t, []string{"a", "b"}, tool.Parallel(), tool.Required()))
	require.NoError(t, err)
	assert.InDeltaMapValues(t, map[string]float64{"/calls": 1, "/calls/0/name": 0.8, "/calls/1/name": 0.75}, turn.Confidence, 0.001)
}

func TestTheChoiceComesAfterAThought(t *testing.T) {
	form, err := tool.FormNamed("gemma4")
	require.NoError(t, err)
	const thought, call = "<|channel>thought\nHm.<channel|>", "<|tool_call>call:look{}<tool_call|>"
	model := torn(map[string]float64{thought + call: 0.72, thought + "No.": 0.18, "Yes.": 0.1}, nil)
	turn, err := decode.AskTools(t.Context(), model, askOslo, namedTools(t, []string{"look"}, tool.InForm(form)))
	require.NoError(t, err)
	assert.Equal(t, thought+call, turn.Raw)
	assert.InDelta(t, 0.8, turn.Confidence["/calls"], 0.001)
}

func TestASampledTurnIsNotSteered(t *testing.T) {
	model, tools := torn(map[string]float64{inOurForm(callOf("look")): 0.3, "No.": 0.7}, nil), namedTools(t, []string{"look"})
	seen := map[int]float64{}
	for seed := range uint64(20) {
		turn, err := decode.AskTools(t.Context(), model, askOslo, tools, decode.Temperature(1), decode.Seed(seed))
		require.NoError(t, err)
		seen[len(turn.Calls)] = turn.Confidence["/calls"]
	}
	assert.InDeltaMapValues(t, map[int]float64{0: 0.7, 1: 0.3}, seen, 0.001)
}

func TestAnotherFormIsNotPassedOffAsWords(t *testing.T) {
	for _, text := range []string{"<tools>" + osloCall, osloCall, "[" + osloCall + "]"} {
		assert.Error(t, toolSet(t, tool.InForm(toolform.Wrap[tool.Form](toolform.Default))).Grammar().Check(text))
	}
}

func TestAskToolsStream(t *testing.T) {
	model := decodetest.Say("Wait. " + inOurForm(osloCall, osloCall))
	var partials []decode.PartialTurn
	for partial, err := range decode.AskToolsStream(t.Context(), model, askOslo, toolSet(t, tool.Parallel())) {
		require.NoError(t, err)
		partials = append(partials, partial)
	}
	last := partials[len(partials)-1]
	require.NotNil(t, last.Turn)
	assert.Equal(t, []tool.Call{oslo, oslo}, last.Turn.Calls)
	var arguments []string
	for _, p := range partials[:len(partials)-1] {
		assert.Nil(t, p.Turn)
		assert.True(t, strings.HasPrefix("Wait.", p.Text), p.Text)
		if len(p.Calls) == 2 {
			arguments = append(arguments, string(p.Calls[1].Arguments))
		}
	}
	assert.Subset(t, arguments, []string{`{"city": "O`, `{"city": "Osl`})

	for range decode.AskToolsStream(t.Context(), model, askOslo, toolSet(t)) {
		break // and nothing more is yielded, or this would panic
	}
}

func TestAskToolsBatch(t *testing.T) {
	requests := []decode.ToolRequest{
		{Prompt: askOslo, Tools: toolSet(t)},
		{Prompt: askOslo},
		{Prompt: askOslo, Tools: toolSet(t), Options: []decode.Option{decode.MinConfidence(0.5)}},
		{Prompt: askOslo, Tools: toolSet(t), Options: []decode.Option{decode.MaxTurns(2)}},
		{Prompt: askOslo, Tools: toolSet(t), Options: []decode.Option{decode.MaxTokens(20)}},
	}
	turns := make([]decode.Turn, len(requests))
	for i, turn := range decode.AskToolsBatch(t.Context(), decodetest.Say(inOurForm(osloCall)), requests) {
		turns[i] = turn
	}
	assert.NoError(t, turns[0].Err)
	assert.Equal(t, []tool.Call{oslo}, turns[0].Calls)
	assert.ErrorContains(t, turns[1].Err, "not from tool.NewSet")
	assert.ErrorIs(t, turns[2].Err, errors.ErrUnsupported)
	assert.ErrorContains(t, turns[3].Err, "MaxTurns is for RunTools")
	assert.ErrorIs(t, turns[4].Err, decode.ErrUnfinished)
}

func TestAskToolsFinishesWithinEveryLimit(t *testing.T) {
	text := inOurForm(osloCall)
	for limit := 1; limit <= len(text); limit++ {
		turn, err := decode.AskTools(t.Context(), decodetest.Say(text), askOslo, toolSet(t), decode.MaxTokens(limit), decode.FinishWithinLimit())
		if limit == len(text) {
			require.NoError(t, err)
			assert.Equal(t, text, turn.Raw)
		} else {
			require.ErrorIs(t, err, decode.ErrCutShort, "limit %d", limit)
			assert.LessOrEqual(t, len(turn.Raw), limit)
		}
	}
}
