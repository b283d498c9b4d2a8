package remote

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode"
)

func TestOpenAIsModelsAreKnownByName(t *testing.T) {
	for model, want := range map[string][3]string{ // max_tokens, max_completion_tokens and temperature
		"gpt-4o": {"1024", "", "0"}, "gpt-oss-20b": {"1024", "", "0"}, "olmo": {"1024", "", "0"},
		"o3-mini": {"", "1024", ""}, "gpt-5": {"", "1024", ""}, "gpt-5-mini-2025-08-07": {"", "1024", ""},
		"gpt-5.1": {"", "1024", "0"},
	} {
		f := serve(t, OpenAI, says("Two."))
		f.model = model
		_, err := decode.Generate(t.Context(), f.Server, question, nil)
		require.NoError(t, err)
		assert.Equal(t, want, [3]string{f.field(t, 0, "max_tokens"), f.field(t, 0, "max_completion_tokens"), f.field(t, 0, "temperature")}, model)
	}
}

func TestWhatAReasoningModelCannotDo(t *testing.T) {
	f := serve(t, OpenAI)
	f.model = "o3"
	refused := func(want string, err error) {
		assert.ErrorIs(t, err, errors.ErrUnsupported)
		assert.ErrorContains(t, err, want)
	}
	_, err := decode.Generate(t.Context(), f.Server, question, nil, decode.Temperature(0.5))
	refused("Temperature", err)
	_, err = decode.Generate(t.Context(), f.Server, question, nil, decode.TopP(0.5))
	refused("TopP", err)
	_, err = decode.Generate(t.Context(), f.Server, decode.Text("N:"), atLeast)
	refused("give a Chat", err)
	_, err = decode.Classify(t.Context(), f.Server, question, []string{"a", "b"})
	refused("Classify", err)
	assert.Zero(t, f.requests())
}

func TestARefusedFieldIsLearnt(t *testing.T) {
	const (
		limit       = `{"error":{"message":"Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."}}`
		temperature = `{"error":{"message":"Unsupported value: 'temperature' does not support 0 with this model."}}`
	)
	f := serve(t, OpenAI, fails(400, limit), fails(400, temperature), says("Two."))
	f.attempts = 1
	for range 2 {
		result, err := decode.Generate(t.Context(), f.Server, question, nil, decode.MaxTokens(9))
		require.NoError(t, err)
		assert.Equal(t, 1, result.Steps)
	}
	assert.Equal(t, 4, f.requests())
	assert.Equal(t, "9", f.field(t, 3, "max_completion_tokens")+f.field(t, 3, "max_tokens")+f.field(t, 3, "temperature"))

	f = serve(t, OpenAI, fails(400, temperature))
	_, err := decode.Generate(t.Context(), f.Server, question, nil, decode.Temperature(0.5))
	assert.ErrorIs(t, err, errors.ErrUnsupported, "what the caller asked for is never dropped")
	_, err = decode.Generate(t.Context(), f.Server, question, nil)
	assert.ErrorContains(t, err, "400")
	assert.Equal(t, 2, f.requests())
}

func TestOpenAIsCodeForALongPrompt(t *testing.T) {
	const report = `{"error":{"message":"Input tokens exceed the configured limit.","code":"context_length_exceeded"}}`
	for _, f := range []*fake{serve(t, OpenAI, fails(400, report)), serve(t, OpenAI, raw("data: "+report+"\n\n"))} {
		_, err := decode.Generate(t.Context(), f.Server, question, nil)
		assert.ErrorIs(t, err, decode.ErrPromptTooLong)
		assert.Equal(t, 1, f.requests())
	}
}
