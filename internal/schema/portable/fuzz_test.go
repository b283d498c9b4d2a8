package portable_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
	"github.com/flangeway/flangeway/internal/schema/portable"
	"github.com/flangeway/flangeway/internal/test/fixture"
)

// plainSchema has only what Close can follow. References to "#/$defs/d" and "#" occur within a member or an item.
func plainSchema(r fixture.Random, depth int, inside bool) string {
	child := func() string { return plainSchema(r, depth-1, true) }
	switch n := r.IntN(8); {
	case n == 0 && inside:
		return []string{`{"$ref":"#"}`, `{"$ref":"#/$defs/d"}`}[r.IntN(2)]
	case depth == 0:
		return r.Schema(0)
	case n == 1:
		return `{"items":` + child() + `}`
	case n == 2:
		return `{"anyOf":[` + plainSchema(r, depth-1, inside) + "," + plainSchema(r, depth-1, inside) + `]}`
	}
	rest := []string{``, ``, `,"required":["a"]`, `,"required":["ab"]`, `,"minProperties":2`, `,"additionalProperties":` + child()}
	return fmt.Sprintf(`{"properties":{"a":%s,"b":%s}%s}`, child(), child(), rest[r.IntN(len(rest))])
}

func TestRewritingLosesNoValue(t *testing.T) {
	compared := 0
	for seed := range uint64(100) {
		compared += checkRewriting(t, seed, seed%2 == 0)
	}
	assert.Greater(t, compared, 7500)
}

func FuzzRewritingLosesNoValue(f *testing.F) {
	f.Add(uint64(0), true)
	f.Add(uint64(1), false)
	f.Fuzz(func(t *testing.T, seed uint64, closed bool) { checkRewriting(t, seed, closed) })
}

// Bundle and UntieRoot keep a schema's meaning. Close may leave objects open, but refuses no valid value.
func checkRewriting(t *testing.T, seed uint64, closed bool) (compared int) {
	r := fixture.NewRandom(seed)
	document := func() string {
		if !closed || r.IntN(4) == 0 {
			return r.Schema(2)
		}
		return strings.TrimSuffix(plainSchema(r, 2, false), "}") + `,"$defs":{"d":` + plainSchema(r, 1, false) + "}}"
	}
	first, other := document(), document()
	if first[0] == '{' {
		first = strings.Replace(first, `"$ref":"#"`, `"$ref":"sub/other.json"`, 1)
	}
	if r.IntN(4) == 0 {
		first = `{"$ref":"sub/other.json"}`
	}
	opts := []grammar.Option{grammar.Loader(func(string) ([]byte, error) { return []byte(other), nil })}
	if closed {
		opts = append(opts, grammar.ClosedObjects())
	}
	original, err := grammar.JSONSchema([]byte(first), opts...)
	if err != nil {
		return 0
	}

	documents := []portable.Document{{Root: parse(t, first)}}
	if portable.NamedReference(documents[0].Root) != "" {
		documents = append(documents, portable.Document{URI: "sub/other.json", Root: parse(t, other)})
	}
	root := parse(t, portable.Bundle(documents))
	portable.Close(root, original.IsPrefix)
	portable.UntieRoot(root)
	sent := jsonvalue.Write(root)
	rewritten, err := grammar.JSONSchema([]byte(sent))
	if err != nil {
		require.ErrorIs(t, err, grammar.ErrLimit, "%s\n%s\n%s", first, other, sent)
		return 0
	}
	for range 100 {
		value := r.Value(3)
		if want := original.IsComplete(value); want || !closed {
			require.Equal(t, want, rewritten.IsComplete(value), "%s\n%s\n%s\n%s", value, first, other, sent)
			compared++
		}
	}
	return compared
}
