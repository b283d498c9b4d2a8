//go:build native

package torch

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const realModel = "HuggingFaceTB/SmolLM2-135M-Instruct"

// A recording is a sample of the float32 logits that transformers gave, the
// best first. scripts/record_logits.py writes them.
type recording struct {
	Name   string
	Tokens []int
	IDs    []int
	Logits []float32
}

// readRecordings reads a file of testdata, whose first line is what the others share.
func readRecordings[Origin, Case any](t *testing.T, name string) (origin Origin, cases []Case) {
	f, err := os.Open("testdata/" + name + ".jsonl")
	require.NoError(t, err)
	defer f.Close()
	lines := json.NewDecoder(f)
	require.NoError(t, lines.Decode(&origin))
	for lines.More() {
		var r Case
		require.NoError(t, lines.Decode(&r))
		cases = append(cases, r)
	}
	require.NotEmpty(t, cases)
	return origin, cases
}

func recordings(t *testing.T, name string) (model string, cases []recording) {
	origin, cases := readRecordings[struct{ Model string }, recording](t, name)
	return origin.Model, cases
}

func (r recording) check(t *testing.T, row []float32, tolerance float64) {
	t.Helper()
	require.NotEmpty(t, r.IDs, r.Name)
	worst := 0.0
	for i, id := range r.IDs {
		worst = max(worst, math.Abs(float64(row[id]-r.Logits[i])))
	}
	t.Logf("%s: the largest difference is %.5f", r.Name, worst)
	assert.LessOrEqual(t, worst, tolerance, r.Name)
	assert.Equal(t, r.IDs[0], slices.Index(row, slices.Max(row)), "%s: the best token", r.Name)
}

// Logits reach about 30. The model's weights are bfloat16, which float16 holds
// exactly but for the very smallest, so one tolerance serves both precisions.
const referenceTolerance = 0.001

func TestLogitsMatchTransformers(t *testing.T) {
	name, cases := recordings(t, "smollm2")
	// Auto is Float16 wherever that can run.
	for label, precision := range map[string]Precision{"Float32": Float32, "Auto": Auto} {
		t.Run(label, func(t *testing.T) {
			m := load(t, name, WithPrecision(precision))
			assert.Equal(t, 8192, m.ContextLength())

			var sequences [][]int
			for _, r := range cases {
				sequences = append(sequences, r.Tokens)
			}
			for i, row := range logits(t, m, sequences...) {
				require.Len(t, row, m.Tokenizer().Vocabulary().Len())
				cases[i].check(t, row, referenceTolerance)
			}

			// Again one at a time, with the last tokens fed singly.
			for _, r := range cases {
				var row []float32
				for n := max(1, len(r.Tokens)-3); n <= len(r.Tokens); n++ {
					row = logits(t, m, r.Tokens[:n])[0]
				}
				r.check(t, row, referenceTolerance)
			}
		})
	}
}

func TestGPT2MatchesTransformers(t *testing.T) {
	name, cases := recordings(t, "distilgpt2")
	// Its weights are float32, which Auto rounds.
	for precision, tolerance := range map[Precision]float64{Float32: referenceTolerance, Auto: 0.1} {
		m := load(t, name, WithPrecision(precision))
		assert.Equal(t, 1024, m.ContextLength())
		for _, r := range cases {
			r.check(t, logits(t, m, r.Tokens)[0], tolerance)
		}
		sentence := slices.IndexFunc(cases, func(r recording) bool { return r.Name == "sentence" })
		require.NotEqual(t, -1, sentence)
		tokens, err := m.Tokenizer().Encode("The capital of France is")
		require.NoError(t, err)
		assert.Equal(t, cases[sentence].Tokens, tokens)
	}
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		require.NoError(b, load(b, realModel).Close())
	}
}

func BenchmarkLogits(b *testing.B) {
	m := load(b, realModel)
	random := rand.New(rand.NewPCG(1, 2))
	prompt := randomTokens(random, 700)
	b.Run("prompt of 700", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			logits(b, m, slices.Concat([]int{tinyVocabulary + i}, prompt[1:]))
		}
	})
	step := func(prefix []int, sequences int) func(*testing.B) {
		return func(b *testing.B) {
			batch := make([][]int, sequences)
			for i := range batch {
				batch[i] = slices.Concat(prefix, randomTokens(random, 20))
			}
			logits(b, m, batch...)
			for i := 0; b.Loop(); i++ {
				for _, sequence := range batch {
					sequence[len(sequence)-1] = i % 1000
				}
				logits(b, m, batch...)
			}
		}
	}
	b.Run("step after 20", step(nil, 1))
	b.Run("step after 720", step(prompt, 1))
	b.Run("8 steps after 720", step(prompt, 8))
}
