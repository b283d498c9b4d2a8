package decode_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/decodetest"
	"github.com/flangeway/flangeway/grammar"
)

// An echoModel wants to write its prompt, fails on one with a '!', and counts its calls.
type echoModel struct {
	decodetest.Model
	calls int
}

func newEchoModel() *echoModel {
	m := new(echoModel)
	m.Script = func(prompt, written string) string { return strings.TrimPrefix(prompt, written) }
	return m
}

var errBang = errors.New("bang")

func (m *echoModel) Logits(ctx context.Context, sequences [][]int) ([][]float32, error) {
	m.calls++
	if slices.ContainsFunc(sequences, func(s []int) bool { return slices.Contains(s, '!') }) {
		return nil, errBang
	}
	return m.Model.Logits(ctx, sequences)
}

func TestStreamYieldsWholeCharacters(t *testing.T) {
	const text = `["é🦩",1]`
	var chunks []decode.Chunk
	for chunk, err := range decode.Stream(t.Context(), decodetest.Say(text), question, schemaGrammar(t, `{}`)) {
		require.NoError(t, err)
		chunks = append(chunks, chunk)
	}
	var joined string
	for i, chunk := range chunks {
		joined += chunk.Text
		assert.True(t, utf8.ValidString(chunk.Text))
		assert.Equal(t, i == len(chunks)-1, chunk.Result != nil)
	}
	assert.Equal(t, text, joined)
	assert.Len(t, chunks, utf8.RuneCountInString(text))
	assert.Equal(t, text, chunks[len(chunks)-1].Result.Text)
}

func TestStreamStopsWithTheLoop(t *testing.T) {
	model := newEchoModel()
	var first decode.Chunk
	for first = range decode.Stream(t.Context(), model, decode.Text(`[1,2,3]`), schemaGrammar(t, `{}`)) {
		break
	}
	assert.Equal(t, "[", first.Text)
	assert.Equal(t, 1, model.calls)

	var errs []error
	for _, err := range decode.Stream(t.Context(), model, decode.Text(`!`), schemaGrammar(t, `{}`)) {
		errs = append(errs, err)
	}
	require.Len(t, errs, 1)
	assert.ErrorIs(t, errs[0], errBang)
}

func TestBatchEqualsOneAtATime(t *testing.T) {
	var requests []decode.Request
	for i := range 40 {
		requests = append(requests, decode.Request{
			Prompt:  decode.Text(fmt.Sprintf(`[%d,"%s"]`, i, strings.Repeat("x", i%7))),
			Grammar: schemaGrammar(t, fmt.Sprintf(`{"maxItems":%d}`, 1+i%2)),
			Options: []decode.Option{decode.Temperature(30), decode.Seed(uint64(i)), decode.MaxTokens(20), decode.FinishWithinLimit()},
		})
	}
	together, alone := newEchoModel(), newEchoModel()
	outcomes := maps.Collect(decode.Batch(t.Context(), together, requests))
	require.Len(t, outcomes, len(requests))
	for i, r := range requests {
		want, err := decode.Generate(t.Context(), alone, r.Prompt, r.Grammar, r.Options...)
		require.NoError(t, err)
		assert.Equal(t, want.Tokens, outcomes[i].Tokens)
	}
	assert.Less(t, 6*together.calls, alone.calls)
}

func TestBatchKeepsFailuresApart(t *testing.T) {
	g, model := schemaGrammar(t, `{}`), newEchoModel()
	doomed, cancel := context.WithCancel(t.Context())
	defer cancel()
	outcomes := map[int]decode.Outcome{}
	for i, outcome := range decode.Batch(t.Context(), model, []decode.Request{
		{Prompt: decode.Text(`[]`), Grammar: g},
		{Prompt: decode.Text(`"!"`), Grammar: g},
		{Prompt: decode.Text(`[1,2,3]`), Grammar: g, Context: doomed},
		{Prompt: decode.Text(`[1,2,3]`), Grammar: g, Options: []decode.Option{decode.MaxTokens(4)}},
		{Prompt: decode.Text(`[1,2,3]`), Grammar: &grammar.Grammar{}},
		{Prompt: decode.Text(`[1,2,3]`), Grammar: g},
	}) {
		if outcomes[i] = outcome; i == 0 {
			cancel()
		}
	}
	assert.Equal(t, `[]`, outcomes[0].Text)
	assert.ErrorIs(t, outcomes[1].Err, errBang)
	assert.ErrorIs(t, outcomes[2].Err, context.Canceled)
	assert.ErrorIs(t, outcomes[3].Err, decode.ErrUnfinished)
	assert.ErrorContains(t, outcomes[4].Err, "grammar")
	assert.Equal(t, `[1,2,3]`, outcomes[5].Text)
}

func TestStreamYieldsAllItsTextBeforeAnError(t *testing.T) {
	var text string
	var last error
	for chunk, err := range decode.Stream(t.Context(), decodetest.Say(`"abcdef"`), question, schemaGrammar(t, `{}`), decode.MaxTokens(4)) {
		text, last = text+chunk.Text, err
	}
	assert.Equal(t, `"abc`, text)
	assert.Equal(t, &decode.UnfinishedError{Text: text, Limit: 4}, last)
}

// A smallCacheModel notes the first token of the sequences in each call.
type smallCacheModel struct {
	*echoModel
	asked []string
}

func (m *smallCacheModel) CacheLength() int { return 30 }

func (m *smallCacheModel) Logits(ctx context.Context, sequences [][]int) ([][]float32, error) {
	var names []byte
	for _, sequence := range sequences {
		names = append(names, byte(sequence[0]))
	}
	m.asked = append(m.asked, string(names))
	return m.echoModel.Logits(ctx, sequences)
}

func TestBatchRunsNoMoreThanTheCacheHolds(t *testing.T) {
	var requests []decode.Request
	for _, name := range "1234" {
		prompt := append(slices.Repeat([]int{int(name)}, 10), decodetest.Start)
		requests = append(requests, decode.Request{Prompt: decode.Tokens(prompt...), Grammar: built(grammar.Regexp(`\d{3}`))})
	}
	model := &smallCacheModel{echoModel: newEchoModel()}
	outcomes := maps.Collect(decode.Batch(t.Context(), model, requests))
	require.Len(t, outcomes, len(requests))
	for i, outcome := range outcomes {
		require.NoError(t, outcome.Err)
		assert.Equal(t, fmt.Sprint(111*(i+1)), outcome.Text)
	}
	assert.Equal(t, []string{"12", "34"}, slices.Compact(model.asked))
}
