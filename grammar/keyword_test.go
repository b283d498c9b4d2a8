package grammar_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/test/fixture"
)

func TestASchemaCarriesItsOptions(t *testing.T) {
	g, err := grammar.JSONSchema([]byte(`{"x-flangeway": {"compact": true, "closed_objects": false}, "properties": {"a": {}}}`), grammar.ClosedObjects())
	require.NoError(t, err)
	assert.True(t, g.IsComplete(`{"b":1}`))
	assert.False(t, g.IsComplete(`{"b": 1}`))

	for options, want := range map[string]string{
		`{"compcat": true}`:  `there is no option "compcat"`,
		`{"Compact": true}`:  `there is no option "Compact"`,
		`{"limits": {}}`:     `there is no option "limits"`,
		`{"compact": "yes"}`: `the option "compact" is a JSON string, expected true or false`,
		`true`:               `found bool, expected an object of options`,
	} {
		_, err := grammar.JSONSchema([]byte(`{"x-flangeway": ` + options + `}`))
		assert.EqualError(t, err, "grammar: schema: x-flangeway at #/x-flangeway: "+want)
	}
}

func TestOptionsBelowTheRootGetAWarning(t *testing.T) {
	const schema = `{"x-flangeway": {}, "type": "array", "items": {"x-flangeway": {"compact": true}}}`
	for source, pointer := range map[string]string{
		schema: "/items/x-flangeway", `{"type": "json_schema", "schema": ` + schema + `}`: "/schema/items/x-flangeway",
	} {
		g, err := grammar.JSONSchema([]byte(source))
		require.NoError(t, err)
		require.Len(t, g.Warnings(), 1)
		assert.Equal(t, pointer, g.Warnings()[0].Pointer)
	}
}

func withPlainIntegers(schema string) []byte {
	return []byte(`{"x-flangeway": {"plain_integers": true}, ` + schema[1:])
}

func TestPlainIntegers(t *testing.T) {
	for schema, want := range map[string]bool{
		`{"type": "integer"}`: false, `{"type": "integer", "minimum": 5}`: false, `{"enum": [10, 20, "a"]}`: false, `{"multipleOf": 5}`: false,
		`{"type": "number"}`: true, `{"type": ["integer", "number"]}`: true, `{"enum": [10, 2.5]}`: true, `{"multipleOf": 0.5}`: true,
	} {
		g, err := grammar.JSONSchema(withPlainIntegers(schema))
		require.NoError(t, err)
		assert.True(t, g.IsComplete("10"), schema)
		assert.Equal(t, want, g.IsComplete("10.0"), schema)
		assert.Equal(t, want, g.IsPrefix("10e"), schema)
	}
}

func TestPlainIntegersChangeOnlyTheSpelling(t *testing.T) {
	t.Parallel()
	valid := 0
	for seed := range uint64(300) {
		r := fixture.NewRandom(seed)
		schema := r.Schema(3)
		usual, err := grammar.JSONSchema([]byte(schema))
		if err != nil || !strings.HasPrefix(schema, `{"`) {
			continue
		}
		plain, err := grammar.JSONSchema(withPlainIntegers(schema))
		require.NoError(t, err, schema)
		for range 50 {
			text := r.Value(3)
			if plain.IsComplete(text) {
				valid++
				require.NoError(t, usual.Check(text), schema)
			} else if !oddInteger.MatchString(text) {
				require.False(t, usual.IsComplete(text), "%s under %s", text, schema)
			}
		}
	}
	assert.Greater(t, valid, 2000)
}

var oddInteger = regexp.MustCompile(`\d(\.0+\b|[eE])`)
