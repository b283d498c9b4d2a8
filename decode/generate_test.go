package decode_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/decodetest"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/test/fixture"
)

const period = `{"sim":"orbit","op":"period","a_au":5.2}`

var question = decode.Text("?")

func astroSpec(t testing.TB) *grammar.Grammar {
	catalog, err := grammar.ParseCatalog(fixture.Catalog)
	require.NoError(t, err)
	g, err := grammar.Spec(catalog)
	require.NoError(t, err)
	return g
}

func metaSpec(t testing.TB, names ...string) *grammar.Grammar {
	g, err := grammar.Spec(grammar.Catalog{Meta: names})
	require.NoError(t, err)
	return g
}

func TestGenerateStopsWhenDone(t *testing.T) {
	model := decodetest.Say(period + " I hope this helps!")
	model.Pieces = []string{`{"sim":"orbit`, `","op":"period","a_au":5.`, `2} I`}
	result, err := decode.Generate(t.Context(), model, question, astroSpec(t))
	require.NoError(t, err)
	assert.Equal(t, period, result.Text)
	assert.Equal(t, []int{258, 259, '2', '}'}, result.Tokens)
	assert.Equal(t, decode.StopDone, result.Stop)
	assert.Equal(t, 2, result.PromptTokens)
	assert.Positive(t, result.Duration)
}

func TestPromptForms(t *testing.T) {
	for want, prompt := range map[string]decode.Prompt{
		"hi":                        decode.Text("hi"),
		"ho":                        decode.Tokens('h', 'o', decodetest.Start),
		"system: be\nuser: brief\n": decode.Chat(decode.Message{Role: decode.System, Content: "be"}, decode.Message{Role: decode.User, Content: "brief"}),
	} {
		var got string
		model := &decodetest.Model{Script: func(prompt, _ string) string { got = prompt; return "" }}
		_, err := decode.Generate(t.Context(), model, prompt, astroSpec(t))
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
}

func TestModelThatPrefersZerosFinishes(t *testing.T) {
	const head = `{"sim":"orbit","op":"period","a_au":4.`
	result, err := decode.Generate(t.Context(), decodetest.Say(head+strings.Repeat("0", 500)), question, astroSpec(t))
	require.NoError(t, err)
	assert.True(t, strings.HasPrefix(result.Text, head+"0000000000,"), result.Text)
}

func TestSeeds(t *testing.T) {
	g, texts := astroSpec(t), map[string]bool{}
	for seed := range uint64(30) {
		opts := []decode.Option{decode.Temperature(1), decode.Seed(seed), decode.MaxTokens(200)}
		first, err := decode.Generate(t.Context(), &decodetest.Model{}, question, g, opts...)
		require.NoError(t, err)
		again, err := decode.Generate(t.Context(), &decodetest.Model{}, question, g, opts...)
		require.NoError(t, err)
		assert.Equal(t, first.Tokens, again.Tokens)
		assert.True(t, g.IsComplete(first.Text), first.Text)
		texts[first.Text] = true
	}
	assert.Greater(t, len(texts), 10)
}

func TestDrawsFollowTheSoftmaxOfTheBestValidTokens(t *testing.T) {
	g := metaSpec(t, "a", "b", "c")
	for _, c := range []struct {
		temperature float64
		k           int
		scoreOfA    float32
		want        [3]float64
	}{
		{0, 3, float32(math.Log(9)), [3]float64{1, 0, 0}},
		{1, 0, float32(math.Log(9)), [3]float64{9.0 / 14, 4.0 / 14, 1.0 / 14}},
		{2, 0, float32(math.Log(9)), [3]float64{3.0 / 6, 2.0 / 6, 1.0 / 6}},
		{1, 2, float32(math.Log(9)), [3]float64{9.0 / 13, 4.0 / 13, 0}},
		{1e-320, 0, 2, [3]float64{1, 0, 0}},
		{1, 0, float32(math.Inf(1)), [3]float64{1, 0, 0}},
	} {
		model := &decodetest.Model{Edit: func(_ string, logits []float32) []float32 {
			logits['a'], logits['b'], logits['x'], logits['y'] = c.scoreOfA, float32(math.Log(4)), 50, 50
			return logits
		}}
		const draws = 2000
		var share [3]float64
		for seed := range uint64(draws) {
			result, err := decode.Generate(t.Context(), model, question, g, decode.Temperature(c.temperature), decode.TopK(c.k), decode.Seed(seed))
			require.NoError(t, err)
			share[result.Text[len(`{"sim":"`)]-'a'] += 1.0 / draws
		}
		assert.InDeltaSlice(t, c.want[:], share[:], 0.035, "%+v", c)
	}
}

func TestTopPAndMinP(t *testing.T) {
	g := metaSpec(t, "a", "b", "c", "d")
	model := &decodetest.Model{Edit: func(_ string, logits []float32) []float32 {
		for i, share := range []float64{0.5, 0.3, 0.15, 0.05} {
			logits['a'+i] = float32(math.Log(share))
		}
		logits['x'] = 20 // not valid, so no part of the distribution
		return logits
	}}
	for _, c := range []struct {
		opts []decode.Option
		want string
	}{
		{nil, "abcd"},
		{[]decode.Option{decode.TopP(0.4)}, "a"},
		{[]decode.Option{decode.TopP(0.81)}, "abc"},
		{[]decode.Option{decode.TopP(0.6), decode.TopK(2)}, "ab"},
		{[]decode.Option{decode.MinP(0.5)}, "ab"},
		{[]decode.Option{decode.MinP(0.5), decode.Temperature(2)}, "abc"},
	} {
		var drawn []byte
		for seed := range uint64(200) {
			result, err := decode.Generate(t.Context(), model, question, g, append([]decode.Option{decode.Temperature(1), decode.Seed(seed)}, c.opts...)...)
			require.NoError(t, err)
			drawn = append(drawn, result.Text[len(`{"sim":"`)])
		}
		slices.Sort(drawn)
		assert.Equal(t, c.want, string(slices.Compact(drawn)))
	}
}

func TestUnfinishedCarriesTheText(t *testing.T) {
	long := strings.Repeat("x", 100)
	for _, c := range []struct{ maxTokens, context, want int }{{0, 0, 96}, {10, 0, 10}, {0, 22, 20}} {
		model := &decodetest.Model{Context: c.context}
		result, err := decode.Generate(t.Context(), model, question, metaSpec(t, long), decode.MaxTokens(c.maxTokens))
		assert.ErrorIs(t, err, decode.ErrUnfinished)
		assert.Equal(t, &decode.UnfinishedError{Text: (`{"sim":"` + long)[:c.want], Limit: c.want}, err)
		assert.Zero(t, result)
	}
	_, err := decode.Generate(t.Context(), decodetest.Say(period), question, astroSpec(t), decode.MaxTokens(len(period)))
	assert.NoError(t, err)
}

func TestBadLogits(t *testing.T) {
	generate := func(x float64) error {
		model := &decodetest.Model{Edit: func(_ string, logits []float32) []float32 {
			return slices.Repeat([]float32{float32(x)}, len(logits))
		}}
		_, err := decode.Generate(t.Context(), model, question, astroSpec(t))
		return err
	}
	assert.ErrorIs(t, generate(math.Inf(-1)), decode.ErrDeadEnd)
	assert.ErrorContains(t, generate(math.NaN()), "is NaN")
}

func TestBadArguments(t *testing.T) {
	g, model := astroSpec(t), &decodetest.Model{Context: 10}
	for want, opt := range map[string]decode.Option{
		"temperature is -1":  decode.Temperature(-1),
		"temperature is NaN": decode.Temperature(math.NaN()),
		"top-p is 0":         decode.TopP(0),
		"min-p is 2":         decode.MinP(2),
		"top-k is -1":        decode.TopK(-1),
		"token limit is -1":  decode.MaxTokens(-1),
	} {
		_, err := decode.Generate(t.Context(), model, question, g, opt)
		assert.ErrorContains(t, err, want)
	}
	for want, prompt := range map[string]decode.Prompt{
		"prompt is empty":                                {},
		"token 1 of the prompt is 999":                   decode.Tokens(1, 999),
		"its 12 tokens leave no room in a context of 10": decode.Text("hello world"),
	} {
		_, err := decode.Generate(t.Context(), model, prompt, g)
		assert.ErrorContains(t, err, want)
	}
	_, err := decode.Generate(t.Context(), nil, question, g)
	assert.ErrorContains(t, err, "model")
	_, err = decode.Generate(t.Context(), model, question, &grammar.Grammar{})
	assert.ErrorContains(t, err, "grammar")
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	calls := 0
	model := &decodetest.Model{Script: func(_, _ string) string {
		if calls++; calls == 3 {
			cancel()
		}
		return ""
	}}
	_, err := decode.Generate(ctx, model, question, astroSpec(t))
	assert.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, 3, calls)
}

type brokenModel struct {
	decodetest.Model
	err error
}

func (m *brokenModel) Logits(context.Context, [][]int) ([][]float32, error) { return nil, m.err }

func TestBrokenModel(t *testing.T) {
	failure := errors.New("out of memory")
	_, err := decode.Generate(t.Context(), &brokenModel{err: failure}, question, astroSpec(t))
	assert.ErrorIs(t, err, failure)
	_, err = decode.Generate(t.Context(), &brokenModel{}, question, astroSpec(t))
	assert.ErrorContains(t, err, "0 rows")
}
