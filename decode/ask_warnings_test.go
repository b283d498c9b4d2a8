package decode_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/decodetest"
)

func TestAnAnswerHasTheWarningsOfItsSchema(t *testing.T) {
	const schema = `{"name":"n","schema":{"type":"dict","properties":{"to":{"type":"str","x-quote":true,"maxlength":9}},"required":["to"]}}`
	heard := ""
	model := &decodetest.Model{Script: func(prompt, written string) string {
		heard = prompt
		return strings.TrimPrefix(`{"to": "Porto"}`, written)
	}}
	answer, err := decode.Ask[map[string]any](t.Context(), model, decode.Text("I fly to Porto."), decode.Schema([]byte(schema)))
	require.NoError(t, err)
	assert.Equal(t, map[string]any{"to": "Porto"}, answer.Value)
	require.Len(t, answer.Warnings, 1, "the call has supplied the source")
	assert.Equal(t, "/schema/properties/to/maxlength", answer.Warnings[0].Pointer)

	const shown = "schema:\n" + `{"type":"object","properties":{"to":{"type":"string",`
	assert.Contains(t, heard, shown)
	heard = ""
	_, err = decode.Generate(t.Context(), model, decode.Text("Where?").WithSchema([]byte(schema)), nil)
	require.NoError(t, err)
	assert.Contains(t, heard, shown)
}
