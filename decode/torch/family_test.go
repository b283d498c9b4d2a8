//go:build native

package torch

import (
	"flag"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode/torch/internal/config"
)

var device = flag.String("device", "cpu", "the device for TestFamiliesMatchTransformers")

// A specimen is a tiny model of some family, and the logits that transformers
// gave for it. scripts/record_families.py writes them.
type specimen struct {
	Name   string
	Config map[string]any
	Shapes map[string][]int
	Logits [][]float32

	prompts [][]int // one for each row of logits
}

func specimens(t *testing.T) map[string]specimen {
	origin, cases := readRecordings[struct{ Tokens, Lengths []int }, specimen](t, "families")
	byName := map[string]specimen{}
	for _, s := range cases {
		for _, length := range origin.Lengths {
			s.prompts = append(s.prompts, origin.Tokens[:length])
		}
		byName[s.Name] = s
	}
	return byName
}

// checkpoint computes the weights as the recorder does. Every dtype holds them exactly.
func (s specimen) checkpoint(dtype string) checkpoint {
	c := checkpoint{config: s.Config, weights: map[string]weight{}}
	for name, shape := range s.Shapes {
		size := 1
		for _, n := range shape {
			size *= n
		}
		state, values := crc32.ChecksumIEEE([]byte(name)), make([]float32, size)
		for i := range values {
			state = state*1664525 + 1013904223
			step := float32(state>>25) - 64
			values[i] = step / 256
			if len(shape) == 1 && strings.HasSuffix(name, ".weight") {
				values[i] = 1 + step/128
			}
		}
		c.weights[name] = weight{dtype, shape, values}
	}
	return c
}

// specimenTolerance is well below the difference between the two kinds of GELU.
const specimenTolerance = 2e-5

// check runs the prompts in one batch, and then the longest again token by token.
func (s specimen) check(t *testing.T, m *Model) {
	t.Helper()
	for i, row := range logits(t, m, s.prompts...) {
		require.InDeltaSlice(t, s.Logits[i], row, specimenTolerance, "after %d tokens", len(s.prompts[i]))
	}
	last := len(s.prompts) - 1
	for n := len(s.prompts[last]) - 3; n < len(s.prompts[last]); n++ {
		logits(t, m, s.prompts[last][:n])
	}
	rows, err := m.LogitsOf(t.Context(), s.prompts[last:], [][]int{{7}})
	require.NoError(t, err)
	assert.InDelta(t, s.Logits[last][7], rows[0][7], specimenTolerance)
}

func TestFamiliesMatchTransformers(t *testing.T) {
	for name, s := range specimens(t) {
		for shards, dtype := range []string{"F32", "F16", "BF16"} {
			t.Run(fmt.Sprintf("%s/%s", name, dtype), func(t *testing.T) {
				c := s.checkpoint(dtype)
				c.shards = shards
				dir := c.write(t)
				s.check(t, load(t, dir, Device(*device), Threads(2)))
				s.check(t, load(t, dir, Device(*device), Threads(1), WithPrecision(Float32)))
			})
		}
	}
}

func TestOtherWaysToStoreTheSameModel(t *testing.T) {
	dropBase := func(base string) func(map[string]weight) {
		return func(weights map[string]weight) {
			for name, w := range maps.Clone(weights) {
				delete(weights, name)
				weights[strings.TrimPrefix(name, base)] = w
			}
		}
	}
	all := specimens(t)
	for _, c := range []struct {
		name, specimen string
		change         func(map[string]weight)
	}{
		{"no transformer prefix", "gpt2", dropBase("transformer.")},
		{"no model prefix", "qwen3", dropBase("model.")},
		{"stored masks", "gpt2", func(w map[string]weight) {
			w["transformer.h.0.attn.bias"] = weight{"BOOL", []int{1, 1, 2, 2}, []float32{0}}
			w["transformer.h.0.attn.masked_bias"] = weight{"F32", []int{}, []float32{-1e4}}
		}},
		{"both tied weights", "qwen3", func(w map[string]weight) { w[config.OutputName] = w["model.embed_tokens.weight"] }},
		{"only the tied output", "gpt2", func(w map[string]weight) {
			w[config.OutputName] = w["transformer.wte.weight"]
			delete(w, "transformer.wte.weight")
		}},
		{"mixed dtypes", "llama with biases", func(weights map[string]weight) {
			for i, name := range slices.Sorted(maps.Keys(weights)) {
				w := weights[name]
				w.dtype = []string{"F32", "F16", "BF16"}[i%3]
				weights[name] = w
			}
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			model := all[c.specimen].checkpoint("F32")
			c.change(model.weights)
			all[c.specimen].check(t, load(t, model.write(t)))
		})
	}
}

// The cache moves cells between slots, so a window must go by positions.
func TestWindowsHoldAmongOtherSequences(t *testing.T) {
	s := specimens(t)["mistral with a window"]
	m := load(t, s.checkpoint("F32").write(t))
	long := s.prompts[len(s.prompts)-1]
	logits(t, m, long[3:40], slices.Concat(long[:4], long[9:30]), long[:10])
	s.check(t, m)
}
