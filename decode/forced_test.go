package decode_test

import (
	"context"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/decodetest"
)

func pieces(model decode.Model, tokens []int) (list []string) {
	for _, token := range tokens {
		list = append(list, string(model.Tokenizer().Vocabulary().Piece(token)))
	}
	return list
}

func TestForcedTokensAreTheTokenizers(t *testing.T) {
	model := decodetest.Say(`{"sim":"orbit","op":"period","a_au":-5}`)
	model.Pieces = []string{`{"`, `sim`, `":"`, `orbit`, `","`, `op`, `period`, `a_au`, `":`, `":-`}
	want := []string{`{"`, `sim`, `":"`, `orbit`, `","`, `op`, `":"`, `period`, `","`, `a_au`, `":-`, `5`, `}`}

	forced, err := decode.Generate(t.Context(), model, question, astroSpec(t))
	require.NoError(t, err)
	assert.Equal(t, want, pieces(model, forced.Tokens)) // `":` was held back, or `":-` could not be
	assert.Equal(t, 6, forced.ForcedTokens)
	assert.Equal(t, 7, forced.Steps)

	asked, err := decode.Generate(t.Context(), model, question, astroSpec(t), decode.NoForcedTokens())
	require.NoError(t, err)
	assert.Equal(t, forced.Tokens, asked.Tokens)
	assert.Zero(t, asked.ForcedTokens)
	assert.Equal(t, len(want), asked.Steps)
}

func TestTextWithoutChoiceNeedsNoModel(t *testing.T) {
	result, err := decode.Generate(t.Context(), &brokenModel{}, question, metaSpec(t, "é"))
	require.NoError(t, err)
	assert.Equal(t, `{"sim":"é"}`, result.Text)
	assert.Zero(t, result.Steps)
	assert.Zero(t, result.LogProb)
}

// A partialModel spoils every logit that it is not asked for.
type partialModel struct {
	*decodetest.Model
	asked [][]int
}

func (m *partialModel) LogitsOf(ctx context.Context, sequences, tokens [][]int) ([][]float32, error) {
	rows, err := m.Logits(ctx, sequences)
	for i, row := range rows {
		for token := range row {
			if tokens[i] != nil && !slices.Contains(tokens[i], token) {
				row[token] = 1e9
			}
		}
	}
	m.asked = append(m.asked, tokens...)
	return rows, err
}

func TestPartialModelScoresOnlyTheAllowedTokens(t *testing.T) {
	model := &partialModel{Model: &decodetest.Model{Edit: func(_ string, logits []float32) []float32 {
		logits['b'], logits['x'] = float32(math.Log(3)), 9
		return logits
	}}}
	result, err := decode.Generate(t.Context(), model, question, metaSpec(t, "a", "b"))
	require.NoError(t, err)
	assert.Equal(t, `{"sim":"b"}`, result.Text)
	assert.Equal(t, [][]int{{'a', 'b'}}, model.asked)
	assert.InDelta(t, math.Log(0.75), result.LogProb, 1e-6)
}
