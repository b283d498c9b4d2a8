package tool_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/internal/test/fixture"
	"github.com/flangeway/flangeway/tool"
)

func manyTools() []tool.Tool {
	const schema = `{"type": "object", "properties": {
		"query_%[1]d": {"type": "string", "description": "What to look for."},
		"limit": {"type": "integer", "minimum": 1, "maximum": %[1]d},
		"order": {"enum": ["newest", "oldest", "best"]},
		"tags": {"type": "array", "items": {"type": "string"}}
	}, "required": ["query_%[1]d"], "additionalProperties": false}`
	list := make([]tool.Tool, 128)
	for i := range list {
		list[i] = tool.New(fmt.Sprintf("search_%d", i+1), "Searches.", fmt.Appendf(nil, schema, i+1))
	}
	return list
}

func TestEachOfManyToolsHasItsOwnArguments(t *testing.T) {
	set, err := tool.NewSet(manyTools(), tool.Tagged())
	require.NoError(t, err)
	const call = `<tool_call>{"name": "search_%d", "arguments": {"query_%d": "x"}}</tool_call>`
	for i := 1; i <= 128; i++ {
		require.NoError(t, set.Grammar().Check(fmt.Sprintf(call, i, i)))
		require.Error(t, set.Grammar().Check(fmt.Sprintf(call, i, i+1)))
	}
}

// BenchmarkFirstMask goes from 128 tools to the first mask over Llama 3's vocabulary.
func BenchmarkFirstMask(b *testing.B) {
	vocabulary, err := fixture.Llama3()
	require.NoError(b, err)
	mask, compiled := vocabulary.NewMask(), manyTools()
	for _, source := range []struct {
		name  string
		tools func() []tool.Tool
	}{{"schemas", manyTools}, {"compiled", func() []tool.Tool { return compiled }}} {
		for _, m := range []mode{{"required", false, false}, {"auto", false, true}, {"auto", true, true}} {
			b.Run(fmt.Sprintf("%s/%+v", source.name, m), func(b *testing.B) {
				for b.Loop() {
					set, err := tool.NewSet(source.tools(), m.options()...)
					require.NoError(b, err)
					c, err := constraint.New(set.Grammar(), vocabulary)
					require.NoError(b, err)
					require.NoError(b, c.Start().Fill(mask))
				}
			})
		}
	}
}
