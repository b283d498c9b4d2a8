//go:build native

package torch

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// The tiny model's sizes divide evenly neither into shards nor among threads.
const (
	tinyVocabulary = 101
	tinyContext    = 1500
	tinyLayers     = 2
	tinyHidden     = 40
	tinyInner      = 72
	tinyHeads      = 6
	tinyKVHeads    = 3
	tinyHeadSize   = 8
	tinyCellBytes  = tinyLayers * 2 * tinyKVHeads * tinyHeadSize * 4
)

const tinyTokenizer = `{
	"pre_tokenizer": {"type": "ByteLevel", "add_prefix_space": false, "trim_offsets": true, "use_regex": true},
	"decoder": {"type": "ByteLevel", "add_prefix_space": false, "trim_offsets": true, "use_regex": true},
	"model": {"type": "BPE", "vocab": {"a": 0, "b": 1}, "merges": []}
}`

// A checkpoint is a model's folder, for a test to change before it is written.
type checkpoint struct {
	config  map[string]any
	weights map[string]weight
}

type weight struct {
	dtype  string
	shape  []int
	values []float32
}

// tiny returns a Llama with random weights, the same each time.
func tiny() checkpoint {
	c := checkpoint{
		config: map[string]any{
			"model_type": "llama", "vocab_size": tinyVocabulary, "max_position_embeddings": tinyContext,
			"num_hidden_layers": tinyLayers, "hidden_size": tinyHidden, "intermediate_size": tinyInner,
			"num_attention_heads": tinyHeads, "num_key_value_heads": tinyKVHeads, "head_dim": tinyHeadSize,
			"tie_word_embeddings": true,
		},
		weights: map[string]weight{},
	}
	random := rand.New(rand.NewPCG(1, 2))
	add := func(name string, mean float64, shape ...int) {
		n := 1
		for _, size := range shape {
			n *= size
		}
		values := make([]float32, n)
		for i := range values {
			values[i] = float32(mean + 0.2*random.NormFloat64())
		}
		c.weights["model."+name+".weight"] = weight{"F32", shape, values}
	}
	add("embed_tokens", 0, tinyVocabulary, tinyHidden)
	add("norm", 1, tinyHidden)
	for i := range tinyLayers {
		layer := fmt.Sprintf("layers.%d.", i)
		add(layer+"input_layernorm", 1, tinyHidden)
		add(layer+"self_attn.q_proj", 0, tinyHeads*tinyHeadSize, tinyHidden)
		add(layer+"self_attn.k_proj", 0, tinyKVHeads*tinyHeadSize, tinyHidden)
		add(layer+"self_attn.v_proj", 0, tinyKVHeads*tinyHeadSize, tinyHidden)
		add(layer+"self_attn.o_proj", 0, tinyHidden, tinyHeads*tinyHeadSize)
		add(layer+"post_attention_layernorm", 1, tinyHidden)
		add(layer+"mlp.gate_proj", 0, tinyInner, tinyHidden)
		add(layer+"mlp.up_proj", 0, tinyInner, tinyHidden)
		add(layer+"mlp.down_proj", 0, tinyHidden, tinyInner)
	}
	return c
}

// write returns a new folder that holds the checkpoint.
func (c checkpoint) write(t testing.TB) string {
	t.Helper()
	header := map[string]any{}
	var data []byte
	for _, name := range slices.Sorted(maps.Keys(c.weights)) {
		w, start := c.weights[name], len(data)
		data, _ = binary.Append(data, binary.LittleEndian, w.values)
		header[name] = map[string]any{"dtype": w.dtype, "shape": w.shape, "data_offsets": []int{start, len(data)}}
	}
	headerJSON, err := json.Marshal(header)
	require.NoError(t, err)
	configJSON, err := json.Marshal(c.config)
	require.NoError(t, err)

	dir := t.TempDir()
	for name, content := range map[string][]byte{
		"config.json":       configJSON,
		"tokenizer.json":    []byte(tinyTokenizer),
		"model.safetensors": slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(headerJSON))), headerJSON, data),
	} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), content, 0o644))
	}
	return dir
}

// load returns a model that is closed when the test ends.
func load(t testing.TB, name string, opts ...Option) *Model {
	t.Helper()
	m, err := Load(t.Context(), name, opts...)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, m.Close()) })
	return m
}

func logits(t testing.TB, m *Model, sequences ...[]int) [][]float32 {
	t.Helper()
	rows, err := m.Logits(t.Context(), sequences)
	require.NoError(t, err)
	require.Len(t, rows, len(sequences))
	return rows
}

// randomTokens returns n tokens that every model here has.
func randomTokens(random *rand.Rand, n int) []int {
	tokens := make([]int, n)
	for i := range tokens {
		tokens[i] = random.IntN(tinyVocabulary)
	}
	return tokens
}
