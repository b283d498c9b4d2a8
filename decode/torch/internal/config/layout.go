package config

// A Layout is how a family's checkpoints name and store the weights. A name
// lacks its ending, ".weight" or ".bias", and is empty if there is no such weight.
type Layout struct {
	Base string // goes before every name, except in a checkpoint saved without its output layer

	Embedding, Positions, FinalNorm string

	Layer                          string // with the layer's number, it goes before the names below
	AttentionNorm, FeedForwardNorm string
	QKV                            []string // three matrices, or one with the outputs of all
	QueryNorm, KeyNorm             string
	AttentionOutput                string
	Gate, Up, Down                 string
	Transposed                     bool // a layer's matrices have a row for each input

	Buffers []string // the endings of stored tensors that follow from the config
}

// OutputName is the same in all families, and outside a Layout's Base.
const OutputName = "lm_head.weight"

var llamaLayout = Layout{
	Base:            "model.",
	Embedding:       "embed_tokens",
	FinalNorm:       "norm",
	Layer:           "layers",
	AttentionNorm:   "input_layernorm",
	FeedForwardNorm: "post_attention_layernorm",
	QKV:             []string{"self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"},
	QueryNorm:       "self_attn.q_norm",
	KeyNorm:         "self_attn.k_norm",
	AttentionOutput: "self_attn.o_proj",
	Gate:            "mlp.gate_proj",
	Up:              "mlp.up_proj",
	Down:            "mlp.down_proj",
	Buffers:         []string{"rotary_emb.inv_freq"},
}

var gpt2Layout = Layout{
	Base:            "transformer.",
	Embedding:       "wte",
	Positions:       "wpe",
	FinalNorm:       "ln_f",
	Layer:           "h",
	AttentionNorm:   "ln_1",
	FeedForwardNorm: "ln_2",
	QKV:             []string{"attn.c_attn"},
	AttentionOutput: "attn.c_proj",
	Up:              "mlp.c_fc",
	Down:            "mlp.c_proj",
	Transposed:      true,
	Buffers:         []string{".attn.bias", ".attn.masked_bias"},
}
