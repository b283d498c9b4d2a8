package remote

import (
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode"
)

type flight struct {
	To string `json:"to" jsonschema:"quote"`
}

var toPorto = decode.Chat(decode.Message{Role: decode.User, Content: "I fly to São João."})

func TestAQuotationIsCheckedAndAskedForAgain(t *testing.T) {
	f := serve(t, VLLM, says(`{"to": "Lisbon"}`), says(`{"to": "S\u00e3o Jo\u00e3o"}`))
	answer, err := decode.Ask[flight](t.Context(), f.Server, toPorto)
	require.NoError(t, err)
	assert.Equal(t, flight{"São João"}, answer.Value)
	assert.Equal(t, map[string]decode.Span{"/to": {Start: 9, End: 19}}, answer.Quotes)
	assert.Nil(t, answer.Confidence)
	assert.Contains(t, f.field(t, 1, "messages"), "source")
	assert.NotContains(t, f.field(t, 0, "response_format"), "x-quote")
}

func TestWhatNeedsLogitsIsRefusedByName(t *testing.T) {
	f := serve(t, VLLM)
	for name, opt := range map[string]decode.Option{
		"MinConfidence": decode.MinConfidence(0.5), "SearchBudget": decode.SearchBudget(9), "Uncorrected": decode.Uncorrected(),
	} {
		_, err := decode.Ask[flight](t.Context(), f.Server, toPorto, opt)
		assert.ErrorIs(t, err, errors.ErrUnsupported)
		assert.ErrorContains(t, err, name)
	}
	assert.Zero(t, f.requests())
}

func TestAValidatorRestartsAStream(t *testing.T) {
	f := serve(t, VLLM, says(`{"to": "f`, `ly"}`), says(`{"to": "João"}`))
	isName := func(f flight) error {
		if f.To == "fly" {
			return errors.New("that is no place")
		}
		return nil
	}
	var seen []string
	for partial, err := range decode.AskStream[flight](t.Context(), f.Server, toPorto, decode.Validate(isName, 1)) {
		seen = append(seen, fmt.Sprint(partial.Value.To, " ", partial.Final["/to"], " ", err == ErrRestart))
	}
	assert.Equal(t, []string{"f false false", "fly false false", " false true", "João false false", "João true false"}, seen)
	assert.Contains(t, f.field(t, 1, "messages"), "that is no place")
}

func TestANilGrammarSendsNone(t *testing.T) {
	f := serve(t, OpenAI, says("Any ", "text"))
	result, err := Generate(t.Context(), f.Server, toPorto, nil)
	require.NoError(t, err)
	assert.Equal(t, "Any text", result.Text)
	assert.Empty(t, f.field(t, 0, "response_format"))
}

func TestAServerIsSentTheRepairedSchema(t *testing.T) {
	const written = `{"name":"n","schema":{"type":"OBJECT","required":null,"propertyOrdering":["why","pick"],
		"properties":{"pick":{"type":"int","max":3},"why":{"type":"str"}}}}`
	f := serve(t, VLLM, says(`{"pick": 1, "why": "a"}`))
	answer, err := decode.Ask[map[string]any](t.Context(), f.Server, toPorto, decode.WithGrammar(schema(written)))
	require.NoError(t, err)
	assert.Contains(t, f.field(t, 0, "response_format"), `"properties":{"why":{"type":"string"},"pick":{"type":"integer"`)
	assert.Equal(t, `{"why":"a","pick":1}`, answer.Text, "the order is put right, and not held against the server")
	require.Len(t, answer.Warnings, 1)
	assert.Equal(t, "/schema/properties/pick/max", answer.Warnings[0].Pointer)
}

func TestAModelThatWrapsAServerIsServed(t *testing.T) {
	f := serve(t, VLLM, says(`{"to": "João"}`))
	wrapped := struct{ decode.Model }{f.Server}
	answer, err := decode.Ask[flight](t.Context(), wrapped, toPorto, decode.SearchBudget(0))
	require.NoError(t, err)
	assert.Equal(t, flight{"João"}, answer.Value)

	_, err = wrapped.Logits(t.Context(), [][]int{{1}})
	assert.ErrorIs(t, err, errors.ErrUnsupported)
	_, err = wrapped.Tokenizer().Encode("a")
	assert.ErrorIs(t, err, errors.ErrUnsupported)
}

func TestAStreamCanBeLeftWithinARetry(t *testing.T) {
	f := serve(t, VLLM, says(`{"to": "fly"}`), hangs(deltas(`{"to": "J`)))
	last := ""
	for partial := range decode.AskStream[flight](t.Context(), f.Server, toPorto, decode.Validate(func(flight) error { return errors.New("no") }, 1)) {
		if last = partial.Value.To; last == "J" {
			break
		}
	}
	assert.Equal(t, "J", last)
}
