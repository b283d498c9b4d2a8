package main

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode/decodetest"
)

func TestTheServersToolsAreCalled(t *testing.T) {
	call := func(item string) string {
		return `<tool_call>[{"name": "get_stock", "arguments": {"item": "` + item + `"}}]</tool_call>`
	}
	model := &decodetest.Model{Script: func(prompt, written string) string {
		assert.Contains(t, prompt, "Get the price of an item.")
		reply := call("light")
		if strings.Contains(prompt, `{"in_stock":31}`) {
			reply = "There are 31."
		} else if strings.Contains(prompt, "the items are") {
			reply = call("lamp")
		}
		return decodetest.Say(reply).Script(prompt, written)
	}}
	var out strings.Builder
	require.NoError(t, answer(t.Context(), &out, model, exec.Command("go", "run", "./server"), "How many lights are there?"))
	assert.Equal(t, `get_stock {"item": "light"}: Error: there is no item "light"; the items are chair, desk, lamp
get_stock {"item": "lamp"}: {"in_stock":31}
There are 31.
`, out.String())
}

func TestAProgramThatIsNoServer(t *testing.T) {
	err := answer(t.Context(), new(strings.Builder), decodetest.Say("No."), exec.Command("go", "version"), "?")
	assert.ErrorContains(t, err, "starting the MCP server")
}
