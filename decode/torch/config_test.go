//go:build native

package torch

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestLoadRefusesBadConfigs(t *testing.T) {
	for _, c := range []struct {
		field string
		value any
		want  string
	}{
		{"model_type", "gemma2", `model_type "gemma2" is not supported, only gpt2, llama, mistral, qwen2, qwen3`},
		{"model_type", nil, "model_type is missing"},
		{"architectures", []string{"LlamaForSequenceClassification"}, "LlamaForSequenceClassification"},
		{"hidden_act", "relu2", `hidden_act "relu2" is not supported`},
		{"attention_bias", true, "self_attn.q_proj.bias is missing"},
		{"mlp_bias", true, "mlp.up_proj.bias is missing"},
		{"sliding_window", 4096, "sliding_window 4096 is not supported"},
		{"quantization_config", map[string]any{"bits": 4}, `quantization_config {"bits":4} is not supported`},
		{"rope_interleaved", true, "rope_interleaved"},
		{"partial_rotary_factor", 0.5, "partial_rotary_factor"},
		{"rope_scaling", map[string]any{"rope_type": "llama3"}, "rope_scaling.factor is missing"},
		{"rope_scaling", map[string]any{"rope_type": "llama3", "factor": 8, "low_freq_factor": 4, "high_freq_factor": 1}, "high_freq_factor 1 is below"},
		{"rope_scaling", "linear", `rope_scaling must be an object, not "linear"`},
		{"rope_parameters", map[string]any{"full_attention": map[string]any{}}, "rope_parameters.full_attention {} is not supported"},
		{"layer_types", []string{"full_attention", "linear_attention"}, `layer_types names "linear_attention"`},
		{"is_causal", false, "is_causal false is not supported"},
		{"per_layer_config", map[string]any{"1": map[string]any{}}, "per_layer_config"},
		{"quantization", map[string]any{"bits": 4}, `quantization {"bits":4} is not supported`},
		{"hidden_size", nil, "hidden_size is missing"},
		{"intermediate_size", maxSize, "up_proj.weight has shape [72 40]"},
		{"rope_scaling", map[string]any{"type": "linear"}, `rope_scaling of type "linear"`},
		{"rope_scaling", map[string]any{"factor": 2}, "rope_scaling.factor 2 is not supported"},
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

// parse reads a config of two layers and 32 heads, with some more fields.
func parse(family, rest string) (config, error) {
	return parseConfig([]byte(`{"model_type": "` + family + `", "vocab_size": 9, "num_hidden_layers": 2,
		"hidden_size": 128, "intermediate_size": 4, "num_attention_heads": 32, ` + rest + "}"))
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
		assert.Equal(t, config{
			Vocabulary: 9, Context: 2048, Layers: 2, Hidden: 128, Inner: 4, Heads: 32, KVHeads: 32, HeadSize: 4,
			Layout: llamaLayout, Activation: "silu", Epsilon: 1e-6, Rope: &rope{Base: base}, ScaleByHeadSize: true,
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
		assert.Equal(t, c.want, []int{parsed.Window.size(0), parsed.Window.size(1)}, c.fields)
	}
}
