package decode_test

import (
	"context"
	"encoding/json"
	"hash/crc32"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/decodetest"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// whimsical returns a model whose logits are a random function of its prompt and text. It leans to
// punctuation, so that its values end.
func whimsical(seed uint64) *decodetest.Model {
	var heard string
	return &decodetest.Model{
		Pieces: []string{`{"`, `":`, `":"`, `",`, `"}`, ` "`, `", "`, `."`, "tea", " and", "true", "null,", `"]`, "1,", "\n  "},
		Script: func(prompt, _ string) string {
			heard = prompt
			return "?"
		},
		Edit: func(written string, logits []float32) []float32 {
			random := rand.New(rand.NewPCG(seed, uint64(crc32.ChecksumIEEE([]byte(heard+written)))))
			for token := range logits {
				logits[token] = 4 * random.Float32()
				if token >= decodetest.End || strings.ContainsRune(`"{}[],:teajm1é`, rune(token)) {
					logits[token] += 4 + 8*random.Float32()
				}
			}
			return logits
		},
	}
}

const whimSource = "tea and jam, é 1 tea."

var whimSchemas = []string{
	`{"type":"object","properties":{"a":Q,"b":Q,"c":{"type":"integer"},"d":Q},"required":["b"]}`,
	`{"type":"object","properties":{"a":{"enum":[1,12,"x",null]},"b":{"type":"boolean"},"c":{"type":["string","null"],"x-quote":true},"d":Q},"required":["c"]}`,
	`{"type":"object","properties":{"a":{"type":"object","properties":{"b":Q,"c":Q},"required":["b"]},"d":{"type":"string","format":"date"}}}`,
	`{"type":"array","items":{"type":"object","properties":{"a":Q,"b":{"type":"array","items":Q}}},"minItems":1}`,
	`{"type":"object","properties":{"a":Q,"b":Q,"c":{"type":"string"}},"minProperties":2,"dependentRequired":{"a":["c"]}}`,
	`{"anyOf":[{"type":"object","properties":{"k":{"const":1},"a":Q,"b":Q},"required":["k"]},{"type":"number"},{"type":"array","items":{"enum":[1,2,true]},"uniqueItems":true}]}`,
	`{"type":"object","properties":{"a":{"type":"array","contains":{"const":1},"uniqueItems":true},"b":Q},"additionalProperties":{"type":"boolean"}}`,
}

// eachWhim calls test with requests of many kinds, and the grammar that their texts must keep to.
func eachWhim(t *testing.T, test func(model decode.Model, opts []decode.Option, judge *grammar.Grammar)) {
	for _, schema := range whimSchemas {
		schema := []byte(strings.ReplaceAll(schema, "Q", `{"type":"string","x-quote":true}`))
		judge := built(grammar.JSONSchema(schema, grammar.Source(whimSource)))
		for seed := range uint64(12) {
			opts := []decode.Option{decode.Schema(schema), decode.FinishWithinLimit(), decode.MaxTokens(24 + int(seed)*6), decode.Seed(seed)}
			switch seed % 6 {
			case 1:
				opts = append(opts, decode.GrammarOptions(grammar.Compact()))
			case 2:
				opts = append(opts, decode.MinConfidence(0.2))
			case 3:
				opts = append(opts, decode.Temperature(1))
			case 4:
				opts[0] = decode.WithGrammar(built(grammar.JSONSchema(schema)))
			}
			test(whimsical(seed), opts, judge)
		}
	}
}

func TestAnyAnswerIsValidAndAccountedFor(t *testing.T) {
	t.Parallel()
	whole, quotes := 0, 0
	eachWhim(t, func(model decode.Model, opts []decode.Option, judge *grammar.Grammar) {
		answer, err := decode.Ask[json.RawMessage](t.Context(), model, user(whimSource), opts...)
		if err != decode.ErrCutShort {
			require.NoError(t, err)
			whole++
		}
		require.NoError(t, judge.Check(answer.Text), answer.Text)
		require.Equal(t, answer.Text, strings.Join(pieces(model, answer.Tokens), ""))

		root, err := jsonvalue.Parse(answer.Text)
		require.NoError(t, err)
		scalars := 0
		for pointer, v := range root.All {
			if v.Kind != jsonvalue.Object && v.Kind != jsonvalue.Array {
				confidence, ok := answer.Confidence[pointer]
				require.True(t, ok && 0 <= confidence && confidence <= 1, "%s in %s: %v", pointer, answer.Text, answer.Confidence)
				scalars++
			}
			if span, ok := answer.Quotes[pointer]; ok {
				require.Equal(t, strings.Fields(v.Text), strings.Fields(whimSource[span.Start:span.End]))
				quotes++
			}
		}
		require.Len(t, answer.Confidence, scalars, answer.Text)
	})
	assert.Greater(t, whole, 50)
	assert.Greater(t, quotes, 30)
}

func TestAStreamNeverTakesBackWhatIsFinal(t *testing.T) {
	t.Parallel()
	early, changed := 0, 0
	eachWhim(t, func(model decode.Model, opts []decode.Option, _ *grammar.Grammar) {
		var partials []decode.Partial[json.RawMessage]
		for partial, err := range decode.AskStream[json.RawMessage](t.Context(), model, user(whimSource), opts...) {
			if err != decode.ErrCutShort {
				require.NoError(t, err)
			}
			partials = append(partials, partial)
		}
		last := partials[len(partials)-1]
		answer, _ := decode.Ask[json.RawMessage](t.Context(), model, user(whimSource), opts...)
		require.Equal(t, answer.Text, last.Answer.Text)
		require.True(t, last.Final[""])

		whole, err := jsonvalue.Parse(last.Text)
		require.NoError(t, err)
		for i, partial := range partials[:len(partials)-1] {
			require.True(t, strings.HasPrefix(partials[i+1].Text, partial.Text), "%q then %q", partial.Text, partials[i+1].Text)
			value, err := jsonvalue.Parse(string(partial.Value))
			require.NoError(t, err)
			for pointer := range partial.Final {
				require.Equal(t, jsonvalue.Write(whole.Follow(pointer)), jsonvalue.Write(value.Follow(pointer)))
				early++
			}
			if !strings.HasPrefix(last.Text, strings.TrimRight(string(partial.Value), `"]}`)) {
				changed++
			}
		}
	})
	assert.Greater(t, early, 100)
	assert.Greater(t, changed, 100, "drafts that were taken back")
}

func TestABatchGivesTheAnswersOfAsk(t *testing.T) {
	t.Parallel()
	model := whimsical(1)
	var requests []decode.Request
	eachWhim(t, func(_ decode.Model, opts []decode.Option, _ *grammar.Grammar) {
		requests = append(requests, decode.Request{Prompt: user(whimSource), Options: opts})
	})
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	requests = requests[:30]
	requests[3].Context = cancelled

	seen := map[int]bool{}
	for i, got := range decode.AskBatch[any](t.Context(), model, requests) {
		seen[i] = true
		if i == 3 {
			assert.ErrorIs(t, got.Err, context.Canceled)
			continue
		}
		want, err := decode.Ask[any](t.Context(), model, requests[i].Prompt, requests[i].Options...)
		assert.Equal(t, err, got.Err)
		assert.Equal(t, want.Text, got.Text)
		assert.Equal(t, want.Confidence, got.Confidence)
	}
	assert.Len(t, seen, len(requests))
}

// A failing model fails at its nth call.
type failing struct {
	decode.Model
	left int
}

func (m *failing) Logits(ctx context.Context, sequences [][]int) ([][]float32, error) {
	m.left--
	if m.left == 0 {
		return nil, assert.AnError
	}
	return m.Model.Logits(ctx, sequences)
}

func TestAskEndsWhereverTheModelFailsOrTheCallerLeaves(t *testing.T) {
	t.Parallel()
	failures, n := 0, 0
	eachWhim(t, func(inner decode.Model, opts []decode.Option, _ *grammar.Grammar) {
		n++
		model := &failing{inner, 1 + n%23}
		_, err := decode.Ask[any](t.Context(), model, user(whimSource), opts...)
		if model.left <= 0 {
			require.ErrorIs(t, err, assert.AnError)
			require.Zero(t, model.left, "it is not asked again")
			failures++
		}
		left := n % 11
		for range decode.AskStream[any](t.Context(), inner, user(whimSource), opts...) {
			if left == 0 {
				break
			}
			left--
		}
	})
	assert.Greater(t, failures, 30)
}

func TestLongTextIsFinalAsItComes(t *testing.T) {
	text := `{"Story":"` + strings.Repeat("on and ", 20) + `"}`
	growths, sent := 0, ""
	for partial, err := range decode.AskStream[struct{ Story string }](t.Context(), decodetest.Say(text), user("Tell.")) {
		require.NoError(t, err)
		if partial.Text != sent {
			growths, sent = growths+1, partial.Text
		}
	}
	assert.Equal(t, text, sent)
	assert.Greater(t, growths, 100)
}
