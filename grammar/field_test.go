package grammar_test

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/grammar"
)

// A fieldCase was written after a public bug report, and is model-labelled.
type fieldCase struct {
	ID, Kind       string
	Grammar        json.RawMessage
	Accept, Reject []string
	OrTold         bool `json:"or_told"` // a warning will do
}

func TestFieldCases(t *testing.T) {
	cases := slices.Concat(readLines[fieldCase](t, "testdata/field-cases.jsonl"), readLines[fieldCase](t, "testdata/as-written.jsonl"))
	assert.GreaterOrEqual(t, len(cases), 77)
	accepted, rejected := 0, 0
	for _, c := range cases {
		accepted += len(c.Accept)
		rejected += len(c.Reject)
		t.Run(c.ID, func(t *testing.T) {
			g, err := compileFieldCase(t, c.Kind, c.Grammar)
			require.NoError(t, err)
			if c.OrTold && len(g.Warnings()) > 0 {
				return
			}
			for _, text := range c.Accept {
				assert.NoError(t, g.Check(text), text)
			}
			for _, text := range c.Reject {
				assert.False(t, g.IsComplete(text), text)
			}
		})
	}
	assert.Greater(t, accepted, 80)
	assert.Greater(t, rejected, 90)
}

func compileFieldCase(t *testing.T, kind string, value json.RawMessage) (*grammar.Grammar, error) {
	if kind == "jsonschema" {
		return grammar.JSONSchema(value)
	}
	var source string
	require.NoError(t, json.Unmarshal(value, &source))
	read := map[string]notation{"regex": grammar.Regexp, "gbnf": grammar.GBNF, "lark": grammar.Lark}[kind]
	require.NotNil(t, read, kind)
	return read(source)
}
