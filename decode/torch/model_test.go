//go:build native

package torch

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// rounding is how far the order of float32 sums can move the tiny model's logits.
const rounding = 1e-4

// uncached computes one sequence alone, on one thread, with a model that has seen nothing.
func uncached(t *testing.T, dir string, sequence []int, opts ...Option) []float32 {
	m := load(t, dir, append(opts, Threads(1))...)
	defer m.Close()
	return logits(t, m, sequence)[0]
}

// A countdown is a context that ends when it has been asked a number of times.
// The model asks once for each call, and once for each layer of each forward pass.
type countdown struct {
	context.Context
	left atomic.Int64
}

func newCountdown(t *testing.T, n int) *countdown {
	c := &countdown{Context: t.Context()}
	c.left.Store(int64(n))
	return c
}

func (c *countdown) Err() error {
	if c.left.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}

// passes returns how many forward passes a call takes.
func passes(t *testing.T, m *Model, sequences ...[]int) int {
	const plenty = 1000
	ctx := newCountdown(t, plenty)
	_, err := m.Logits(ctx, sequences)
	require.NoError(t, err)
	return int(plenty-ctx.left.Load()-1) / tinyLayers
}

func TestCachedBatchesEqualUncachedSingles(t *testing.T) {
	dir := tiny().write(t)
	for _, c := range []struct {
		precision      Precision
		threads, cells int
	}{
		{Auto, 2, 10_000},
		{Auto, 3, 200},
		{Auto, 16, 0},
		{Float32, 2, 200},
	} {
		t.Run(fmt.Sprintf("%+v", c), func(t *testing.T) {
			m := load(t, dir, WithPrecision(c.precision), Threads(c.threads), CacheBytes(c.cells*tinyCellBytes))
			random := rand.New(rand.NewPCG(3, 4))
			seen := [][]int{randomTokens(random, 150)}
			for range 40 {
				// Sequences go on, go back, branch, repeat and start afresh.
				batch := make([][]int, 1+random.IntN(4))
				for i := range batch {
					old := seen[random.IntN(len(seen))]
					keep := []int{len(old), len(old), 1 + random.IntN(len(old)), 1}[random.IntN(4)]
					add := []int{0, 1, 1, 5, 140}[random.IntN(5)]
					batch[i] = slices.Concat(old[:keep], randomTokens(random, add))
					seen = append(seen, batch[i])
				}
				for i, row := range logits(t, m, batch...) {
					require.InDeltaSlice(t, uncached(t, dir, batch[i], WithPrecision(c.precision)), row, rounding)
				}
			}
		})
	}
}

func TestOnlyNewTokensAreComputed(t *testing.T) {
	m := load(t, tiny().write(t))
	random := rand.New(rand.NewPCG(5, 6))
	prompt := randomTokens(random, 5*maxRows)
	ask := func() []int { return slices.Concat(prompt, randomTokens(random, 10)) }

	assert.Equal(t, 6, passes(t, m, ask(), ask(), ask()), "a batch computes its common prefix once")
	assert.Equal(t, 1, passes(t, m, ask()), "another question")
	assert.Equal(t, 2, passes(t, m, randomTokens(random, 2*maxRows)), "another prompt")
	assert.Equal(t, 1, passes(t, m, ask(), ask()), "the first prompt is still there")
	assert.Equal(t, 1, passes(t, m, prompt[:300]), "going back")
}

func TestCacheStaysWithinItsBound(t *testing.T) {
	const cells = 300
	m := load(t, tiny().write(t), CacheBytes(cells*tinyCellBytes))
	random := rand.New(rand.NewPCG(7, 8))
	batch := make([][]int, 50)
	for i := range batch {
		batch[i] = randomTokens(random, 100)
	}
	logits(t, m, batch...)
	assert.Equal(t, cells, m.runner.cache.slots)
}

func TestCallerOwnsRowsAndSequences(t *testing.T) {
	m := load(t, tiny().write(t))
	sequence := []int{1, 2, 3}
	rows := logits(t, m, sequence, sequence)
	want := slices.Clone(rows[1])
	clear(rows[0])
	clear(sequence)
	logits(t, m, sequence)
	assert.Equal(t, want, rows[1])
	assert.InDeltaSlice(t, want, logits(t, m, []int{1, 2, 3})[0], rounding)
	assert.Empty(t, logits(t, m))
}

func TestBadSequences(t *testing.T) {
	m := load(t, tiny().write(t))
	for want, sequence := range map[string][]int{
		"sequence 1 is empty":                                 nil,
		"sequence 1 has token id -1 at position 0":            {-1},
		"sequence 1 has token id 101 at position 1":           {0, tinyVocabulary},
		"has 1501 tokens, and the model's context holds 1500": make([]int, tinyContext+1),
	} {
		_, err := m.Logits(t.Context(), [][]int{{1}, sequence})
		assert.ErrorContains(t, err, want)
	}
	assert.Len(t, logits(t, m, make([]int, tinyContext))[0], tinyVocabulary)
}

func TestCancellingKeepsTheWorkDone(t *testing.T) {
	dir := tiny().write(t)
	m := load(t, dir)
	prompt := randomTokens(rand.New(rand.NewPCG(9, 10)), 5*maxRows)

	// The context ends between the layers of the third pass.
	_, err := m.Logits(newCountdown(t, 1+2*tinyLayers+1), [][]int{prompt})
	require.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, 3, passes(t, m, prompt))
	assert.InDeltaSlice(t, uncached(t, dir, prompt), logits(t, m, prompt)[0], rounding)
}

func TestCloseAmongManyGoroutines(t *testing.T) {
	dir := tiny().write(t)
	m := load(t, dir, CacheBytes(400*tinyCellBytes))
	random := rand.New(rand.NewPCG(11, 12))
	var warm, all sync.WaitGroup
	for range 8 {
		sequence := randomTokens(random, 150)
		want := uncached(t, dir, sequence)
		warm.Add(1)
		all.Go(func() {
			answered := sync.OnceFunc(warm.Done)
			defer answered()
			for calls := 0; ; calls++ {
				rows, err := m.Logits(t.Context(), [][]int{sequence})
				if err != nil {
					assert.ErrorIs(t, err, ErrClosed)
					return
				}
				assert.InDeltaSlice(t, want, rows[0], rounding)
				if calls == 5 {
					answered()
				}
			}
		})
	}
	warm.Wait()
	for range 2 {
		all.Go(func() { assert.NoError(t, m.Close()) })
	}
	all.Wait()
}
