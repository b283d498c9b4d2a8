package constraint_test

import (
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/test/fixture"
)

func astroSpec(t testing.TB) *grammar.Grammar {
	catalog, err := grammar.ParseCatalog(fixture.Catalog)
	require.NoError(t, err)
	g, err := grammar.Spec(catalog)
	require.NoError(t, err)
	return g
}

func metaSpec(t testing.TB, names ...string) *grammar.Grammar {
	g, err := grammar.Spec(grammar.Catalog{Meta: names})
	require.NoError(t, err)
	return g
}

func vocabulary(t testing.TB, pieces []string, eos ...int) *constraint.Vocabulary {
	raw := make([][]byte, len(pieces))
	for i, piece := range pieces {
		raw[i] = []byte(piece)
	}
	v, err := constraint.NewVocabulary(raw, eos...)
	require.NoError(t, err)
	return v
}

func llama3(t testing.TB) *constraint.Vocabulary {
	v, err := fixture.Llama3()
	require.NoError(t, err)
	return v
}

func start(t testing.TB, g *grammar.Grammar, v *constraint.Vocabulary, tokens ...int) *constraint.Matcher {
	c, err := constraint.New(g, v)
	require.NoError(t, err)
	m := c.Start()
	for _, token := range tokens {
		require.NoError(t, m.Accept(token))
	}
	return m
}

func allowed(t testing.TB, m *constraint.Matcher, v *constraint.Vocabulary) []int {
	mask := v.NewMask()
	require.NoError(t, m.Fill(mask))
	return slices.Collect(mask.All)
}

func TestSpecMasksEqualTheOracle(t *testing.T) {
	t.Parallel()
	g, v := astroSpec(t), llama3(t)
	random := rand.New(rand.NewPCG(1, 0))
	for range 12 {
		m, text := start(t, g, v), ""
		for !m.Done() {
			want := fixture.NaiveMask(g, v, text)
			require.Equal(t, want, allowed(t, m, v), text)
			for range 20 {
				if token := random.IntN(v.Len()); !slices.Contains(want, token) {
					require.ErrorIs(t, m.Accept(token), constraint.ErrRefused)
				}
			}
			token := want[random.IntN(len(want))]
			require.NoError(t, m.Accept(token))
			text += string(v.Piece(token))
		}
		assert.True(t, g.IsComplete(text), text)
	}
}

func TestEndTokensAreAllowedExactlyWhenComplete(t *testing.T) {
	// An end token is no text, even if its piece would fit.
	v := vocabulary(t, []string{`{"sim":"a"`, `}`, ``, `}`, ``}, 2, 3)
	m := start(t, metaSpec(t, "a"), v, 0)
	assert.Equal(t, []int{1}, allowed(t, m, v))
	assert.ErrorIs(t, m.Accept(3), constraint.ErrRefused)
	require.NoError(t, m.Accept(1))
	assert.Equal(t, []int{2, 3}, allowed(t, m, v))
	require.NoError(t, m.Accept(3))
	assert.Equal(t, []int{2, 3}, allowed(t, m, v))
	assert.ErrorIs(t, m.Accept(4), constraint.ErrRefused)
	require.NoError(t, m.Rollback(2))
	assert.False(t, m.Done())
	assert.Equal(t, []int{1}, allowed(t, m, v))
}

func TestSpecialTokenIsMaskedButItsSpellingIsNot(t *testing.T) {
	v, err := vocabulary(t, []string{`{"sim":"`, ``, `<s`, `>"}`}).WithSpecialTokens(map[string]int{"<s>": 1})
	require.NoError(t, err)
	m := start(t, metaSpec(t, "<s>"), v, 0)
	assert.Equal(t, []int{2}, allowed(t, m, v))
	assert.ErrorContains(t, m.Accept(1), "special token")
}

func TestTokensThatSplitCharactersOrSpanTerminals(t *testing.T) {
	v := vocabulary(t, []string{`{"sim":"`, "\xc3", "\xa9\"}", "\xc4", "é\"", "\xc3"})
	m := start(t, metaSpec(t, "é"), v, 0)
	assert.Equal(t, []int{1, 4, 5}, allowed(t, m, v))
	require.NoError(t, m.Accept(1))
	assert.Equal(t, []int{2}, allowed(t, m, v))
}

func TestVeryLongToken(t *testing.T) {
	name := strings.Repeat("x", 5000)
	v := vocabulary(t, []string{`{"sim":"` + name + `"}`, `{"sim":"` + name + `x`})
	assert.Equal(t, []int{0}, allowed(t, start(t, metaSpec(t, name), v), v))
}

func TestFillOverwritesTheWholeMask(t *testing.T) {
	v := vocabulary(t, []string{"x", "{"})
	mask := constraint.Mask{^uint32(0), ^uint32(0)}
	require.NoError(t, start(t, metaSpec(t, "a"), v).Fill(mask))
	assert.Equal(t, constraint.Mask{2, 0}, mask)
}

func TestFillErrors(t *testing.T) {
	v := vocabulary(t, []string{"{"})
	m := start(t, metaSpec(t, "a"), v, 0)
	assert.ErrorIs(t, m.Fill(nil), constraint.ErrShortMask)
	assert.ErrorIs(t, m.Fill(v.NewMask()), constraint.ErrDeadEnd)
}

func TestRefusalRollbackAndClone(t *testing.T) {
	v := vocabulary(t, []string{`{"sim":"cosmology","op":"age"`, `,"h0":1`, `,"h0":1x`, `,"omega_m":1`, `}`})
	m := start(t, astroSpec(t), v, 0)
	for _, token := range []int{2, -1, 5} {
		assert.ErrorIs(t, m.Accept(token), constraint.ErrRefused)
	}
	require.NoError(t, m.Accept(1))
	clone := m.Clone()
	require.NoError(t, m.Accept(3))
	assert.Equal(t, []int{4}, allowed(t, m, v))
	assert.Equal(t, []int{3, 4}, allowed(t, clone, v))

	require.NoError(t, clone.Rollback(1))
	assert.Equal(t, []int{1, 3, 4}, allowed(t, clone, v))
	assert.Error(t, m.Rollback(4))
	assert.Error(t, m.Rollback(-1))
	require.NoError(t, m.Rollback(0))
	assert.Equal(t, []int{4}, allowed(t, m, v))
	require.NoError(t, m.Rollback(3))
	assert.Equal(t, []int{0}, allowed(t, m, v))
}

// walk takes seeded random steps and returns the masks on the way.
func walk(t testing.TB, m *constraint.Matcher, v *constraint.Vocabulary, seed uint64) (masks []constraint.Mask) {
	random := rand.New(rand.NewPCG(seed, 0))
	for !m.Done() && len(masks) < 60 {
		mask := v.NewMask()
		if !assert.NoError(t, m.Fill(mask)) {
			break
		}
		assert.NoError(t, m.Accept(randomToken(mask, random)))
		masks = append(masks, mask)
	}
	return masks
}

// randomToken draws from a mask that is not empty. It counts by words, because a mask may hold
// 100,000 tokens, and listing them is slow under the race detector.
func randomToken(mask constraint.Mask, random *rand.Rand) int {
	count := 0
	for _, word := range mask {
		count += bits.OnesCount32(word)
	}
	skip, i := random.IntN(count), 0
	for ; skip >= bits.OnesCount32(mask[i]); i++ {
		skip -= bits.OnesCount32(mask[i])
	}
	word := mask[i]
	for range skip {
		word &= word - 1
	}
	return 32*i + bits.TrailingZeros32(word)
}

func checkSharedByGoroutines(t *testing.T, compile func() *grammar.Grammar) {
	v := llama3(t)
	shared := start(t, compile(), v)
	var got [16][]constraint.Mask
	var wg sync.WaitGroup
	for i := range got {
		m := shared.Clone()
		wg.Go(func() { got[i] = walk(t, m, v, uint64(i)) })
	}
	wg.Wait()
	masks := 0
	for i := range got {
		want := walk(t, start(t, compile(), v), v, uint64(i))
		assert.True(t, slices.EqualFunc(want, got[i], slices.Equal), "goroutine %d", i)
		masks += len(want)
	}
	assert.Greater(t, masks, 400)
}

func TestGoroutinesGetTheSerialMasks(t *testing.T) {
	checkSharedByGoroutines(t, func() *grammar.Grammar { return astroSpec(t) })
}

func TestNewRefusesMissingParts(t *testing.T) {
	_, err := constraint.New(nil, vocabulary(t, []string{"a"}))
	assert.ErrorContains(t, err, "grammar")
	_, err = constraint.New(astroSpec(t), &constraint.Vocabulary{})
	assert.ErrorContains(t, err, "vocabulary")
}
