package vocab

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/schema"
)

func lexiconOf(pieces ...string) *Lexicon {
	var all [][]byte
	for _, piece := range pieces {
		all = append(all, []byte(piece))
	}
	return New(all)
}

// firstEdges returns the tokens that end with each edge from the root.
func firstEdges(trie *StructuralTrie) map[byte][]int32 {
	edges := map[byte][]int32{}
	for _, edge := range trie.Edges {
		edges[edge.Label] = edge.Tokens
	}
	return edges
}

// The values are those of the package's documentation.
func TestWorkedExample(t *testing.T) {
	l := lexiconOf(`abc`, `"`, `",`, `abc",`, `x",`, `abc"}`, `abc"x`)
	assert.Equal(t, map[byte][]int32{'"': {1}}, firstEdges(l.StructuralTrie))

	table := l.StringTable
	assert.Empty(t, table.Plain.list(2))
	assert.Equal(t, []int32{0}, table.Plain.list(3))
	assert.Nil(t, table.SlowPath)

	assert.Equal(t, []int32{1}, table.EmptyClosers.Tokens)
	assert.Equal(t, map[byte][]int32{',': {2}}, firstEdges(table.EmptyClosers.Next))
	assert.Equal(t, map[byte][]int32{',': {3, 4}, '}': {5}}, firstEdges(table.ContentClosers.Next))
	assert.Equal(t, map[byte][]int32{',': {2, 3, 4}, '}': {5}}, firstEdges(table.Closers.Next))

	assert.Equal(t, []content{{[]rune("abc"), []int32{3, 5}}, {[]rune("x"), []int32{4}}}, table.contents)
	assert.EqualValues(t, 3, table.LongestContent)

	assert.Equal(t, map[byte][]int32{',': {3, 4}}, firstEdges(table.SplitAtBracket.Short.Next))
	assert.Equal(t, []int32{5}, table.SplitAtBracket.Beyond)
	assert.Zero(t, table.SplitAtValue)

	assert.Equal(t, []int32{4}, table.FittingClosers(new(machine.Meter), schema.Text{Max: 2}))
	assert.Equal(t, []int32{3, 4, 5}, table.FittingClosers(new(machine.Meter), schema.Text{Max: 3}))
}

func TestCloserThatReachesTheNextKeyTakesTheSlowPath(t *testing.T) {
	table := lexiconOf(`a":1,`, `":1,`, `a":1`).StringTable
	assert.Equal(t, []int32{0}, table.SlowPath.Below(Root))
	assert.Equal(t, []int32{2}, table.SplitAtValue.Beyond)
}
