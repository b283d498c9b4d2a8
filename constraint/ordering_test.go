package constraint_test

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/test/fixture"
)

// Only some of a schema's objects have an order, so alternatives with and without one are alive together.
func TestMasksUnderPropertyOrderingEqualTheOracle(t *testing.T) {
	t.Parallel()
	v, properties := awkwardVocabulary(t), regexp.MustCompile(`"properties":`)
	masks := 0
	for seed := uint64(0); masks < 500; seed++ {
		require.Less(t, seed, uint64(2000))
		r := fixture.NewRandom(seed)
		plain := `{"type":"object","anyOf":[` + r.Schema(2) + `,{"properties":{"a":{},"b":{},"c":{}},"required":["a"]}]}`
		ordered := properties.ReplaceAllStringFunc(plain, func(keyword string) string {
			return []string{``, `"propertyOrdering":["b","a"],`, `"propertyOrdering":["c"],`}[r.IntN(3)] + keyword
		})
		g, err := grammar.JSONSchema([]byte(ordered))
		if ordered == plain || !compiled(t, err) {
			continue
		}
		masks += checkWalk(t, g, v, r, 10)
		unordered := schemaGrammar(t, plain)
		for range 20 {
			text := r.Value(2)
			assert.False(t, g.IsComplete(text) && !unordered.IsComplete(text), "an order only narrows: %s under %s", text, ordered)
		}
	}
}
