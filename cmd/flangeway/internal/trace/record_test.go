package trace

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
	"github.com/flangeway/flangeway/internal/request/observe"
)

// distinctFlags may dead-end: that an item repeats another shows only at its brace.
const distinctFlags = `{"type":"array","uniqueItems":true,"items":{"type":"object",
	"properties":{"on":{"type":"boolean"}},"required":["on"],"additionalProperties":false}}`

func pattern(t *testing.T, source string) *grammar.Grammar {
	g, err := grammar.Regexp(source)
	require.NoError(t, err)
	return g
}

func schema(t *testing.T, source string) *grammar.Grammar {
	g, err := grammar.JSONSchema([]byte(source), grammar.Compact())
	require.NoError(t, err)
	return g
}

func ask(g *grammar.Grammar, opts ...decode.Option) decode.Request {
	return decode.Request{Prompt: decode.Text("?"), Grammar: g, Options: opts}
}

func record(t *testing.T, model decode.Model, g *grammar.Grammar, opts ...decode.Option) *Trace {
	trace, err := Record(t.Context(), model, ask(g, opts...))
	require.NoError(t, err)
	return trace
}

// weighted returns a model that gives tokens these weights after each text, and others none.
func weighted(weights map[string]map[int]float64) *decodetest.Model {
	return &decodetest.Model{Edit: func(written string, logits []float32) []float32 {
		for token := range logits {
			logits[token] = float32(math.Log(weights[written][token]))
		}
		return logits
	}}
}

// answering wants to write "x", which answerPattern refuses.
var answering = map[string]map[int]float64{
	"":   {'x': 6, 'a': 3, 'b': 1},
	"a":  {'y': 19, '-': 1},
	"a-": {'1': 2, '2': 6},
}

const answerPattern = `[ab]-[0-9]`

func causesOf(steps []Step) (all []observe.Cause) {
	for _, s := range steps {
		all = append(all, s.Cause)
	}
	return all
}

func textOf(trace *Trace, tokens ...int) string {
	return string(speller{trace.vocabulary}.bytes(tokens...))
}

func assertCandidates(t *testing.T, want, got []Candidate) {
	t.Helper()
	got = slices.Clone(got)
	for i := range got {
		got[i].Probability = math.Round(got[i].Probability*1e5) / 1e5
	}
	assert.Equal(t, want, got)
}

func TestOddsAreTheModelsOwn(t *testing.T) {
	trace := record(t, weighted(answering), pattern(t, answerPattern))
	require.Equal(t, []int{'a', '-', '2'}, tokensOf(trace.Steps))
	assert.Equal(t, []observe.Cause{observe.Chosen, observe.Forced, observe.Chosen}, causesOf(trace.Steps))
	assert.Nil(t, trace.Last)

	for i, want := range []Odds{
		{Taken: 0.3, Removed: 0.6, Kept: 0.4, Choices: 2},
		{Taken: 0.05, Removed: 0.95, Kept: 0.05, Choices: 1},
		{Taken: 0.75, Removed: 0, Kept: 1, Choices: 10},
	} {
		got := trace.Steps[i].Odds
		assert.InDeltaSlice(t, []float64{want.Taken, want.Removed, want.Kept}, []float64{got.Taken, got.Removed, got.Kept}, 1e-6)
		assert.Equal(t, want.Choices, got.Choices)
	}
	assertCandidates(t, []Candidate{{'x', 0.6, false}, {'a', 0.3, true}, {'b', 0.1, true}}, trace.Steps[0].Odds.Wanted)
	assertCandidates(t, []Candidate{{'a', 0.3, true}, {'b', 0.1, true}}, trace.Steps[0].Odds.Allowed)
	assertCandidates(t, []Candidate{{'2', 0.75, true}, {'1', 0.25, true}, {'0', 0, true}, {'3', 0, true}, {'4', 0, true}}, trace.Steps[2].Odds.Allowed)
}

func TestSamplingDoesNotChangeTheOdds(t *testing.T) {
	trace := record(t, weighted(answering), pattern(t, `[ab]`), decode.Temperature(3), decode.TopK(1))
	assert.InDelta(t, 0.6, trace.Steps[0].Odds.Removed, 1e-6)
}

func TestOddLogits(t *testing.T) {
	inf, nan, first := float32(math.Inf(1)), float32(math.NaN()), []uint32{1}
	for _, logits := range [][]float32{nil, {-inf, -inf}, {1, nan}} {
		assert.Nil(t, newDistribution(logits, first).oddsOf(0), logits)
	}
	assert.Equal(t, 0.5, newDistribution([]float32{inf, inf, 3}, first).odds.Removed)
	assert.Equal(t, 0.0, newDistribution([]float32{1}, first).oddsOf(7).Taken, "fewer logits than tokens")
	assert.Equal(t, 63.0/64, newDistribution(make([]float32, 64), first).odds.Removed, "more logits than tokens")
}

// A partialModel scores only the tokens that it is asked for, if it may.
type partialModel struct{ decode.Model }

func (m partialModel) LogitsOf(ctx context.Context, sequences, tokens [][]int) ([][]float32, error) {
	rows, err := m.Logits(ctx, sequences)
	for i, row := range rows {
		for token := range row {
			if tokens[i] != nil && !slices.Contains(tokens[i], token) {
				row[token] = float32(math.Inf(-1))
			}
		}
	}
	return rows, err
}

func TestAPartialModelGivesAllItsLogits(t *testing.T) {
	trace := record(t, partialModel{weighted(answering)}, pattern(t, answerPattern))
	assert.InDelta(t, 0.6, trace.Steps[0].Odds.Removed, 1e-6)
}

// Each step's odds must be those of the text that stayed, whatever was taken back.
func TestTracesWhatGenerateWrites(t *testing.T) {
	logitsAfter := func(written string, logits []float32) []float32 {
		for token := range logits {
			logits[token] = float32((token*7 + len(written)*13 + strings.Count(written, "t")*5) % 11)
		}
		logits[']'] = -3
		return logits
	}
	model := partialModel{&decodetest.Model{Edit: logitsAfter, Pieces: []string{"true", `{"on":`, "},"}}}
	seen := map[observe.Cause]bool{}
	for _, g := range []*grammar.Grammar{schema(t, distinctFlags), pattern(t, `id: [a-z]{1,30}(, and [0-9]+)?;`)} {
		for seed := range uint64(24) {
			opts := []decode.Option{decode.Temperature(2), decode.Seed(seed), decode.MaxTokens(8 + int(seed))}
			if seed%2 == 0 {
				opts = append(opts, decode.FinishWithinLimit())
			}
			want, wantErr := decode.Generate(t.Context(), model, decode.Text("?"), g, opts...)
			trace, err := Record(t.Context(), model, ask(g, opts...))
			require.Equal(t, wantErr, err)
			if unfinished, ok := errors.AsType[*decode.UnfinishedError](err); ok {
				assert.Equal(t, unfinished.Text, textOf(trace, tokensOf(trace.Steps)...))
			} else {
				assert.Equal(t, want.Tokens, tokensOf(trace.Steps))
			}
			for i, s := range trace.Steps {
				written := textOf(trace, tokensOf(trace.Steps[:i])...)
				assert.Equal(t, softmax(logitsAfter(written, make([]float32, trace.vocabulary.Len())))[s.Token], s.Odds.Taken)
				seen[s.Cause] = true
			}
		}
	}
	assert.Equal(t, map[observe.Cause]bool{observe.Chosen: true, observe.Forced: true, observe.Limit: true, observe.DeadEnd: true}, seen)
}

func TestTokensForTheLimit(t *testing.T) {
	trace := record(t, decodetest.Say(`"abcdef"`), schema(t, `{"type":"string"}`), decode.MaxTokens(4), decode.FinishWithinLimit())
	require.Equal(t, `"ab"`, trace.Result.Text)
	assert.Equal(t, []observe.Cause{observe.Forced, observe.Chosen, observe.Chosen, observe.Limit}, causesOf(trace.Steps))
	last := trace.Steps[3]
	assert.Equal(t, Attempt{[]int{'c'}, observe.Limit}, last.Attempts[0])
	assertCandidates(t, []Candidate{{'c', 1, true}}, last.Odds.Wanted[:1])
}

func TestADeadEndLeavesOnlyAnAttempt(t *testing.T) {
	trace := record(t, decodetest.Say(`[{"on":true},{"on":true}]`), schema(t, distinctFlags))
	assert.Equal(t, trace.Result.Tokens, tokensOf(trace.Steps))
	i := slices.Index(causesOf(trace.Steps), observe.DeadEnd)
	require.Positive(t, i)
	attempt := trace.Steps[i].Attempts[0]
	assert.Equal(t, observe.DeadEnd, attempt.Cause)
	assert.Equal(t, `[{"on":true},{"on":true`, textOf(trace, append(tokensOf(trace.Steps[:i]), attempt.Tokens...)...))
}

// A failingModel fails for some sequences.
type failingModel struct {
	decode.Model
	fails func(sequence []int) bool
}

var errBroken = errors.New("broken")

func (m failingModel) Logits(ctx context.Context, sequences [][]int) ([][]float32, error) {
	if slices.ContainsFunc(sequences, m.fails) {
		return nil, errBroken
	}
	return m.Model.Logits(ctx, sequences)
}

func failingAfter(token int) decode.Model {
	return failingModel{weighted(answering), func(sequence []int) bool { return sequence[len(sequence)-1] == token }}
}

func TestAFailureKeepsTheStepsBeforeIt(t *testing.T) {
	trace, err := Record(t.Context(), failingAfter('-'), ask(pattern(t, answerPattern)))
	assert.ErrorIs(t, err, errBroken)
	assert.Equal(t, err, trace.Err)
	require.Equal(t, []int{'a', '-'}, tokensOf(trace.Steps))
	assert.InDelta(t, 0.95, trace.Steps[1].Odds.Removed, 1e-6)
	assert.Equal(t, &Step{Token: NoToken}, trace.Last)

	trace, err = Record(t.Context(), weighted(answering), ask(pattern(t, answerPattern), decode.MaxTokens(2)))
	assert.ErrorIs(t, err, decode.ErrUnfinished)
	assertCandidates(t, []Candidate{{'2', 0.75, true}, {'1', 0.25, true}}, trace.Last.Odds.Wanted)
}

func TestAForcedTokenThatCannotBeScoredIsReported(t *testing.T) {
	trace, err := Record(t.Context(), failingAfter('a'), ask(pattern(t, answerPattern)))
	assert.ErrorIs(t, err, errBroken)
	assert.NoError(t, trace.Err)
	assert.Equal(t, "a-2", trace.Result.Text)
	assert.Nil(t, trace.Steps[1].Odds)
}
