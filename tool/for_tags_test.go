package tool_test

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/tool"
)

func TestForReadsForeignTagsAndTypes(t *testing.T) {
	type search struct {
		Match *regexp.Regexp `json:"match" binding:"required"`
		Page  int            `json:"page" binding:"min=1,ltfield=Last"`
	}
	set, err := tool.NewSet([]tool.Tool{
		tool.For[search]("search", "", grammar.TypeSchema[regexp.Regexp](`{"pattern": "^[a-z]+$"}`)),
	}, tool.Required())
	require.NoError(t, err)
	require.Len(t, set.Grammar().Warnings(), 1)
	assert.ErrorContains(t, set.Grammar().Warnings()[0], "search.Page: ltfield=Last is not enforced")

	assert.False(t, set.Grammar().IsComplete(`{"name": "search", "arguments": {"match": "oak", "page": 0}}`))
	reply, err := set.Parse(`{"name": "search", "arguments": {"match": "oak", "page": 1}}`)
	require.NoError(t, err)
	var got search
	require.NoError(t, reply.Calls[0].Unmarshal(&got))
	assert.Equal(t, "oak", got.Match.String())
}
