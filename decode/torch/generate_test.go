//go:build native

package torch

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/grammar"
)

// The tokenizer has only "a" and "b", so most of each row of logits is padding.
func TestGeneratingWithAPaddedVocabulary(t *testing.T) {
	dir := specimens(t)["qwen3"].checkpoint("BF16").write(t)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "generation_config.json"), []byte(`{"eos_token_id": [1]}`), 0o644))
	m := load(t, dir)
	require.Greater(t, len(logits(t, m, []int{0})[0]), m.Tokenizer().Vocabulary().Len())

	g, err := grammar.Regexp(`.+`)
	require.NoError(t, err)
	for seed := range uint64(10) {
		result, err := decode.Generate(t.Context(), m, decode.Text("a"), g, decode.Temperature(100), decode.Seed(seed))
		require.NoError(t, err)
		assert.Regexp(t, `^a+$`, result.Text)
		assert.Equal(t, 1, result.Tokens[len(result.Tokens)-1], "the end token of generation_config.json")
	}
}

func TestAnEndTokenInThePadding(t *testing.T) {
	dir := specimens(t)["qwen3"].checkpoint("BF16").write(t)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "generation_config.json"), []byte(`{"eos_token_id": 5}`), 0o644))
	g, err := grammar.Regexp(`.+`)
	require.NoError(t, err)
	result, err := decode.Generate(t.Context(), load(t, dir), decode.Text("a"), g, decode.Temperature(100), decode.Seed(1))
	require.NoError(t, err)
	assert.Equal(t, 5, result.Tokens[len(result.Tokens)-1])
}

func TestGeneratingWithAClosedModel(t *testing.T) {
	m := load(t, tiny().write(t))
	require.NoError(t, m.Close())
	g, err := grammar.Regexp(`.+`)
	require.NoError(t, err)
	for _, prompt := range []decode.Prompt{decode.Text("a"), decode.Tokens(0)} {
		_, err = decode.Generate(t.Context(), m, prompt, g)
		assert.ErrorIs(t, err, ErrClosed)
	}
}
