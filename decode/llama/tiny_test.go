//go:build (linux || darwin || windows) && (amd64 || arm64) && !nollama

package llama

import (
	"encoding/binary"
	"flag"
	"fmt"
	"hash/crc32"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	sourceFolder = flag.String("source", "", "the `folder` of llama.cpp's source; without it, the tests that need the library are skipped")
	python       = flag.String("python", "", "an `interpreter` that has the package gguf")
)

func needLibrary(t *testing.T) {
	if *sourceFolder == "" {
		t.Skip("make test-llama runs this test")
	}
	require.NoError(t, openLibrary(""))
}

func load(t *testing.T, file string, opts ...Option) *Model {
	// With more threads than idle cores, llama.cpp's spin on each other and take many times as long.
	m, err := Load(t.Context(), file, append([]Option{Threads(1), CacheLength(1024)}, opts...)...)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, m.Close()) })
	return m
}

// A tiny is a GGUF model with random weights.
type tiny struct {
	values  map[string]any
	tensors map[string][]uint64 // their shapes, inputs first
}

const width, inner, layers = 32, 64, 2

// tinyPieces are a vocabulary in SentencePiece's style, after its control tokens and bytes.
var tinyPieces = []string{"▁", "a", "b", "▁a", "ab", "▁ab", "é", "<think>", "<|start|>"}

const bos, eos, firstByte, firstPiece = 1, 2, 3, 3 + 256

var tinyTokens = firstPiece + len(tinyPieces)

// newTiny takes "llama", "gemma3" with a sliding window, "mamba" with a state, or "lfm2" with both a state and attention.
func newTiny(family string) tiny {
	const normal, isUnknown, control, userDefined, isByte = 1, 2, 3, 4, 6
	tokens, kinds := []string{"<unk>", "<s>", "</s>"}, []int32{isUnknown, control, control}
	for b := range 256 {
		tokens, kinds = append(tokens, fmt.Sprintf("<0x%02X>", b)), append(kinds, isByte)
	}
	for _, piece := range tinyPieces {
		tokens, kinds = append(tokens, piece), append(kinds, map[bool]int32{false: normal, true: userDefined}[piece[0] == '<'])
	}
	m := tiny{
		values: map[string]any{
			"general.architecture": family, "tokenizer.ggml.model": "llama", "tokenizer.ggml.tokens": tokens, "tokenizer.ggml.token_type": kinds,
			"tokenizer.chat_template": "{% for m in messages %}<|start|>{{ m.content }}{{ eos_token }}{% endfor %}",
		},
		tensors: map[string][]uint64{"token_embd.weight": {width, uint64(tinyTokens)}, "output_norm.weight": {width}},
	}
	settings := map[string]any{
		"context_length": uint32(2000), "embedding_length": uint32(width), "block_count": uint32(layers), "feed_forward_length": uint32(inner),
		"attention.head_count": uint32(1), "attention.layer_norm_rms_epsilon": float32(1e-5),
	}
	feedForward := map[string][]uint64{
		"attn_norm.weight": {width}, "ffn_norm.weight": {width},
		"ffn_gate.weight": {width, inner}, "ffn_up.weight": {width, inner}, "ffn_down.weight": {inner, width},
	}
	square := []uint64{width, width}
	attention := map[string][]uint64{"attn_q.weight": square, "attn_k.weight": square, "attn_v.weight": square, "attn_output.weight": square}
	headNorms := map[string][]uint64{"attn_q_norm.weight": {width}, "attn_k_norm.weight": {width}}
	for i := range layers {
		parts := []map[string][]uint64{feedForward, attention}
		switch family {
		case "gemma3":
			settings["attention.sliding_window"] = uint32(8)
			parts = append(parts, headNorms, map[string][]uint64{"post_attention_norm.weight": {width}, "post_ffw_norm.weight": {width}})
		case "mamba":
			maps.Copy(settings, map[string]any{
				"attention.head_count": uint32(0), "feed_forward_length": uint32(0),
				"ssm.conv_kernel": uint32(4), "ssm.inner_size": uint32(inner), "ssm.state_size": uint32(16), "ssm.time_step_rank": uint32(4),
			})
			parts = []map[string][]uint64{{
				"attn_norm.weight": {width}, "ssm_in.weight": {width, 2 * inner}, "ssm_conv1d.weight": {4, inner}, "ssm_conv1d.bias": {inner},
				"ssm_x.weight": {inner, 4 + 2*16}, "ssm_dt.weight": {4, inner}, "ssm_dt.bias": {inner},
				"ssm_a": {16, inner}, "ssm_d": {inner}, "ssm_out.weight": {inner, width},
			}}
		case "lfm2":
			settings["attention.head_count_kv"], settings["shortconv.l_cache"] = []int32{0, 1}, uint32(3)
			delete(m.tensors, "output_norm.weight")
			m.tensors["token_embd_norm.weight"] = []uint64{width}
			if parts = append(parts, headNorms); i == 0 {
				parts = []map[string][]uint64{feedForward, {
					"shortconv.conv.weight": {3, width}, "shortconv.in_proj.weight": {width, 3 * width}, "shortconv.out_proj.weight": square,
				}}
			}
		}
		for _, part := range parts {
			for name, shape := range part {
				m.tensors[fmt.Sprintf("blk.%d.%s", i, name)] = shape
			}
		}
	}
	for name, value := range settings {
		m.values[family+"."+name] = value
	}
	return m
}

// bytes returns the file, and the length of its header.
func (m tiny) bytes() (file []byte, header int) {
	const alignment = 32
	var put func(values ...any)
	put = func(values ...any) {
		for _, value := range values {
			switch v := value.(type) {
			case string:
				put(uint64(len(v)), []byte(v))
			case []string:
				for _, s := range v {
					put(s)
				}
			default:
				file, _ = binary.Append(file, binary.LittleEndian, v)
			}
		}
	}
	kinds := map[reflect.Kind]uint32{reflect.Uint16: 2, reflect.Uint32: 4, reflect.Int32: 5, reflect.Float32: 6, reflect.String: 8, reflect.Slice: 9}
	put([]byte("GGUF"), uint32(3), uint64(len(m.tensors)), uint64(len(m.values)))
	for _, key := range slices.Sorted(maps.Keys(m.values)) {
		value := reflect.ValueOf(m.values[key])
		put(key, kinds[value.Kind()])
		if value.Kind() == reflect.Slice {
			put(kinds[value.Type().Elem().Kind()], uint64(value.Len()))
		}
		put(m.values[key])
	}
	var weights []float32
	for _, name := range slices.Sorted(maps.Keys(m.tensors)) {
		shape, random := m.tensors[name], rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(name))), 0))
		put(name, uint32(len(shape)), shape, uint32(0), uint64(4*len(weights)))
		for range shape[0] * append(shape, 1)[1] {
			weight := random.Float32()*0.6 - 0.3
			if strings.Contains(name, "norm") {
				weight++
			} else if strings.HasSuffix(name, "ssm_a") {
				weight -= 0.4 // a state must fade
			}
			weights = append(weights, weight)
		}
	}
	header = len(file)
	put(make([]byte, -header&(alignment-1)), weights)
	return file, header
}

func (m tiny) write(t *testing.T) string {
	data, _ := m.bytes()
	return writeFile(t, t.TempDir(), "tiny.gguf", data)
}

func writeFile(t *testing.T, dir, name string, data []byte) string {
	file := filepath.Join(dir, name)
	require.NoError(t, os.WriteFile(file, data, 0o644))
	return file
}
