package tool_test

import (
	"fmt"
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

func TestToolsShareTheLimitsOfTheirSet(t *testing.T) {
	limits := tool.WithLimits(grammar.Limits{AutomatonBytes: 1 << 20})
	var tools []tool.Tool
	for i := range 100 {
		tools = append(tools, tool.New(fmt.Sprint("t", i), "", []byte(`{"required":["a"],"properties":{"a":{"type":"string","pattern":"^a{500}\\b"}}}`)))
	}
	_, err := tool.NewSet(tools, limits)
	assert.ErrorContains(t, err, "Limits.AutomatonBytes is 1048576")
	_, err = tool.NewSet(tools[:2], limits)
	assert.NoError(t, err, "the set that failed has spent nothing of this one's")
}
