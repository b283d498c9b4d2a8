//go:build native

package torch

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"maps"
	"math"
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
	shards  int // how many files an index lists; 0 for one file and no index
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
	files := map[string][]byte{"config.json": marshal(t, c.config), "tokenizer.json": []byte(tinyTokenizer)}
	names := slices.Sorted(maps.Keys(c.weights))
	if c.shards == 0 {
		files["model.safetensors"] = c.encode(t, names)
	} else {
		index := map[string]string{}
		for shard := range slices.Chunk(names, ceilDiv(len(names), c.shards)) {
			file := fmt.Sprintf("model-%d.safetensors", len(files))
			files[file] = c.encode(t, shard)
			for _, name := range shard {
				index[name] = file
			}
		}
		files["model.safetensors.index.json"] = marshal(t, map[string]any{"weight_map": index})
	}
	dir := t.TempDir()
	for name, content := range files {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), content, 0o644))
	}
	return dir
}

// encode returns a safetensors file with some of the weights.
func (c checkpoint) encode(t testing.TB, names []string) []byte {
	entries := map[string]any{}
	var data []byte
	for _, name := range names {
		w, start := c.weights[name], len(data)
		for _, v := range w.values {
			data = appendFloat(data, w.dtype, v)
		}
		entries[name] = map[string]any{"dtype": w.dtype, "shape": w.shape, "data_offsets": []int{start, len(data)}}
	}
	header := marshal(t, entries)
	return slices.Concat(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header, data)
}

// appendFloat does not round: v is zero, or a normal number that the dtype holds exactly.
func appendFloat(data []byte, dtype string, v float32) []byte {
	switch dtype {
	case "BF16":
		return binary.LittleEndian.AppendUint16(data, uint16(math.Float32bits(v)>>16))
	case "F16":
		bits := math.Float32bits(v * 0x1p-112) // moves the exponent to float16's bias
		return binary.LittleEndian.AppendUint16(data, uint16(bits>>16&0x8000|bits>>13&0x7fff))
	}
	return binary.LittleEndian.AppendUint32(data, math.Float32bits(v))
}

func marshal(t testing.TB, v any) []byte {
	data, err := json.Marshal(v)
	require.NoError(t, err)
	return data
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
