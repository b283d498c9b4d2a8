package tool_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/tool"
)

func TestLimitsReachToolsAndSets(t *testing.T) {
	tools := []tool.Tool{tool.New("f", "", []byte(`{}`), grammar.WithLimits(grammar.Limits{TextDepth: 2}))}
	set, err := tool.NewSet(tools)
	require.NoError(t, err)
	_, err = set.Parse(`{"name":"f","arguments":{"a":[]}}`)
	assert.NoError(t, err)
	_, err = set.Parse(`{"name":"f","arguments":{"a":[[]]}}`)
	assert.ErrorContains(t, err, "Limits.TextDepth is 2")

	_, err = tool.NewSet(tools, tool.WithLimits(grammar.Limits{Elements: 10}))
	assert.ErrorContains(t, err, "Limits.Elements is 10")
	_, err = tool.NewSet(tools, tool.WithLimits(grammar.Limits{Size: -1}))
	assert.ErrorContains(t, err, "the limit Size is -1")
}
