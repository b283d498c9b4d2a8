package decode_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/decodetest"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/test/fixture"
)

func schemaGrammar(t testing.TB, schema string, opts ...grammar.Option) *grammar.Grammar {
	g, err := grammar.JSONSchema([]byte(schema), opts...)
	require.NoError(t, err)
	return g
}

const note = `{"type":"object","properties":{"text":{"type":"string"},"urgent":{"type":"boolean"}},"required":["text","urgent"]}`

func TestLimitInsideAString(t *testing.T) {
	g, model := schemaGrammar(t, note), decodetest.Say(`{"text":"`+strings.Repeat("la", 100)+`","urgent":false}`)
	_, err := decode.Generate(t.Context(), model, question, g, decode.MaxTokens(31))
	assert.ErrorIs(t, err, decode.ErrUnfinished)

	result, err := decode.Generate(t.Context(), model, question, g, decode.MaxTokens(31), decode.FinishWithinLimit())
	require.NoError(t, err)
	assert.Equal(t, `{"text":"lalala","urgent":true}`, result.Text)
	assert.Equal(t, decode.StopCutShort, result.Stop)
}

func TestWhatIsLeftIsCountedInTokens(t *testing.T) {
	calls := 0
	model := &decodetest.Model{Pieces: []string{`{"text":"`, `","urgent":`, `true}`}, Script: func(_, _ string) string { calls++; return "x" }}
	_, err := decode.Generate(t.Context(), model, question, schemaGrammar(t, note), decode.MaxTokens(2), decode.FinishWithinLimit())
	assert.ErrorIs(t, err, decode.ErrNoRoom)
	assert.Zero(t, calls)

	result, err := decode.Generate(t.Context(), model, question, schemaGrammar(t, note), decode.MaxTokens(3), decode.FinishWithinLimit())
	require.NoError(t, err)
	assert.Equal(t, `{"text":"","urgent":true}`, result.Text)
}

func TestNumberAtTheLimit(t *testing.T) {
	g := schemaGrammar(t, `{"type":"integer"}`)
	result, err := decode.Generate(t.Context(), decodetest.Say("12"), question, g)
	require.NoError(t, err)
	assert.Equal(t, []int{'1', '2', decodetest.End}, result.Tokens)
	assert.Equal(t, decode.StopEndToken, result.Stop)

	result, err = decode.Generate(t.Context(), decodetest.Say("12"), question, g, decode.MaxTokens(2))
	require.NoError(t, err)
	assert.Equal(t, []int{'1', '2'}, result.Tokens)
	assert.Equal(t, decode.StopEndToken, result.Stop)

	_, err = decode.Generate(t.Context(), decodetest.Say("12345"), question, g, decode.MaxTokens(3))
	assert.ErrorIs(t, err, decode.ErrUnfinished)
	result, err = decode.Generate(t.Context(), decodetest.Say("12345"), question, g, decode.MaxTokens(3), decode.FinishWithinLimit())
	require.NoError(t, err)
	assert.Equal(t, "123", result.Text)
	assert.Equal(t, "cut short", result.Stop.String())
}

func TestFarLimitChangesNothing(t *testing.T) {
	g := astroSpec(t)
	for seed := range uint64(30) {
		opts := []decode.Option{decode.Temperature(1), decode.Seed(seed), decode.MaxTokens(500)}
		want, err := decode.Generate(t.Context(), &decodetest.Model{}, question, g, opts...)
		require.NoError(t, err)
		got, err := decode.Generate(t.Context(), &decodetest.Model{}, question, g, append(opts, decode.FinishWithinLimit())...)
		require.NoError(t, err)
		assert.Equal(t, want.Tokens, got.Tokens)
		assert.Equal(t, decode.StopDone, got.Stop)
	}
}

func TestRandomGrammarsFinishWithinTheLimit(t *testing.T) {
	t.Parallel()
	// It goes on and opens where it can, and gets into escapes and characters.
	model := &decodetest.Model{Pieces: []string{`":`, `",`, `ab`, `{"`}, Edit: func(_ string, logits []float32) []float32 {
		for _, b := range []byte("[{,\"\\\xc3ab1") {
			logits[b] = 4
		}
		return logits
	}}
	catalog, err := grammar.ParseCatalog(fixture.Catalog)
	require.NoError(t, err)
	finished := 0
	for seed := range uint64(600) {
		r := fixture.NewRandom(seed)
		g, err := grammar.JSONSchema([]byte(r.Schema(1+r.IntN(2))), [][]grammar.Option{nil, {grammar.DeclaredOrder()}}[seed%2]...)
		limit := 1 + r.IntN(40)
		if seed%10 == 0 {
			g, err = grammar.Spec(catalog, grammar.Strict())
			limit += 30
		}
		if err != nil {
			continue
		}
		result, err := decode.Generate(t.Context(), model, question, g,
			decode.FinishWithinLimit(), decode.MaxTokens(limit), decode.Temperature(1), decode.Seed(seed))
		if errors.Is(err, decode.ErrNoRoom) || err != nil && g.MayDeadEnd() {
			continue
		}
		require.NoError(t, err, "seed %d: %s", seed, g.Schema())
		require.NoError(t, g.Check(result.Text))
		require.LessOrEqual(t, len(result.Tokens), limit)
		finished++
	}
	assert.Greater(t, finished, 450)
}

// The second of two equal items is refused only at its brace.
const distinctFlags = `{"type":"array","uniqueItems":true,"items":{"type":"object","properties":{"on":{"type":"boolean"}},
	"required":["on"],"additionalProperties":false}}`

func TestBacksOutOfADeadEnd(t *testing.T) {
	g := schemaGrammar(t, distinctFlags, grammar.Compact())
	require.True(t, g.MayDeadEnd())
	var text string
	for chunk, err := range decode.Stream(t.Context(), decodetest.Say(`[{"on":true},{"on":true}]`), question, g) {
		require.NoError(t, err)
		text += chunk.Text
	}
	assert.Contains(t, []string{`[{"on":true},{"on":false}]`, `[{"on":true}]`}, text)

	// Here no third item can be, whichever way it is written.
	result, err := decode.Generate(t.Context(), decodetest.Say(`[{"on":true},{"on":false},{"on":true}]`), question, g)
	require.NoError(t, err)
	assert.Equal(t, `[{"on":true},{"on":false}]`, result.Text)
}

func TestIntoSaysThatAValueWasCutShort(t *testing.T) {
	type order struct {
		Text string `json:"a"`
		note string // unexported, so no part of the schema
	}
	got, err := decode.Into[order](t.Context(), decodetest.Say(`{"a":"do not delete"}`), question, decode.FinishWithinLimit(), decode.MaxTokens(14))
	assert.ErrorIs(t, err, decode.ErrCutShort)
	assert.Equal(t, order{Text: "do not", note: ""}, got)
}
