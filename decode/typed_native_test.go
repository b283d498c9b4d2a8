//go:build native

package decode_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/torch"
)

func TestIntoWithARealModel(t *testing.T) {
	model, err := torch.Load(t.Context(), "HuggingFaceTB/SmolLM2-135M-Instruct")
	require.NoError(t, err)
	defer model.Close()

	type person struct {
		Name string `json:"name"`
		Age  int    `json:"age"`
		City string `json:"city"`
	}
	const text = "Maria Silva is 34 years old and lives in Lisbon."
	for _, prompt := range []decode.Prompt{decode.Chat(decode.Message{Role: decode.User, Content: text}), decode.Text(text)} {
		got, err := decode.Into[person](t.Context(), model, prompt)
		require.NoError(t, err)
		assert.Equal(t, person{"Maria Silva", 34, "Lisbon"}, got)
	}
}
