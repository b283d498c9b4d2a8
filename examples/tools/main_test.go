package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode/decodetest"
)

func TestAnswerRunsTheCalledFunction(t *testing.T) {
	for _, c := range []struct{ name, arguments, result string }{
		{"convert_length", `{"value": 10, "from": "feet", "to": "meters"}`, "10 feet are 3.048 meters"},
		{"get_weekday", `{"date": "1969-07-20"}`, "1969-07-20 is a Sunday"},
	} {
		var out strings.Builder
		model := &decodetest.Model{Script: func(prompt, written string) string {
			reply := `{"name": "` + c.name + `", "arguments": ` + c.arguments + `}`
			if strings.Contains(prompt, c.result) {
				reply = "So it is."
			}
			return decodetest.Say(reply).Script(prompt, written)
		}}
		require.NoError(t, answer(t.Context(), &out, model, "?"))
		assert.Equal(t, c.name+" "+c.arguments+": "+c.result+"\nSo it is.\n", out.String())
	}
}
