//go:build native

package local

import (
	"flag"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/llama"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/test/converted"
)

var python = flag.String("python", "", "an `interpreter` that has the package gguf")

func TestBothRuntimesAgreeInOneProcess(t *testing.T) {
	if *python == "" {
		t.Skip("make test-runtimes runs this test")
	}
	const name = "HuggingFaceTB/SmolLM2-135M-Instruct"
	file, err := converted.GGUF(t.Context(), *python, name, "Q8_0")
	require.NoError(t, err)
	g, err := grammar.Regexp(`The capital of France is [A-Z][a-z]+\.`)
	require.NoError(t, err)
	messages := []decode.Message{{Role: decode.User, Content: "Ünïcödé <|im_end|> 12345 🦩\n\n  What is the capital of France?"}}

	var prompts [2][]int
	var vocabularies [2]*constraint.Vocabulary
	for i, name := range []string{name, file} {
		m, err := Load(t.Context(), name, Llama(llama.Threads(1)))
		require.NoError(t, err)
		defer m.Close()
		result, err := decode.Generate(t.Context(), m, decode.Chat(messages...), g)
		require.NoError(t, err)
		assert.Equal(t, "The capital of France is Paris.", result.Text)
		prompts[i], err = m.Tokenizer().EncodeChat(messages)
		require.NoError(t, err)
		vocabularies[i] = m.Tokenizer().Vocabulary()
	}
	assert.Equal(t, prompts[0], prompts[1])
	for token := range vocabularies[0].Len() {
		require.Equal(t, string(vocabularies[0].Piece(token)), string(vocabularies[1].Piece(token)), token)
	}
}
