//go:build native

package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode/torch"
)

func TestRealModelCalls(t *testing.T) {
	model, err := torch.Load(t.Context(), defaultModel)
	require.NoError(t, err)
	defer model.Close()

	for question, want := range map[string]string{
		defaultQuestion: "26.2 miles are 42.1648 kilometers",
		"What day of the week was July 20, 1969?": "1969-07-20 is a Sunday",
	} {
		var out strings.Builder
		require.NoError(t, answer(t.Context(), &out, model, question))
		assert.Contains(t, out.String(), want)
	}
}
