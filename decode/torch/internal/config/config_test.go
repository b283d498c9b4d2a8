package config

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// parse reads a config of two layers and 32 heads, with some more fields.
func parse(family, rest string) (Model, error) {
	return Parse([]byte(`{"model_type": "` + family + `", "vocab_size": 9, "num_hidden_layers": 2,
		"hidden_size": 128, "intermediate_size": 4, "num_attention_heads": 32, ` + rest + "}"))
}

func TestEachFamilyHasRecordedLogits(t *testing.T) {
	data, err := os.ReadFile("../../testdata/families.jsonl")
	require.NoError(t, err)
	covered := map[string]bool{}
	for _, line := range slices.Collect(bytes.Lines(data))[1:] {
		var specimen struct{ Config map[string]any }
		require.NoError(t, json.Unmarshal(line, &specimen))
		covered[specimen.Config["model_type"].(string)] = true
	}
	assert.Equal(t, keys(families), keys(covered))
}

func TestEachFamilyRefusesWhatItLacks(t *testing.T) {
	for _, c := range []struct{ family, fields, want string }{
		{"mistral", `"attention_bias": true`, "attention_bias true is not supported"},
		{"mistral", `"sliding_window": 0`, "sliding_window must be from 1"},
		{"mistral", `"architectures": ["MixtralForCausalLM"]`, `"MixtralForCausalLM", which is not supported`},
		{"qwen2", `"rope_scaling": {"type": "yarn", "factor": 4}`, `rope_scaling of type "yarn"`},
		{"qwen2", `"use_sliding_window": "yes"`, `use_sliding_window must be true or false, not "yes"`},
		{"qwen2", `"layer_types": ["sliding_attention", "full_attention"]`, "the model has no sliding window"},
		{"qwen3", `"layer_types": ["full_attention"]`, "layer_types has 1 entries for 2 layers"},
		{"qwen3", `"layer_types": []`, "layer_types has 0 entries"},
		{"qwen3", `"quantization_config": {"quant_method": "fp8"}`, `{"quant_method":"fp8"} is not supported`},
		{"gpt2", `"add_cross_attention": true`, "add_cross_attention true is not supported"},
		{"gpt2", `"activation_function": "tanh"`, `activation_function "tanh" is not supported`},
		{"gpt2", `"pruned_heads": {"0": [1]}`, "pruned_heads"},
		{"gpt2", `"num_attention_heads": null, "n_head": 5`, "hidden_size 128 is not a multiple of n_head 5"},
	} {
		_, err := parse(c.family, c.fields)
		assert.ErrorContains(t, err, c.want)
	}
}

func TestConfigSpellings(t *testing.T) {
	for rest, base := range map[string]float64{
		`"rope_scaling": null, "head_dim": null`:                                    10000,
		`"rope_theta": 5, "num_key_value_heads": null`:                              5,
		`"rope_parameters": {"rope_type": "default", "rope_theta": 7}`:              7,
		`"rope_parameters": {"rope_theta": 7}, "rope_scaling": {}, "rope_theta": 5`: 7,
	} {
		c, err := parse("llama", rest)
		require.NoError(t, err)
		assert.Equal(t, Model{
			Vocabulary: 9, Context: 2048, Layers: 2, Hidden: 128, Inner: 4, Heads: 32, KVHeads: 32, HeadSize: 4,
			Layout: llamaLayout, Activation: SiLU, Epsilon: 1e-6, Rope: &Rope{Base: base}, ScaleByHeadSize: true,
		}, c)
	}
}

func TestWindowDefaults(t *testing.T) {
	for _, c := range []struct {
		family, fields string
		want           []int
	}{
		{"mistral", `"head_dim": null`, []int{4096, 4096}},
		{"mistral", `"sliding_window": null`, []int{0, 0}},
		{"mistral", `"layer_types": ["full_attention", "sliding_attention"]`, []int{0, 4096}},
		{"qwen2", `"use_sliding_window": true`, []int{0, 0}},
		{"qwen2", `"use_sliding_window": true, "max_window_layers": 0`, []int{4096, 4096}},
		{"qwen3", `"use_sliding_window": true, "max_window_layers": 0, "sliding_window": null`, []int{0, 0}},
	} {
		parsed, err := parse(c.family, c.fields)
		require.NoError(t, err)
		assert.Equal(t, c.want, []int{parsed.Window.Of(0), parsed.Window.Of(1)}, c.fields)
	}
}

// The forward pass slices and divides by these sizes without another check.
func FuzzSizesFitTogether(f *testing.F) {
	const sizes = `"vocab_size":9,"num_hidden_layers":2,"hidden_size":64,"intermediate_size":4,"num_attention_heads":8`
	for _, seed := range []string{
		`{"model_type":"gpt2","n_embd":35,"n_head":5,"n_inner":null,"scale_attn_by_inverse_layer_idx":true}`,
		`{"model_type":"llama",` + sizes + `,"rope_scaling":{"type":"llama3","factor":8,"low_freq_factor":1,"high_freq_factor":4}}`,
		`{"model_type":"mistral",` + sizes + `,"head_dim":6,"layer_types":["full_attention","sliding_attention"]}`,
		`{"model_type":"qwen3",` + sizes + `,"num_key_value_heads":2,"use_sliding_window":true,"max_window_layers":1}`,
	} {
		_, err := Parse([]byte(seed))
		require.NoError(f, err)
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		c, err := Parse([]byte(source))
		if err != nil {
			return
		}
		for _, size := range []int{c.Vocabulary, c.Context, c.Layers, c.Hidden, c.Inner, c.Heads, c.KVHeads, c.HeadSize} {
			require.True(t, 1 <= size && size <= maxSize, "%+v", c)
		}
		assert.Zero(t, c.Heads%c.KVHeads)
		assert.GreaterOrEqual(t, c.Window.Of(c.Layers-1), 0)
		assert.Positive(t, c.AttentionScale(c.Layers-1))
		assert.Equal(t, c.Rope == nil, c.Layout.Positions != "", "a model knows positions in one way")
		assert.True(t, c.Rope == nil || c.HeadSize%2 == 0, "rotations turn pairs")
	})
}
