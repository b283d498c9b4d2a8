//go:build native

package torch

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestLoadRefusesBadConfigs(t *testing.T) {
	const largest = 1 << 24 // of the sizes that a config may have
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
		{"intermediate_size", largest, "up_proj.weight has shape [72 40]"},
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
		{"vocab_size", largest, "embed_tokens.weight has shape [101 40], and config.json calls for [16777216 40]"},
		{"num_hidden_layers", largest, "model.layers.2.input_layernorm.weight is missing"},
		{"num_hidden_layers", 1, "model.layers.1.input_layernorm.weight has no place"},
		{"tie_word_embeddings", false, "lm_head.weight is missing"},
	} {
		model := tiny()
		model.config[c.field] = c.value
		_, err := Load(t.Context(), model.write(t))
		assert.ErrorContains(t, err, c.want)
	}
}
