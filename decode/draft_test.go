package decode_test

import (
	"context"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/decodetest"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/test/fixture"
)

// A drafting model is a scripted one that invites drafts, and spoils the scores that were not asked for.
type drafting struct {
	*decodetest.Model
	cost float64
}

func (d drafting) PassCost(tokens int) float64 { return 1 + d.cost*float64(tokens-1) }

func (d drafting) LogitsOf(ctx context.Context, sequences, tokens [][]int) ([][]float32, error) {
	rows, err := d.Logits(ctx, sequences)
	for i, row := range rows {
		for token := range row {
			if tokens[i] != nil && !slices.Contains(tokens[i], token) {
				row[token] = 1e9
			}
		}
	}
	return rows, err
}

func TestDraftsSavePassesAsFarAsTheyPay(t *testing.T) {
	type person struct {
		Name string `json:"name"`
		City string `json:"city,omitempty"`
	}
	g, err := grammar.For[person]()
	require.NoError(t, err)
	const text = "{\n  \"name\": \"Maria da Silva\",\n  \"city\": \"Porto Alegre\"\n}"
	prompt := decode.Text("Name: Maria da Silva\nCity: Porto Alegre\n")
	var steps, askSteps []int
	for _, cost := range []float64{0.05, 0.5, 1, math.NaN()} {
		model := drafting{decodetest.Say(text), cost}
		result, err := decode.Generate(t.Context(), model, prompt, g)
		require.NoError(t, err)
		assert.Equal(t, text, result.Text)
		answer, err := decode.Ask[person](t.Context(), model, prompt)
		require.NoError(t, err)
		assert.Equal(t, text, answer.Text)
		steps, askSteps = append(steps, result.Steps), append(askSteps, answer.Steps)
	}
	assert.Less(t, 3*steps[0], steps[2])
	assert.IsIncreasing(t, steps[:3])
	assert.Equal(t, steps[2], steps[3])
	assert.Less(t, askSteps[0], askSteps[2])
}

// The naive twin of drafting is the same model without it.
func TestDraftsNeverChangeAResult(t *testing.T) {
	t.Parallel()
	compared, saved := 0, 0
	for seed := range uint64(300) {
		random := fixture.NewRandom(seed)
		g, err := grammar.JSONSchema([]byte(random.Schema(2)))
		if seed%5 == 0 {
			g, err = grammar.Regexp(`[^x]{3,30}x`)
		}
		if err != nil {
			continue
		}
		value := random.Value(2)
		model := decodetest.Say(value)
		model.Pieces = []string{`":`, `",`, ` "`, `{"`, "aa", "\n  "}
		model.Edit = func(written string, logits []float32) []float32 {
			noise := rand.New(rand.NewPCG(seed, uint64(crc32.ChecksumIEEE([]byte(written)))))
			for i := range logits {
				logits[i] = logits[i]/20 + noise.Float32()
			}
			return logits
		}
		opts := []decode.Option{decode.Seed(seed), decode.Temperature(float64(seed % 2)), decode.MaxTokens(5 + random.IntN(40))}
		opts = append(opts, []decode.Option{nil, decode.FinishWithinLimit(), decode.NoForcedTokens()}[seed%3])

		want, wantErr := decode.Generate(t.Context(), model, decode.Text(value), g, opts...)
		got, err := decode.Generate(t.Context(), drafting{model, 0.01}, decode.Text(value), g, opts...)
		require.Equal(t, wantErr, err, seed)
		compared, saved = compared+want.Steps, saved+want.Steps-got.Steps
		got.Steps, got.Duration = want.Steps, want.Duration
		require.Equal(t, want, got, seed)
	}
	assert.Greater(t, compared, 1000)
	assert.Greater(t, saved, 100)
}
