//go:build native

package torch

import (
	"context"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const upWeight = "model.layers.1.mlp.up_proj.weight"

func TestLoadRefusesBadConfigs(t *testing.T) {
	for _, c := range []struct {
		field string
		value any
		want  string
	}{
		{"model_type", "gpt2", `model_type "gpt2" is not supported`},
		{"model_type", nil, "model_type is missing"},
		{"architectures", []string{"LlamaForSequenceClassification"}, "LlamaForSequenceClassification"},
		{"hidden_act", "gelu", `hidden_act "gelu" is not supported`},
		{"attention_bias", true, "attention_bias true is not supported"},
		{"mlp_bias", true, "mlp_bias true is not supported"},
		{"sliding_window", 4096, "sliding_window 4096 is not supported"},
		{"quantization_config", map[string]any{"bits": 4}, `quantization_config {"bits":4} is not supported`},
		{"rope_interleaved", true, "rope_interleaved"},
		{"partial_rotary_factor", 0.5, "partial_rotary_factor"},
		{"rope_scaling", map[string]any{"rope_type": "llama3"}, `rope_scaling of type "llama3"`},
		{"rope_scaling", map[string]any{"type": "linear"}, `rope_scaling of type "linear"`},
		{"rope_scaling", map[string]any{"factor": 2}, "rope_scaling with factor 2"},
		{"rope_parameters", map[string]any{"rope_type": "yarn"}, `rope_parameters of type "yarn"`},
		{"rope_parameters", map[string]any{"partial_rotary_factor": 0.5}, "partial_rotary_factor 0.5"},
		{"rope_theta", -1, "rope_theta must be positive"},
		{"rms_norm_eps", -1, "rms_norm_eps is negative"},
		{"hidden_size", "big", "hidden_size"},
		{"hidden_size", 1 << 40, "hidden_size must be from 1"},
		{"num_attention_heads", 0, "num_attention_heads must be from 1"},
		{"num_key_value_heads", 4, "not a multiple of num_key_value_heads 4"},
		{"head_dim", 7, "head_dim must be even"},
		{"vocab_size", maxSize, "embed_tokens.weight has shape [101 40], and config.json calls for [16777216 40]"},
		{"num_hidden_layers", maxSize, "model.layers.2.input_layernorm.weight is missing"},
		{"num_hidden_layers", 1, "model.layers.1.input_layernorm.weight has no place"},
		{"tie_word_embeddings", false, "lm_head.weight is missing"},
	} {
		model := tiny()
		model.config[c.field] = c.value
		_, err := Load(t.Context(), model.write(t))
		assert.ErrorContains(t, err, c.want)
	}
}

func TestLoadRefusesBadWeights(t *testing.T) {
	for want, spoil := range map[string]func(w map[string]weight){
		upWeight + " is missing":                func(w map[string]weight) { delete(w, upWeight) },
		upWeight + " has shape [40 72]":         func(w map[string]weight) { slices.Reverse(w[upWeight].shape) },
		upWeight + " has dtype I32":             func(w map[string]weight) { w[upWeight] = weight{"I32", nil, nil} },
		upWeight + " is corrupt: it holds NaN":  func(w map[string]weight) { w[upWeight].values[9] = float32(math.NaN()) },
		"norm.weight is corrupt: it holds +Inf": func(w map[string]weight) { w["model.norm.weight"].values[0] = float32(math.Inf(1)) },
		"model.norm.bias has no place":          func(w map[string]weight) { w["model.norm.bias"] = w["model.norm.weight"] },
	} {
		model := tiny()
		spoil(model.weights)
		_, err := Load(t.Context(), model.write(t))
		assert.ErrorContains(t, err, want)
	}
}

func TestLoadRefusesDamagedFiles(t *testing.T) {
	for _, name := range []string{"config.json", "tokenizer.json", "model.safetensors"} {
		dir := tiny().write(t)
		path := filepath.Join(dir, name)
		info, err := os.Stat(path)
		require.NoError(t, err)
		for _, size := range []int64{info.Size() - 1, 20, 0} {
			require.NoError(t, os.Truncate(path, size))
			_, err = Load(t.Context(), dir)
			assert.ErrorContains(t, err, name)
		}
		require.NoError(t, os.Remove(path))
		_, err = Load(t.Context(), dir)
		assert.ErrorContains(t, err, name)
	}
}

func TestLoadRefusesBadOptions(t *testing.T) {
	dir := tiny().write(t)
	for want, option := range map[string]Option{
		"unknown precision 7":         WithPrecision(7),
		"from 1 to 1024, not 0":       Threads(0),
		"from 1 to 1024, not 1000000": Threads(1_000_000),
		"size is negative":            CacheBytes(-1),
	} {
		_, err := Load(t.Context(), dir, option)
		assert.ErrorContains(t, err, want)
	}
}

func TestLoadStopsWhenCancelled(t *testing.T) {
	_, err := Load(newCountdown(t, 5), tiny().write(t))
	assert.ErrorIs(t, err, context.Canceled)
}

func TestWeightsBeyondFloat16AreNotClipped(t *testing.T) {
	model := tiny()
	model.weights["model.embed_tokens.weight"].values[0] = 1e6
	dir := model.write(t)

	want := uncached(t, dir, []int{1, 2}, WithPrecision(Float32))
	assert.InEpsilon(t, want[0], uncached(t, dir, []int{1, 2})[0], 0.02)

	// A CPU that cannot pack weights refuses them sooner.
	_, err := Load(t.Context(), dir, WithPrecision(Float16))
	assert.Regexp(t, `1e\+06, which is too large for precision Float16|needs an x86-64 CPU with AVX2`, err)
}

func TestAutoPacksWheneverFloat16Can(t *testing.T) {
	dir := tiny().write(t)
	packed := func(m *Model) bool { return m.runner.transformer.layers[0].qkv[0].packed }
	m, err := Load(t.Context(), dir, WithPrecision(Float16))
	if err == nil {
		defer m.Close()
		assert.True(t, packed(m))
	}
	assert.Equal(t, err == nil, packed(load(t, dir)))
	assert.False(t, packed(load(t, dir, WithPrecision(Float32))))
}

func TestSeparateOutputWeights(t *testing.T) {
	model := tiny()
	want := uncached(t, model.write(t), []int{1, 2, 3})
	for i := range want {
		want[i] = -want[i]
	}
	output := tiny().weights["model.embed_tokens.weight"]
	for i, v := range output.values {
		output.values[i] = -v
	}
	model.weights["lm_head.weight"], model.config["tie_word_embeddings"] = output, false
	assert.InDeltaSlice(t, want, uncached(t, model.write(t), []int{1, 2, 3}), rounding)
}

func TestConfigSpellings(t *testing.T) {
	const sizes = `"model_type": "llama", "vocab_size": 9, "num_hidden_layers": 1,
		"hidden_size": 8, "intermediate_size": 4, "num_attention_heads": 2`
	for rest, base := range map[string]float64{
		`"rope_scaling": null, "head_dim": null`:                       10000,
		`"rope_theta": 5, "num_key_value_heads": null`:                 5,
		`"rope_parameters": {"rope_type": "default", "rope_theta": 7}`: 7,
	} {
		c, err := parseConfig([]byte("{" + sizes + "," + rest + "}"))
		require.NoError(t, err)
		assert.Equal(t, config{
			Vocabulary: 9, Context: 2048, Layers: 1, Hidden: 8, Inner: 4,
			Heads: 2, KVHeads: 2, HeadSize: 4, Epsilon: 1e-6, RopeBase: base,
		}, c)
	}
}

// libtorch writes to the process's standard error, and some of it only once, so
// this takes a process of its own.
func TestNothingIsPrinted(t *testing.T) {
	output, err := exec.Command(os.Args[0], "-test.run=^TestSeparateOutputWeights$|^TestBadSequences$").CombinedOutput()
	require.NoError(t, err)
	assert.Regexp(t, `^PASS\n(coverage.*\n)?$`, string(output))
}
