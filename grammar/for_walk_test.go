package grammar_test

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/grammar"
)

func TestForCompletesOnlyWhatUnmarshals(t *testing.T) {
	t.Parallel()
	t.Run("integers", walksUnmarshal[integerFields])
	t.Run("scalars", walksUnmarshal[scalarFields])
	t.Run("quoted", walksUnmarshal[quotedFields])
	t.Run("containers", walksUnmarshal[containerFields])
	t.Run("standard", walksUnmarshal[standardFields])
	t.Run("tagged", walksUnmarshal[taggedFields])
	t.Run("shared", walksUnmarshal[sharedFields])
	t.Run("supplied", walksUnmarshal[suppliedFields])
	t.Run("embedding", walksUnmarshal[embeddingFields])
	t.Run("recursive root", walksUnmarshal[tree])
	t.Run("pointer root", walksUnmarshal[*tree])
	t.Run("supplied root", walksUnmarshal[wordList])
	t.Run("float32", walksUnmarshal[float32])
	t.Run("any", walksUnmarshal[any])
}

func walksUnmarshal[T any](t *testing.T) {
	g := forType[T](t, grammar.Compact())
	require.False(t, g.MayDeadEnd())
	require.Empty(t, g.Warnings())
	for seed := range uint64(100) {
		text := completeAtRandom(t, g, rand.New(rand.NewPCG(seed, 0)))
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.DisallowUnknownFields()
		require.NoError(t, decoder.Decode(new(T)), "seed %d: %s", seed, text)
	}
}

// completeAtRandom returns a random complete text. It leans towards what numbers are made of,
// to reach their limits, and more and more towards what ends a value.
func completeAtRandom(t *testing.T, g *grammar.Grammar, random *rand.Rand) string {
	const numeric = "0123456789999-+.eE"
	var text []byte
	state := g.Start()
	take := func(n int, at func(int) byte) bool {
		for _, i := range random.Perm(n) {
			if state.Step(at(i)) {
				text = append(text, at(i))
				return true
			}
		}
		return false
	}
	from := func(set string) bool { return take(len(set), func(i int) byte { return set[i] }) }
	for patience := 20 + random.IntN(3000); !state.Done(); {
		// Never always: a string inside a string ends with a backslash.
		ending := random.IntN(patience) < min(len(text), patience*3/4)
		if ending && state.Status() == grammar.Complete {
			break
		}
		moved := ending && (from(`"]}`) || from(",n")) ||
			random.IntN(2) == 0 && from(numeric) ||
			take(256, func(i int) byte { return byte(i) })
		if !moved || len(text) > 1<<16 {
			require.FailNow(t, "the text cannot be finished", "%.500s", text)
		}
	}
	return string(text)
}
