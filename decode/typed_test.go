package decode_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/decodetest"
)

type moonCount struct {
	Moons int `json:"moons"`
}

func TestIntoShowsTheSchema(t *testing.T) {
	const request = "Answer in JSON that follows this schema:\n" +
		`{"type":"object","properties":{"moons":{"type":"integer"}},"required":["moons"],"additionalProperties":false}`
	system := decode.Message{Role: decode.System, Content: "Be right."}
	user := decode.Message{Role: decode.User, Content: "Mars?"}
	assistant := decode.Message{Role: decode.Assistant, Content: "Two."}
	for name, c := range map[string]struct {
		prompt decode.Prompt
		want   string
	}{
		"user":           {decode.Chat(user), "user: " + request + "\n\nMars?\n"},
		"system":         {decode.Chat(system, user), "system: Be right.\nuser: " + request + "\n\nMars?\n"},
		"assistant last": {decode.Chat(user, assistant), "user: Mars?\nassistant: Two.\nuser: " + request + "\n"},
		"text":           {decode.Text("Mars?"), request + "\n\nMars?\n\nJSON:\n"},
		"tokens":         {decode.Tokens('M', '?', decodetest.Start), "M?"},
	} {
		t.Run(name, func(t *testing.T) {
			var seen string
			say := decodetest.Say(`{"moons":2}`).Script
			model := &decodetest.Model{Script: func(prompt, written string) string {
				seen = prompt
				return say(prompt, written)
			}}
			for range 2 { // the first call must leave the prompt as it was
				got, err := decode.Into[moonCount](t.Context(), model, c.prompt)
				require.NoError(t, err)
				assert.Equal(t, moonCount{2}, got)
				assert.Equal(t, c.want, seen)
			}
		})
	}
}

func TestIntoHoldsTheModelToTheType(t *testing.T) {
	got, err := decode.Into[uint8](t.Context(), decodetest.Say("300"), decode.Text("?"))
	require.NoError(t, err)
	assert.Equal(t, uint8(30), got)
}

// A boaster's schema allows what it cannot read.
type boaster struct{ Touched bool }

var errBoast = errors.New("cannot read that after all")

func (boaster) JSONSchema() string { return `{"type":"boolean"}` }

func (b *boaster) UnmarshalJSON([]byte) error {
	b.Touched = true
	return errBoast
}

func TestIntoErrors(t *testing.T) {
	model, prompt := decodetest.Say(`{"moons":2}`), decode.Text("?")

	_, err := decode.Into[struct{ Done chan int }](t.Context(), model, prompt)
	assert.ErrorContains(t, err, "struct.Done")
	_, err = decode.Into[moonCount](t.Context(), model, prompt, decode.MaxTokens(3))
	assert.ErrorIs(t, err, decode.ErrUnfinished)
	_, err = decode.Into[moonCount](t.Context(), nil, prompt)
	assert.ErrorContains(t, err, "nil")
	for _, empty := range []decode.Prompt{{}, decode.Chat()} {
		_, err = decode.Into[moonCount](t.Context(), model, empty)
		assert.ErrorContains(t, err, "the prompt is empty")
	}

	got, err := decode.Into[boaster](t.Context(), decodetest.Say("true"), prompt)
	assert.ErrorIs(t, err, errBoast)
	assert.Zero(t, got)
}

func ExampleInto() {
	type Planet struct {
		Name  string `json:"name"`
		Moons int    `json:"moons" jsonschema:"minimum=0"`
	}
	model := decodetest.Say(`{"name": "Mars", "moons": 2}`) // or torch.Load
	prompt := decode.Chat(decode.Message{Role: decode.User, Content: "Which planet is red?"})

	planet, err := decode.Into[Planet](context.Background(), model, prompt)
	fmt.Printf("%+v %v\n", planet, err)
	// Output: {Name:Mars Moons:2} <nil>
}
