package decode_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/decodetest"
	"github.com/flangeway/flangeway/grammar"
)

// A roomCode stands for a type of another package.
type roomCode struct{ text string }

func (c *roomCode) UnmarshalText(text []byte) error {
	c.text = string(text)
	return nil
}

func TestAskReadsForeignTagsAndTypes(t *testing.T) {
	type visit struct {
		Room roomCode  `json:"room"`
		Half string    `json:"half" validate:"oneof=am pm"`
		Day  time.Time `json:"day" jsonschema:"format=date"`
	}
	answer, err := decode.Ask[visit](t.Context(), decodetest.Say(`{"room":"B2","half":"pm","day":"2024-02-29"}`), decode.Text("When?"),
		decode.GrammarOptions(grammar.TypeSchema[roomCode](`{"pattern": "^[A-Z]\\d$"}`), grammar.Compact()))
	require.NoError(t, err)
	assert.Equal(t, visit{roomCode{"B2"}, "pm", time.Date(2024, 2, 29, 0, 0, 0, 0, time.UTC)}, answer.Value)
}

func TestAskShowsAndReadsAChoiceAmongSchemas(t *testing.T) {
	number, err := grammar.For[struct{ N int8 }]()
	require.NoError(t, err)
	truth, err := grammar.For[struct{ B bool }]()
	require.NoError(t, err)
	either, err := grammar.Compose(grammar.Choice(number, truth))
	require.NoError(t, err)
	const text = `{"B":true}`
	model := &decodetest.Model{Script: func(prompt, written string) string {
		assert.Contains(t, prompt, `{"anyOf":[{"type":"object"`)
		return strings.TrimPrefix(text, written)
	}}
	value, err := decode.Ask[map[string]any](t.Context(), model, decode.Text("?"), decode.WithGrammar(either))
	require.NoError(t, err)
	assert.Equal(t, map[string]any{"B": true}, value.Value)
	raw, err := decode.Ask[string](t.Context(), model, decode.Text("?"), decode.WithGrammar(either))
	require.NoError(t, err)
	assert.Equal(t, text, raw.Value)
}

func TestSayTellsWhereItsTextLeavesTheGrammar(t *testing.T) {
	type person struct {
		Age  int    `json:"age"`
		Name string `json:"name"`
	}
	model := decodetest.Say(`{"age":"ten","name":"Ada"}`)
	_, intoErr := decode.Into[person](t.Context(), model, decode.Text("?"))
	_, askErr := decode.Ask[person](t.Context(), model, decode.Text("?"))
	for _, err := range []error{intoErr, askErr} {
		var refusal *grammar.TextError
		require.ErrorAs(t, err, &refusal)
		assert.Equal(t, 7, refusal.Offset)
		assert.ErrorIs(t, err, decode.ErrUnfinished)
	}
}
