package profile_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/cmd/flangeway/internal/profile"
	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/decodetest"
	"github.com/flangeway/flangeway/grammar"
)

func TestUnconstrainedWritesAnythingUntilItEnds(t *testing.T) {
	g, err := grammar.Regexp(`1`)
	require.NoError(t, err)
	const text = "1, \xff <|tool|>"
	model := decodetest.Say(text)
	model.Specials = []string{"<|tool|>"}
	model.Edit = func(_ string, logits []float32) []float32 { return append(logits, 1000) } // padding
	prompt := decode.Chat(decode.Message{Role: decode.User, Content: "Hi"})

	r, err := profile.Unconstrained(t.Context(), model, prompt, g, decode.MaxTokens(6))
	require.NoError(t, err)
	assert.Equal(t, text, r.Text)

	_, err = profile.Unconstrained(t.Context(), model, prompt, g, decode.MaxTokens(2))
	assert.Equal(t, &decode.UnfinishedError{Text: "1,", Limit: 2}, err)

	_, err = profile.Unconstrained(t.Context(), &decodetest.Model{Context: 3}, prompt, g)
	assert.ErrorIs(t, err, decode.ErrPromptTooLong)
}

func TestUnconstrainedSamplesAsTheOptionsSay(t *testing.T) {
	t.Parallel()
	g, err := grammar.Regexp(`1`)
	require.NoError(t, err)
	model := &decodetest.Model{Edit: func(written string, logits []float32) []float32 {
		logits = slices.Repeat([]float32{float32(math.Inf(-1))}, len(logits))
		if written != "" {
			logits[decodetest.End] = 0
			return logits
		}
		for i, p := range []float64{0.1, 0.5, 0.15, 0.25} {
			logits['a'+i] = float32(math.Log(p))
		}
		return logits
	}}
	for name, c := range map[string]struct {
		option decode.Option
		want   []float64
	}{
		"plain":       {nil, []float64{0.1, 0.5, 0.15, 0.25}},
		"greedy":      {decode.Temperature(0), []float64{0, 1, 0, 0}},
		"temperature": {decode.Temperature(0.5), []float64{0.029, 0.725, 0.065, 0.181}},
		"top-k":       {decode.TopK(2), []float64{0, 0.667, 0, 0.333}},
		"top-p":       {decode.TopP(0.8), []float64{0, 0.556, 0.167, 0.278}},
		"min-p":       {decode.MinP(0.4), []float64{0, 0.667, 0, 0.333}},
	} {
		const draws = 2000
		shares := make([]float64, 4)
		for seed := range uint64(draws) {
			r, err := profile.Unconstrained(t.Context(), model, decode.Text("Hi"), g, decode.Temperature(1), c.option, decode.Seed(seed))
			require.NoError(t, err)
			shares[r.Text[0]-'a'] += 1.0 / draws
		}
		assert.InDeltaSlice(t, c.want, shares, 0.035, name)
	}
}
