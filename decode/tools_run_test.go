package decode_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/decodetest"
	"github.com/flangeway/flangeway/tool"
)

// replying returns a model that gives the first reply whose cue is in the prompt. They come in pairs.
func replying(cuesAndReplies ...string) *decodetest.Model {
	return &decodetest.Model{Script: func(prompt, written string) string {
		for i := 0; i < len(cuesAndReplies); i += 2 {
			if strings.Contains(prompt, cuesAndReplies[i]) {
				return decodetest.Say(cuesAndReplies[i+1]).Script(prompt, written)
			}
		}
		return ""
	}}
}

func weatherIn(city string) string { return strings.Replace(osloCall, "Oslo", city, 1) }

var errNoCity = errors.New("no such city")

// station returns a set with a function, and the cities that it has been asked about.
func station(t *testing.T, opts ...tool.Option) (*tool.Set, *[]string) {
	var asked []string
	set, err := tool.NewSet([]tool.Tool{tool.Func("get_weather", "", func(_ context.Context, q weatherQuery) (map[string]int, error) {
		switch asked = append(asked, q.City); q.City {
		case "Atlantis":
			panic("flooded \xff")
		case "Oslo":
			return map[string]int{"celsius": 4}, nil
		}
		return nil, errNoCity
	})}, opts...)
	require.NoError(t, err)
	return set, &asked
}

func TestRunToolsFeedsBackResultsAndFailures(t *testing.T) {
	model := replying(
		`{"celsius":4}`, "It is cold.",
		"Error: no such city\nThe result of get_weather is: Error: the function panicked: flooded", inOurForm(osloCall),
		"", inOurForm(weatherIn("Olso"), weatherIn("Atlantis")))
	tools, asked := station(t, tool.Parallel(), tool.Required())
	run, err := decode.RunTools[string](t.Context(), model, askOslo, tools)
	require.NoError(t, err)
	assert.Equal(t, "It is cold.", run.Value)
	assert.Equal(t, []string{"Olso", "Atlantis", "Oslo"}, *asked)
	require.Len(t, run.Calls, 3)
	assert.Equal(t, errNoCity, run.Calls[0].Err)
	assert.ErrorAs(t, run.Calls[1].Err, new(*tool.PanicError))
	assert.Equal(t, decode.Execution{Call: oslo, Output: `{"celsius":4}`}, run.Calls[2])

	next := run.Chat.WithMessages(decode.Message{Role: decode.User, Content: "Thanks."})
	tools, _ = station(t)
	run, err = decode.RunTools[string](t.Context(), replying("assistant: It is cold.\nuser: Thanks.", "Welcome."), next, tools)
	require.NoError(t, err)
	assert.Equal(t, "Welcome.", run.Value)
}

type forecast struct {
	Celsius int `json:"celsius"`
}

func TestRunToolsEndsWithATypedAnswer(t *testing.T) {
	model := replying("Answer in JSON", `{"celsius": 4}`, `{"celsius":4}`, "Four.", "", inOurForm(osloCall))
	tools, _ := station(t)
	validated := 0
	run, err := decode.RunTools[forecast](t.Context(), model, askOslo, tools, decode.MaxTurns(1), decode.Validate(func(forecast) error {
		validated++
		return nil
	}, 1))
	require.NoError(t, err)
	assert.Equal(t, forecast{4}, run.Value)
	assert.Equal(t, 1, validated)
	assert.Contains(t, run.Confidence, "/celsius")
}

type feel string

func (feel) JSONSchema() string { return `{"enum": ["cold", "warm"]}` }

func TestRunToolsHoldsATypeOfStringsToItsSchema(t *testing.T) {
	model := replying("Answer in JSON", `"cold"`, `{"celsius":4}`, "Four degrees.", "", inOurForm(osloCall))
	tools, _ := station(t)
	run, err := decode.RunTools[feel](t.Context(), model, askOslo, tools)
	require.NoError(t, err)
	assert.Equal(t, feel("cold"), run.Value)
}

func TestRunToolsIsBounded(t *testing.T) {
	for turns, opts := range map[int][]decode.Option{8: nil, 2: {decode.MaxTurns(2)}} {
		tools, asked := station(t)
		run, err := decode.RunTools[string](t.Context(), decodetest.Say(inOurForm(osloCall)), askOslo, tools, opts...)
		assert.ErrorIs(t, err, decode.ErrTooManyTurns)
		assert.Len(t, *asked, turns)
		assert.Len(t, run.Calls, turns)
	}
}

func TestRunToolsRunsNothingForAWrongRequest(t *testing.T) {
	model := decodetest.Say(inOurForm(osloCall))
	tools, asked := station(t)
	words := func(prompt decode.Prompt, tools *tool.Set, opts ...decode.Option) error {
		_, err := decode.RunTools[string](t.Context(), model, prompt, tools, opts...)
		return err
	}
	assert.ErrorContains(t, words(decode.Text("Oslo?"), tools), "needs a Chat")
	assert.ErrorContains(t, words(askOslo, nil), "not from NewSet")
	assert.ErrorContains(t, words(askOslo, tools, decode.MaxTurns(0)), "at least 1")
	assert.ErrorIs(t, words(askOslo, tools, decode.HideSchema()), errors.ErrUnsupported)
	assert.ErrorIs(t, words(askOslo, toolSet(t)), tool.ErrNoFunction)
	assert.Error(t, words(askOslo, tools, decode.Schema([]byte(`{"type": 7}`))))
	assert.ErrorIs(t, words(askOslo, tools, decode.MaxTokens(len(inOurForm(osloCall))-1), decode.FinishWithinLimit()), decode.ErrCutShort)
	_, err := decode.RunTools[chan int](t.Context(), model, askOslo, tools)
	assert.Error(t, err)
	assert.Empty(t, *asked)
}

func TestRunToolsStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	tools, err := tool.NewSet([]tool.Tool{tool.Func("get_weather", "", func(context.Context, weatherQuery) (string, error) {
		cancel()
		return "", ctx.Err()
	})}, tool.Parallel())
	require.NoError(t, err)
	run, err := decode.RunTools[string](ctx, decodetest.Say(inOurForm(osloCall, osloCall)), askOslo, tools)
	assert.ErrorIs(t, err, context.Canceled)
	assert.Len(t, run.Calls, 1)
}

func TestRunToolsStream(t *testing.T) {
	model := replying(`{"celsius":4}`, "Cold.", "", inOurForm(osloCall))
	tools, asked := station(t)
	var events []string
	for event, err := range decode.RunToolsStream[string](t.Context(), model, askOslo, tools) {
		require.NoError(t, err)
		switch {
		case event.Ran != nil:
			events = append(events, "ran "+event.Ran.Output)
		case event.Run != nil:
			events = append(events, "ended "+event.Run.Value)
		case event.Partial.Turn != nil:
			events = append(events, fmt.Sprint("calls ", len(event.Partial.Calls)))
		case event.Partial.Text == "Co":
			events = append(events, "writes")
		}
	}
	assert.Equal(t, []string{"calls 1", `ran {"celsius":4}`, "writes", "calls 0", "ended Cold."}, events)

	for event := range decode.RunToolsStream[string](t.Context(), model, askOslo, tools) {
		if event.Partial.Turn != nil {
			break
		}
	}
	assert.Len(t, *asked, 1, "the call that was turned down has not run")
}
