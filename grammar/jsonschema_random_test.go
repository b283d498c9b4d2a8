package grammar_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/test/fixture"
)

// reference returns an independent validator's judgement under a schema.
func reference(t testing.TB, schema string) func(text string) bool {
	doc, err := jsonschema.UnmarshalJSON(strings.NewReader(schema))
	require.NoError(t, err)
	c := jsonschema.NewCompiler()
	require.NoError(t, c.AddResource("schema.json", doc))
	compiled, err := c.Compile("schema.json")
	require.NoError(t, err, schema)
	return func(text string) bool {
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
		return err == nil && compiled.Validate(value) == nil
	}
}

// wander takes random bytes, mostly such as the random schemas care for, and
// more and more often closers. It reports whether no byte at all could follow.
func wander(g *grammar.Grammar, r fixture.Random) (text string, stuck bool) {
	const likely, closers = `{}[],:""""aab012-.e\ntf`, `"]}`
	s := g.Start()
	for len(text) < 120 && !s.Done() && (s.Status() != grammar.Complete || r.IntN(4) > 0) {
		offset, taken := r.IntN(256), false
		for try := 0; try < 20+256 && !taken; try++ {
			b := byte(offset + try)
			if try < 3 && r.IntN(40) < len(text) {
				b = closers[try]
			} else if try < 20 {
				b = likely[r.IntN(len(likely))]
			}
			if taken = s.Step(b); taken {
				text += string([]byte{b})
			}
		}
		if !taken {
			return text, true
		}
	}
	return text, false
}

type tally struct{ valid, invalid, walks, flagged int }

func checkRandomSchema(t *testing.T, seed uint64, n *tally) {
	r := fixture.NewRandom(seed)
	schema := r.Schema(1 + r.IntN(3))
	isValid := reference(t, schema)
	g, err := grammar.JSONSchema([]byte(schema), grammar.Compact())
	if errors.Is(err, grammar.ErrLimit) {
		return
	} else if !errors.Is(err, grammar.ErrUnsatisfiable) {
		require.NoError(t, err, schema)
	}
	for range 60 {
		text := r.Value(2)
		want := isValid(text)
		if got := g.Check(text); !errors.Is(got, grammar.ErrLimit) {
			require.Equal(t, want, got == nil, "seed %d: %s under %s: %v", seed, text, schema, got)
			if want {
				n.valid++
			} else {
				n.invalid++
			}
		}
	}
	if g == nil {
		return
	}
	if g.MayDeadEnd() {
		n.flagged++
	}
	narrowed, _ := grammar.JSONSchema([]byte(schema), grammar.Compact(), grammar.DeclaredOrder(), grammar.ClosedObjects())
	for _, g := range []*grammar.Grammar{g, narrowed} {
		for i := 0; g != nil && i < 12; i++ {
			text, stuck := wander(g, r)
			require.False(t, stuck && !g.MayDeadEnd(), "seed %d: dead end after %s under %s", seed, text, schema)
			if g.IsComplete(text) {
				require.True(t, isValid(text), "seed %d: %s under %s", seed, text, schema)
				n.walks++
			} else {
				require.Error(t, g.Check(text))
			}
		}
	}
}

func TestRandomSchemasAgreeWithAValidator(t *testing.T) {
	t.Parallel()
	const schemas = 1500
	var n tally
	for seed := range uint64(schemas) {
		checkRandomSchema(t, seed, &n)
	}
	// The test means little unless all kinds of case are common.
	assert.Greater(t, n.valid, 38_000)
	assert.Greater(t, n.invalid, 50_000)
	assert.Greater(t, n.walks, 25_000)
	require.Less(t, n.flagged, schemas/5, "%+v", n)
}

func FuzzRandomSchemasAgreeWithAValidator(f *testing.F) {
	f.Add(uint64(1) << 40)
	f.Fuzz(func(t *testing.T, seed uint64) { checkRandomSchema(t, seed, new(tally)) })
}
