package slots

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode/internal/kvcache"
	"github.com/flangeway/flangeway/decode/internal/schedule"
	"github.com/flangeway/flangeway/decode/llama/internal/llamacpp"
)

// A memory keeps llama.cpp's rules. Its logits spell the tokens that a row's sequence really holds.
type memory struct {
	t         *testing.T
	sequences [][]*int
	cells     int
	isState   bool // it cannot go back
	window    int  // or 0
	computed  int
	decodes   int
}

const rowsInRound = 32

func (m *memory) Decode(rows []llamacpp.Row) ([][]float32, error) {
	require.LessOrEqual(m.t, len(rows), rowsInRound)
	used := map[*int]bool{}
	for _, cell := range slices.Concat(m.sequences...) {
		used[cell] = true
	}
	if len(used)+len(rows) > m.cells {
		return nil, llamacpp.ErrNoRoom
	}
	m.computed, m.decodes = m.computed+len(rows), m.decodes+1
	logits := make([][]float32, len(rows))
	for i, row := range rows {
		require.True(m.t, len(row.Sequences) == 1 || !m.isState, "states cannot be coupled")
		before := m.sequences[row.Sequences[0]]
		for _, id := range row.Sequences {
			require.Equal(m.t, row.Position, len(m.sequences[id]))
			require.True(m.t, slices.Equal(before, m.sequences[id]), "coupled sequences are the same so far")
			m.sequences[id] = append(slices.Clip(before), &row.Token)
		}
		for _, cell := range m.sequences[row.Sequences[0]] {
			if row.Scored {
				logits[i] = append(logits[i], float32(*cell))
			}
		}
	}
	return logits, nil
}

func (m *memory) Copy(from, to, n int) {
	require.Empty(m.t, m.sequences[to])
	if n < 0 {
		n = len(m.sequences[from])
	}
	require.GreaterOrEqual(m.t, n, m.Floor(from))
	m.sequences[to] = m.sequences[from][:n]
}

func (m *memory) Forget(id int) { m.sequences[id] = nil }

func (m *memory) Floor(id int) int {
	if m.isState {
		return len(m.sequences[id])
	} else if m.window > 0 {
		return max(len(m.sequences[id])-m.window, 0)
	}
	return 0
}

func (m *memory) cache(t *testing.T, slots int) *Cache {
	m.t, m.sequences = t, make([][]*int, slots)
	return New(m, slots, rowsInRound, !m.isState)
}

func pass(t *testing.T, c *Cache, parts ...schedule.Part) {
	logits, err := c.Pass(parts, func() error { return nil })
	require.NoError(t, err)
	for i, p := range parts {
		var want []float32
		for _, token := range p.Tokens {
			if p.Scored {
				want = append(want, float32(token))
			}
		}
		require.Equal(t, want, logits[i])
	}
}

func scored(tokens ...[]int) schedule.Part {
	return schedule.Part{Tokens: slices.Concat(tokens...), Scored: true}
}

func TestEveryRowSeesItsOwnSequence(t *testing.T) {
	for _, slots := range []int{2, 5, 16} {
		for _, m := range []memory{{cells: 100}, {cells: 1e4}, {cells: 100, isState: true}, {cells: 1e4, isState: true}, {cells: 100, window: 3}} {
			c, random := m.cache(t, slots), rand.New(rand.NewPCG(1, 2))
			seen := [][]int{{0}}
			for range 150 {
				var parts []schedule.Part
				var sequences [][]int
				for range 1 + random.IntN(12) {
					old := seen[max(len(seen)-1-random.IntN(20), 0)]
					keep := []int{len(old), len(old), 1 + random.IntN(len(old))}[random.IntN(3)]
					tokens := slices.Concat(old[:min(keep, 50)], slices.Repeat([]int{random.IntN(3)}, []int{0, 1, 1, 3, 40}[random.IntN(5)]))
					parts = append(parts, schedule.Part{Tokens: tokens, Scored: random.IntN(5) > 0})
					sequences, seen = append(sequences, tokens), append(seen, tokens)
				}
				pass(t, c, parts[:kvcache.Fit(sequences, m.cells)]...)
			}
		}
	}
}

func TestPrefixesAreComputedOnce(t *testing.T) {
	for _, m := range []memory{{cells: 1000}, {cells: 1000, isState: true}} {
		c, prompt := m.cache(t, 16), slices.Repeat([]int{9}, 20)
		pass(t, c, scored(prompt, []int{1}), scored(prompt, []int{2}), scored(prompt, []int{2, 3}))
		assert.Equal(t, 23, m.computed)
		assert.Equal(t, m.isState, m.decodes > 1)

		for n := range 100 {
			pass(t, c, scored(prompt, make([]int, 1+n)))
		}
		assert.Equal(t, 123, m.computed)
		assert.Equal(t, 20, c.Cached(slices.Concat(prompt, []int{4})), "the prompt outlasts the steps after it")
		assert.InDelta(t, 70, c.Cached(slices.Concat(prompt, make([]int, 50), []int{4})), 15, "and the others are spread")
	}
}

func TestASequenceThatCannotFitIsAnError(t *testing.T) {
	m := memory{cells: 10}
	c := m.cache(t, 4)
	_, err := c.Pass([]schedule.Part{scored(make([]int, 11))}, func() error { return nil })
	assert.ErrorIs(t, err, llamacpp.ErrNoRoom)
	pass(t, c, scored(make([]int, 10)))
}
