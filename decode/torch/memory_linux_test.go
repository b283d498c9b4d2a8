//go:build native

package torch

import (
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode/hub"
	"github.com/flangeway/flangeway/decode/torch/internal/libtorch"
)

var memoryModel = flag.String("memory-model", "", "a real model for TestPeakMemory and TestMemoryStaysFlat")

// The peak is that of the process, so this test must run alone.
func TestPeakMemory(t *testing.T) {
	if *memoryModel == "" {
		t.Skip("needs -memory-model, with a large 16-bit checkpoint")
	}
	dir, err := hub.Fetch(t.Context(), *memoryModel)
	require.NoError(t, err)
	files, err := filepath.Glob(filepath.Join(dir, "*.safetensors"))
	require.NoError(t, err)
	var size float64
	for _, file := range files {
		info, err := os.Stat(file)
		require.NoError(t, err)
		size += float64(info.Size())
	}
	check := func(stage string) {
		var usage syscall.Rusage
		require.NoError(t, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
		peak := float64(usage.Maxrss) * 1024
		t.Logf("%s: %.0f MB, %.3f times the files' %.0f MB", stage, peak/1e6, peak/size, size/1e6)
		assert.LessOrEqual(t, peak/size, 1.3, stage)
	}

	m := load(t, dir, WithPrecision(Float16))
	check("loaded")
	random := rand.New(rand.NewPCG(15, 16))
	answer := func() {
		sequence := randomTokens(random, 320)
		for n := 300; n <= len(sequence); n++ {
			logits(t, m, sequence[:n])
		}
	}
	answer()
	check("one answer")
	for cache := m.runner.cache; cache.tree.Len() < cache.limit; {
		answer()
	}
	check("a full cache")
}

func TestMemoryStaysFlat(t *testing.T) {
	name := *memoryModel
	if name == "" {
		name = tiny().write(t)
	}
	// The cache is as large as it gets after the first step.
	m := load(t, name, CacheBytes(0))
	random := rand.New(rand.NewPCG(13, 14))
	prompt := randomTokens(random, 100)
	generate := func(steps int) {
		for range steps / 50 {
			sequence := slices.Concat(prompt[:50], randomTokens(random, 50))
			for n := 51; n <= len(sequence); n++ {
				logits(t, m, sequence[:n])
			}
		}
	}
	logits(t, m, prompt)
	generate(500)

	// A thread allocates some buffers once, whenever it first gets a kind of
	// task. A leak shows in every round.
	var growths []int
	start := heapInUse(t)
	for range 10 {
		before := heapInUse(t)
		generate(1000)
		growths = append(growths, heapInUse(t)-before)
	}
	t.Logf("%d bytes in use, then %+d in each 1,000 steps", start, growths)
	slices.Sort(growths)
	assert.Less(t, growths[len(growths)/2], 1000*16, "the smallest allocation in each step would be twice this")
	assert.Less(t, heapInUse(t)-start, 16<<20)
}

func TestGPT2StepsLeakNothing(t *testing.T) {
	m := load(t, specimens(t)["gpt2"].checkpoint("F32").write(t), Threads(1))
	const steps = 300
	var growths []int
	for range 5 {
		before := heapInUse(t)
		for range steps {
			logits(t, m, []int{1, 2, 3})
		}
		growths = append(growths, heapInUse(t)-before)
	}
	slices.Sort(growths)
	assert.Less(t, growths[len(growths)/2], steps*16, "the smallest allocation in each step would be twice this")
}

func TestCloseAndFailedLoadsFreeTheWeights(t *testing.T) {
	good, bad := tiny(), tiny()
	delete(bad.weights, "model.norm.weight")
	goodDir, badDir := good.write(t), bad.write(t)
	cycle := func(times int) {
		for range times {
			uncached(t, goodDir, []int{1, 2, 3})
			_, err := Load(t.Context(), badDir)
			require.Error(t, err)
		}
	}
	cycle(20)
	before := heapInUse(t)
	cycle(200)
	assert.Less(t, heapInUse(t)-before, 200*10_000, "the weights take 60,000 bytes each time")
}

func heapInUse(t *testing.T) int {
	bytes, ok := libtorch.HeapInUse()
	require.True(t, ok, "watching the C heap needs glibc 2.33 or later")
	return bytes
}
