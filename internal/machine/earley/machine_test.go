package earley_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/earley"
	"github.com/flangeway/flangeway/internal/machine/rules"
)

func TestRandomGrammarsAgreeWithTheNaiveRecogniser(t *testing.T) {
	compiled := 0
	for seed := range uint64(300) {
		if checkRandomGrammar(t, seed) {
			compiled++
		}
	}
	assert.Greater(t, compiled, 200)
}

func FuzzRandomGrammars(f *testing.F) {
	f.Add(uint64(1000))
	f.Fuzz(func(t *testing.T, seed uint64) { checkRandomGrammar(t, seed) })
}

// checkRandomGrammar tries every short text, and reports whether the grammar compiled.
func checkRandomGrammar(t *testing.T, seed uint64) bool {
	all := randomRules(rand.New(rand.NewPCG(seed, 0)))
	known, source := languages(all), show(all)
	m, err := earley.Compile(all[0], machine.DefaultBudget())
	if err != nil {
		require.ErrorIs(t, err, machine.ErrEmpty, source)
		blamed := slices.IndexFunc(all, func(r *rules.Rule) bool { return strings.Contains(err.Error(), r.Name) })
		require.Empty(t, known[all[blamed]], "%s%v", source, err)
		return false
	}
	var visit func(s machine.State, text string, ahead []string)
	visit = func(s machine.State, text string, ahead []string) {
		require.Equal(t, slices.Contains(ahead, text), s.Complete(), "%s%q", source, text)
		require.Equal(t, slices.Equal(ahead, []string{text}), s.Done(), "%s%q", source, text)
		checkCompletion(t, s, len(slices.MinFunc(ahead, func(a, b string) int { return len(a) - len(b) })), len(text), source)
		for i := 0; i < len(alphabet) && len(text) < longest; i++ {
			longer, mark := text+alphabet[i:i+1], s.Mark()
			left := slices.DeleteFunc(slices.Clone(ahead), func(whole string) bool { return !strings.HasPrefix(whole, longer) })
			require.Equal(t, len(left) > 0, s.Step(alphabet[i]), "%s%q", source, longer)
			if len(left) > 0 {
				visit(s, longer, left)
			}
			s.Rewind(mark)
		}
	}
	visit(m.Start(), "", slices.Collect(maps.Keys(known[all[0]])))
	return true
}

func checkCompletion(t *testing.T, s machine.State, shortest, written int, source string) {
	defer s.Rewind(s.Mark())
	w := &machine.Writer{State: s, Room: 1 << 20}
	require.True(t, w.WriteOut(), source)
	require.Equal(t, shortest, min(written+len(w.Text), longest+1), "%sthe completion %q", source, w.Text)
}
