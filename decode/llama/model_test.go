//go:build (linux || darwin || windows) && (amd64 || arm64) && !nollama

package llama

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/llama/internal/llamacpp"
	"github.com/flangeway/flangeway/internal/test/converted"
)

func randomTokens(random *rand.Rand, n int) (tokens []int) {
	for range n {
		tokens = append(tokens, random.IntN(tinyTokens))
	}
	return tokens
}

// naive returns a function that reads each sequence from its start, with nothing else in the cache.
func naive(t *testing.T, file string) func(sequence []int) []float32 {
	m, err := llamacpp.Load(t.Context(), file, llamacpp.Settings{Device: "cpu", Threads: 1, Cells: 1024})
	require.NoError(t, err)
	t.Cleanup(m.Close)
	return func(sequence []int) (last []float32) {
		defer m.Forget(0)
		var rows []llamacpp.Row
		for i, token := range sequence {
			rows = append(rows, llamacpp.Row{Token: token, Position: i, Sequences: []int{0}, Scored: i == len(sequence)-1})
		}
		for some := range slices.Chunk(rows, m.Rows) {
			logits, err := m.Decode(some)
			require.NoError(t, err)
			last = logits[len(some)-1]
		}
		return last
	}
}

// rounding is how far the cache's 16-bit sums can move a tiny model's logits, whose spread is about 1.
const rounding = 0.05

func TestCachedBatchesEqualUncachedSingles(t *testing.T) {
	needLibrary(t)
	for family, rollsBack := range map[string]bool{"llama": true, "gemma3": true, "mamba": false, "lfm2": false} {
		for _, cells := range []int{256, 4096} {
			t.Run(fmt.Sprint(family, cells), func(t *testing.T) {
				file := newTiny(family).write(t)
				m, uncached := load(t, file, CacheLength(cells)), naive(t, file)
				assert.Equal(t, rollsBack, m.PassCost(8) < 8)
				assert.Equal(t, min(cells, 2000), m.ContextLength())
				assert.NotEqual(t, uncached([]int{5, 6, 7}), uncached([]int{6, 6, 7}))

				random := rand.New(rand.NewPCG(3, 4))
				seen := [][]int{randomTokens(random, 100)}
				for range 60 {
					// Sequences go on, go back, branch, repeat and start afresh.
					batch := make([][]int, []int{1, 2, 4, 20}[random.IntN(4)])
					for i := range batch {
						old := seen[max(len(seen)-1-random.IntN(30), 0)]
						keep := []int{len(old), len(old), 1 + random.IntN(len(old)), 1}[random.IntN(4)]
						batch[i] = slices.Concat(old[:min(keep, 116)], randomTokens(random, []int{0, 1, 1, 5, 140}[random.IntN(5)]))
						seen = append(seen, batch[i])
					}
					rows, err := m.Logits(t.Context(), batch)
					require.NoError(t, err)
					for i, row := range rows {
						require.InDeltaSlice(t, uncached(batch[i]), row, rounding)
					}
				}
			})
		}
	}
}

func TestGoroutinesShareAFullCacheUntilClose(t *testing.T) {
	needLibrary(t)
	file := newTiny("llama").write(t)
	m, uncached := load(t, file, CacheLength(400)), naive(t, file)
	random := rand.New(rand.NewPCG(5, 6))
	var warm, all sync.WaitGroup
	for range 8 {
		sequence := randomTokens(random, 150)
		want := uncached(sequence)
		warm.Add(1)
		all.Go(func() {
			answered := sync.OnceFunc(warm.Done)
			defer answered()
			for {
				rows, err := m.Logits(t.Context(), [][]int{sequence})
				if err != nil {
					assert.ErrorIs(t, err, ErrClosed)
					return
				}
				assert.InDeltaSlice(t, want, rows[0], rounding)
				answered()
			}
		})
	}
	warm.Wait()
	assert.NoError(t, m.Close())
	all.Wait()
	_, err := m.Tokenizer().Encode("a")
	assert.ErrorIs(t, err, ErrClosed)
}

func TestASplitFileIsOneModel(t *testing.T) {
	needLibrary(t)
	whole, dir := newTiny("llama"), t.TempDir()
	parts := []tiny{{maps.Clone(whole.values), map[string][]uint64{}}, {map[string]any{}, map[string][]uint64{}}}
	for name, shape := range whole.tensors {
		parts[strings.Count(name, "blk.1")].tensors[name] = shape
	}
	var last string
	for i, part := range parts {
		maps.Copy(part.values, map[string]any{"split.no": uint16(i), "split.count": uint16(2), "split.tensors.count": int32(len(whole.tensors))})
		data, _ := part.bytes()
		last = writeFile(t, dir, fmt.Sprintf("tiny-%05d-of-00002.gguf", i+1), data)
	}
	rows, err := load(t, last).Logits(t.Context(), [][]int{{1, 2, 3}})
	require.NoError(t, err)
	assert.InDeltaSlice(t, naive(t, whole.write(t))([]int{1, 2, 3}), rows[0], rounding)
}

func TestARealModelAnswers(t *testing.T) {
	needLibrary(t)
	file, err := converted.GGUF(t.Context(), *python, "HuggingFaceTB/SmolLM2-135M-Instruct", "Q8_0")
	require.NoError(t, err)
	type person struct {
		Name string `json:"name" jsonschema:"quote"`
		Age  int    `json:"age"`
	}
	prompt := decode.Chat(decode.Message{Role: decode.User, Content: "Maria Silva is 34 years old."})
	answer, err := decode.Ask[person](t.Context(), load(t, file), prompt)
	require.NoError(t, err)
	assert.Equal(t, person{"Maria Silva", 34}, answer.Value)
}
