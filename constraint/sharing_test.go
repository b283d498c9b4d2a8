package constraint_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/grammar"
)

// transcript makes every call of a grammar and a matcher along a seeded walk, and returns the answers.
func transcript(t *testing.T, g *grammar.Grammar, v *constraint.Vocabulary, seed uint64) (answers []string) {
	c, err := constraint.New(g, v)
	if !assert.NoError(t, err) {
		return nil
	}
	random, m, mask, text := rand.New(rand.NewPCG(seed, 0)), c.Start(), v.NewMask(), ""
	for step := 0; step < 25 && !m.Done(); step++ {
		err := m.Fill(mask)
		answers = append(answers, fmt.Sprint(mask, err, m.Forced(), g.Check(text)))
		tokens := slices.Collect(mask.All)
		if len(tokens) == 0 {
			break
		}
		if step == int(seed) {
			_, err := m.Completion(200)
			answers = append(answers, fmt.Sprint(err, g.MayDeadEnd(), g.Warnings()))
		}
		token := tokens[random.IntN(len(tokens))]
		assert.NoError(t, m.Accept(token))
		m, text = m.Clone(), text+string(v.Piece(token))
	}
	return answers
}

func TestGoroutinesShareEveryKindOfGrammar(t *testing.T) {
	vocabularies := []*constraint.Vocabulary{awkwardVocabulary(t), byteVocabulary(t, "ab", `":`, `"}`)}
	previous, err := constraint.SetCacheLimit(100_000) // so that the caches are dropped again and again
	require.NoError(t, err)
	defer constraint.SetCacheLimit(previous)
	answers := 0
	for _, seed := range sourceSeeds {
		compile := func() *grammar.Grammar {
			g, err := compileSource(seed.language, seed.source)
			require.NoError(t, err, seed.source)
			return g
		}
		var got [8][]string
		var group sync.WaitGroup
		shared := compile()
		for i := range got {
			group.Go(func() { got[i] = transcript(t, shared, vocabularies[i%2], uint64(i)) })
		}
		group.Wait()
		for i := range got {
			assert.Equal(t, transcript(t, compile(), vocabularies[i%2], uint64(i)), got[i], seed.source)
			answers += len(got[i])
		}
	}
	assert.Greater(t, answers, 1400)
}
