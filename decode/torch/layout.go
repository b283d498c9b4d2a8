//go:build native

package torch

// A layout is how a family's checkpoints name and store the weights. A name
// lacks its ending, ".weight" or ".bias", and is empty if there is no such weight.
type layout struct {
	base string // goes before every name, except in a checkpoint saved without its output layer

	embedding, positions, finalNorm string

	layer                          string // with the layer's number, it goes before the names below
	attentionNorm, feedForwardNorm string
	qkv                            []string // three matrices, or one with the outputs of all
	queryNorm, keyNorm             string
	attentionOutput                string
	gate, up, down                 string
	transposed                     bool // a layer's matrices have a row for each input

	buffers []string // the endings of stored tensors that follow from the config
}

// outputName is the same in all families, and outside the base.
const outputName = "lm_head.weight"

var llamaLayout = layout{
	base:            "model.",
	embedding:       "embed_tokens",
	finalNorm:       "norm",
	layer:           "layers",
	attentionNorm:   "input_layernorm",
	feedForwardNorm: "post_attention_layernorm",
	qkv:             []string{"self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"},
	queryNorm:       "self_attn.q_norm",
	keyNorm:         "self_attn.k_norm",
	attentionOutput: "self_attn.o_proj",
	gate:            "mlp.gate_proj",
	up:              "mlp.up_proj",
	down:            "mlp.down_proj",
	buffers:         []string{"rotary_emb.inv_freq"},
}

var gpt2Layout = layout{
	base:            "transformer.",
	embedding:       "wte",
	positions:       "wpe",
	finalNorm:       "ln_f",
	layer:           "h",
	attentionNorm:   "ln_1",
	feedForwardNorm: "ln_2",
	qkv:             []string{"attn.c_attn"},
	attentionOutput: "attn.c_proj",
	up:              "mlp.c_fc",
	down:            "mlp.c_proj",
	transposed:      true,
	buffers:         []string{".attn.bias", ".attn.masked_bias"},
}
