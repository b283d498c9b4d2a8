package portable_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/schema/portable"
	"github.com/flangeway/flangeway/internal/test/fixture"
)

func TestBundlingKeepsTheMeaning(t *testing.T) {
	compared := 0
	for seed := range uint64(100) {
		compared += checkBundling(t, seed)
	}
	assert.Greater(t, compared, 7500)
}

func FuzzBundlingKeepsTheMeaning(f *testing.F) {
	f.Add(uint64(1))
	f.Fuzz(func(t *testing.T, seed uint64) { checkBundling(t, seed) })
}

func checkBundling(t *testing.T, seed uint64) (compared int) {
	r := fixture.NewRandom(seed)
	first, other := r.Schema(2), r.Schema(2)
	if first[0] == '{' {
		first = strings.Replace(first, `"$ref":"#"`, `"$ref":"sub/other.json"`, 1)
	}
	if r.IntN(4) == 0 {
		first = `{"$ref":"sub/other.json"}`
	}
	opts := []grammar.Option{grammar.Loader(func(string) ([]byte, error) { return []byte(other), nil })}
	original, err := grammar.JSONSchema([]byte(first), opts...)
	if err != nil {
		return 0
	}

	documents := []portable.Document{{Root: parse(t, first)}}
	if strings.Contains(first, "sub/other.json") {
		documents = append(documents, portable.Document{URI: "sub/other.json", Root: parse(t, other)})
	}
	sent := portable.Bundle(documents)
	rewritten, err := grammar.JSONSchema([]byte(sent))
	if err != nil {
		require.ErrorIs(t, err, grammar.ErrLimit, "%s\n%s\n%s", first, other, sent)
		return 0
	}
	for range 100 {
		value := r.Value(3)
		require.Equal(t, original.IsComplete(value), rewritten.IsComplete(value), "%s\n%s\n%s\n%s", value, first, other, sent)
		compared++
	}
	return compared
}
