//go:build native

package torch

import (
	"context"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A tripwire is a context that never ends, and acts when it has been asked a number of times.
type tripwire struct {
	context.Context
	left int
	act  func()
}

func (w *tripwire) Err() error {
	if w.left--; w.left == 0 {
		w.act()
	}
	return nil
}

// assertNoLeak runs a cycle many times, and checks the C heap, goroutines and threads.
func assertNoLeak(t *testing.T, bytesPerCycle int, cycle func()) {
	const cycles = 60
	threads := func() int {
		tasks, err := os.ReadDir("/proc/self/task")
		require.NoError(t, err)
		return len(tasks)
	}
	cycle()
	goroutinesBefore, threadsBefore := runtime.NumGoroutine(), threads()
	var growths []int
	for range cycles {
		before := heapInUse(t)
		cycle()
		growths = append(growths, heapInUse(t)-before)
	}
	// A thread's buffers come and go, whereas a leak shows in every cycle.
	slices.Sort(growths)
	assert.Less(t, growths[cycles/2], bytesPerCycle)
	assert.Less(t, threads()-threadsBefore, cycles/3, "the runtime may keep a few spare threads")
	assert.Eventually(t, func() bool {
		const thisOne = 1
		return runtime.NumGoroutine() <= goroutinesBefore+thisOne
	}, time.Minute, time.Millisecond)
}

func TestCancellingAtEachLayerSpoilsNothing(t *testing.T) {
	dir := tiny().write(t)
	m := load(t, dir, CacheBytes(3*maxRows*tinyCellBytes))
	random := rand.New(rand.NewPCG(17, 18))
	for asked := range 1 + 3*tinyLayers {
		prompt := randomTokens(random, 2*maxRows)
		batch := [][]int{prompt[:10], slices.Concat(prompt, randomTokens(random, 20)), prompt}
		_, err := m.Logits(newCountdown(t, asked), batch)
		require.ErrorIs(t, err, context.Canceled)
		for i, row := range logits(t, m, batch...) {
			require.InDeltaSlice(t, uncached(t, dir, batch[i]), row, rounding)
		}
	}
}

func TestCancelledPassesLeakNothing(t *testing.T) {
	m := load(t, tiny().write(t), CacheBytes(0), Threads(1))
	random := rand.New(rand.NewPCG(19, 20))
	const lessThanATensor = 100
	assertNoLeak(t, lessThanATensor, func() {
		_, err := m.Logits(newCountdown(t, 2), [][]int{randomTokens(random, maxRows)})
		require.ErrorIs(t, err, context.Canceled)
	})
}

// lessThanTheWeights is a sixth of what the tiny model's take.
const lessThanTheWeights = 10_000

func TestClosingDuringAPassLeaksNothing(t *testing.T) {
	dir := tiny().write(t)
	prompt := randomTokens(rand.New(rand.NewPCG(21, 22)), 2*maxRows)
	assertNoLeak(t, lessThanTheWeights, func() {
		m, err := Load(t.Context(), dir, Threads(2))
		require.NoError(t, err)
		closed := make(chan error)
		inFirstPass := &tripwire{t.Context(), 2, func() {
			go func() { closed <- m.Close() }()
			<-m.scheduler.Closing()
		}}
		_, err = m.Logits(inFirstPass, [][]int{prompt})
		require.ErrorIs(t, err, ErrClosed)
		require.NoError(t, <-closed)
	})
}

func TestCancelledLoadsLeakNothing(t *testing.T) {
	dir := tiny().write(t)
	assertNoLeak(t, lessThanTheWeights, func() {
		_, err := Load(newCountdown(t, 5), dir, Threads(2))
		require.ErrorIs(t, err, context.Canceled)
	})
}
