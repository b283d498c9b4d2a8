package tool_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/tool"
)

func TestToolsAreTakenAsServersListThem(t *testing.T) {
	set, err := tool.NewSet([]tool.Tool{
		tool.New("find", "", []byte(`{"name":"find","inputSchema":{"type":"dict","properties":{"n":{"type":"int","max":9}},"required":null}}`)),
		tool.New("ping", "", []byte(`null`)),
	}, tool.Required())
	require.NoError(t, err)
	assert.True(t, set.Grammar().IsComplete(`{"name":"find","arguments":{"n":1}}`))
	assert.False(t, set.Grammar().IsPrefix(`{"name":"find","arguments":{"n":"`))
	assert.False(t, set.Grammar().IsPrefix(`{"name":"ping","arguments":{"`))
	assert.Contains(t, set.Instructions(), `"parameters": {"type":"object","properties":{"n":{"type":"integer","max":9}}}`)

	warnings := set.Warnings()
	require.Len(t, warnings, 1)
	assert.ErrorAs(t, warnings[0], new(*grammar.SchemaError))
	assert.EqualError(t, warnings[0], `tool: "find": grammar: schema: max at #/inputSchema/properties/n/max: ignored, because it is no keyword; did you mean "maximum"?`)
	assert.Empty(t, (*tool.Set)(nil).Warnings())
}
