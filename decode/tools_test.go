package decode_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/decodetest"
	"github.com/flangeway/flangeway/tool"
)

type weatherQuery struct {
	City string `json:"city"`
}

const (
	osloCall   = `{"name": "get_weather", "arguments": {"city": "Oslo"}}`
	taggedOslo = "<tool_call>\n" + osloCall + "\n</tool_call>"
)

var oslo = tool.Call{Name: "get_weather", Arguments: []byte(`{"city": "Oslo"}`)}

func toolSet(t *testing.T, opts ...tool.Option) *tool.Set {
	set, err := tool.NewSet([]tool.Tool{tool.For[weatherQuery]("get_weather", ""), tool.New("tell_time", "", nil)}, opts...)
	require.NoError(t, err)
	return set
}

// eachCaller runs a test for each way in which a vocabulary has the tags. In all of
// them, some tokens span the end of the arguments.
func eachCaller(t *testing.T, text string, test func(*testing.T, decode.Model)) {
	spanning := []string{`{"`, `":`, `"}}`, "\"}}\n", `"}},`, `"}}]`, `name`, `arguments`, `get`, `_weather`, `tell`, `_time`}
	say := func(tags ...string) *decodetest.Model {
		model := decodetest.Say(text)
		model.Pieces = slices.Concat(spanning, tags)
		return model
	}
	t.Run("several tokens", func(t *testing.T) { test(t, say("<tool", "\n</", "tool", "_call", ">\n")) })
	t.Run("ordinary token", func(t *testing.T) { test(t, say("<tool_call>", "</tool_call>")) })
	t.Run("special token", func(t *testing.T) {
		model := say()
		model.Specials = []string{"<tool_call>", "</tool_call>"}
		test(t, model)
	})
}

// eachToolMode runs a test under every choice and form, with a model that wants to ask
// about Oslo as often as it may, up to twice.
func eachToolMode(t *testing.T, test func(*testing.T, decode.Model, *tool.Set, tool.Reply)) {
	for choice, option := range map[string]tool.Option{"auto": nil, "required": tool.Required(), "named": tool.Named("get_weather")} {
		for form, c := range map[string]struct {
			text string
			opts []tool.Option
		}{
			"plain":           {osloCall, nil},
			"plain parallel":  {"[" + osloCall + ", " + osloCall + "]", []tool.Option{tool.Parallel()}},
			"tagged":          {taggedOslo, []tool.Option{tool.Tagged()}},
			"tagged parallel": {taggedOslo + "\n" + taggedOslo, []tool.Option{tool.Tagged(), tool.Parallel()}},
		} {
			t.Run(choice+" "+form, func(t *testing.T) {
				set := toolSet(t, append(c.opts, option)...)
				want := tool.Reply{Calls: slices.Repeat([]tool.Call{oslo}, strings.Count(c.text, "Oslo")), Raw: c.text}
				eachCaller(t, c.text, func(t *testing.T, model decode.Model) { test(t, model, set, want) })
			})
		}
	}
}

func TestCallTools(t *testing.T) {
	eachToolMode(t, func(t *testing.T, model decode.Model, set *tool.Set, want tool.Reply) {
		got, err := decode.CallTools(t.Context(), model, question, set)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	})
}

func TestToolCallsKeepTheModelsTokens(t *testing.T) {
	eachToolMode(t, func(t *testing.T, model decode.Model, set *tool.Set, want tool.Reply) {
		forced, err := decode.Generate(t.Context(), model, question, set.Grammar())
		require.NoError(t, err)
		asked, err := decode.Generate(t.Context(), model, question, set.Grammar(), decode.NoForcedTokens())
		require.NoError(t, err)
		assert.Equal(t, asked.Tokens, forced.Tokens)
		assert.GreaterOrEqual(t, forced.ForcedTokens, 3*len(want.Calls)) // name, _weather, arguments
		assert.True(t, slices.ContainsFunc(pieces(model, forced.Tokens), func(piece string) bool { return strings.HasPrefix(piece, `"}}`) }))
		closing, ok := model.Tokenizer().Vocabulary().Special("</tool_call>")
		require.Equal(t, strings.HasSuffix(t.Name(), "special_token"), ok)
		if ok {
			assert.Equal(t, strings.Contains(want.Raw, "</tool_call>"), slices.Contains(forced.Tokens, closing))
		}
	})
}

func TestCallToolsFinishesWithinEveryLimit(t *testing.T) {
	t.Parallel()
	eachToolMode(t, func(t *testing.T, model decode.Model, set *tool.Set, want tool.Reply) {
		full, err := decode.Generate(t.Context(), model, question, set.Grammar())
		require.NoError(t, err)
		fitted := false
		for limit := 1; limit <= len(full.Tokens); limit++ {
			got, err := decode.CallTools(t.Context(), model, question, set, decode.MaxTokens(limit), decode.FinishWithinLimit())
			switch {
			case errors.Is(err, decode.ErrNoRoom):
				assert.False(t, fitted, "no room in %d tokens, but in fewer", limit)
				assert.Zero(t, got)
			case errors.Is(err, decode.ErrCutShort):
				fitted = true
				assert.Less(t, limit, len(full.Tokens))
				assert.NoError(t, set.Grammar().Check(got.Raw))
			default:
				require.NoError(t, err, "limit %d", limit)
				assert.Equal(t, want, got, "limit %d", limit)
			}
		}
		assert.True(t, fitted)
	})
}

func TestCallToolsWithWords(t *testing.T) {
	for text, want := range map[string]tool.Reply{
		"It rains.":                {Text: "It rains."},
		"A moment.\n" + taggedOslo: {Text: "A moment.", Calls: []tool.Call{oslo}},
	} {
		want.Raw = text
		eachCaller(t, text, func(t *testing.T, model decode.Model) {
			got, err := decode.CallTools(t.Context(), model, question, toolSet(t, tool.Tagged()))
			require.NoError(t, err)
			assert.Equal(t, want, got)
		})
	}
}

func TestCallToolsWithATagInAString(t *testing.T) {
	const arguments = `{"city": "</tool_call>"}`
	eachCaller(t, strings.Replace(taggedOslo, string(oslo.Arguments), arguments, 1), func(t *testing.T, model decode.Model) {
		got, err := decode.CallTools(t.Context(), model, question, toolSet(t, tool.Tagged()))
		require.NoError(t, err)
		assert.Equal(t, []tool.Call{{Name: "get_weather", Arguments: []byte(arguments)}}, got.Calls)
	})
}

func TestToolCallsAfterReasoning(t *testing.T) {
	for text, form := range map[string]tool.Option{osloCall: nil, taggedOslo: tool.Tagged()} {
		set := toolSet(t, tool.Required(), form, tool.Reasoning("</think>", 512))
		eachCaller(t, "I need {the weather}.</think>\n\n"+text, func(t *testing.T, model decode.Model) {
			got, err := decode.CallTools(t.Context(), model, question, set)
			require.NoError(t, err)
			assert.Equal(t, "I need {the weather}.", got.Reasoning)
			assert.Equal(t, []tool.Call{oslo}, got.Calls)
		})
	}
}

func TestCallToolsShowsTheTools(t *testing.T) {
	set := toolSet(t)
	shown := set.Instructions()
	system := decode.Message{Role: decode.System, Content: "Be right."}
	user := decode.Message{Role: decode.User, Content: "Rain?"}
	assistant := decode.Message{Role: decode.Assistant, Content: "Hi."}
	for want, prompt := range map[string]decode.Prompt{
		"system: Be right.\n\n" + shown + "\nuser: Rain?\n":           decode.Chat(system, user),
		"user: " + shown + "\n\nRain?\nassistant: Hi.\nuser: Rain?\n": decode.Chat(user, assistant, user),
		"user: " + shown + "\nassistant: Hi.\nuser: Rain?\n":          decode.Chat(assistant, user),
		shown + "\n\nRain?\n\nAnswer:\n":                              decode.Text("Rain?"),
		"R?":                                                          decode.Tokens('R', '?', decodetest.Start),
	} {
		var seen string
		model := &decodetest.Model{Script: func(prompt, _ string) string {
			seen = prompt
			return ""
		}}
		for range 2 { // the first call must leave the prompt as it was
			_, err := decode.CallTools(t.Context(), model, prompt, set)
			require.NoError(t, err)
			assert.Equal(t, want, seen)
		}
	}
}

func TestCallToolsErrors(t *testing.T) {
	model, set := decodetest.Say(osloCall), toolSet(t, tool.Required())

	got, err := decode.CallTools(t.Context(), model, question, set, decode.MaxTokens(20))
	assert.ErrorIs(t, err, decode.ErrUnfinished)
	assert.Zero(t, got)
	for _, zero := range []*tool.Set{nil, {}} {
		_, err = decode.CallTools(t.Context(), model, question, zero)
		assert.ErrorContains(t, err, "not from tool.NewSet")
	}
	for _, empty := range []decode.Prompt{{}, decode.Chat()} {
		_, err = decode.CallTools(t.Context(), model, empty, set)
		assert.ErrorContains(t, err, "the prompt is empty")
	}
}

func ExampleCallTools() {
	type Place struct {
		City string `json:"city"`
	}
	tools, err := tool.NewSet([]tool.Tool{tool.For[Place]("get_weather", "The weather in a city.")}, tool.Required())
	if err != nil {
		log.Fatal(err)
	}
	model := decodetest.Say(`{"name": "get_weather", "arguments": {"city": "Oslo"}}`) // or torch.Load
	prompt := decode.Chat(decode.Message{Role: decode.User, Content: "Is it raining in Oslo?"})

	reply, err := decode.CallTools(context.Background(), model, prompt, tools)
	if err != nil {
		log.Fatal(err)
	}
	var place Place
	err = reply.Calls[0].Unmarshal(&place)
	fmt.Println(reply.Calls[0].Name, place.City, err)
	// Output: get_weather Oslo <nil>
}
