package config

// A family is one model_type. It reads the fields that transformers reads for
// that type, with the same defaults.
type family struct {
	architectures []string
	read          func(fields) Model
}

var families = map[string]family{
	"llama":   {[]string{"LlamaForCausalLM", "LLaMAForCausalLM"}, readLlama},
	"mistral": {[]string{"MistralForCausalLM"}, readMistral},
	"qwen2":   {[]string{"Qwen2ForCausalLM"}, readQwen2},
	"qwen3":   {[]string{"Qwen3ForCausalLM"}, readQwen3},
	"gpt2":    {[]string{"GPT2LMHeadModel", "GPT2Model"}, readGPT2},
}

func readLlama(f fields) Model {
	c := readLlamaLike(f, Model{Context: 2048})
	attention := f.flag("attention_bias", false)
	c.Biases = Biases{QKV: attention, AttentionOutput: attention, FeedForward: f.flag("mlp_bias", false)}
	refuseWindow(f, c.Layers)
	return c
}

func readMistral(f fields) Model {
	c := readLlamaLike(f, Model{Context: 131072, KVHeads: 8})
	f.only("attention_bias", false)
	f.only("mlp_bias", false)
	c.Window = readWindow(f, c.Layers, true)
	return c
}

func readQwen2(f fields) Model {
	c := readQwen(f, 0)
	c.Biases.QKV = true
	return c
}

func readQwen3(f fields) Model {
	c := readQwen(f, 128)
	attention := f.flag("attention_bias", false)
	c.Biases = Biases{QKV: attention, AttentionOutput: attention}
	c.NormsHeads = true
	return c
}

func readQwen(f fields, headSize int) Model {
	c := readLlamaLike(f, Model{Context: 32768, KVHeads: 32, HeadSize: headSize})
	f.only("mlp_bias", false)
	f.only("use_mrope", false)
	c.Window = readWindow(f, c.Layers, f.flag("use_sliding_window", false))
	c.Window.From = f.integer("max_window_layers", 28)
	return c
}

// readLlamaLike reads what Llama and its descendants share. KVHeads and HeadSize
// follow from the other sizes where their default is 0 or their field is null.
func readLlamaLike(f fields, defaults Model) Model {
	c := Model{
		Vocabulary:      f.size("vocab_size", required),
		Context:         f.size("max_position_embeddings", defaults.Context),
		Layers:          f.size("num_hidden_layers", required),
		Hidden:          f.size("hidden_size", required),
		Inner:           f.size("intermediate_size", required),
		Heads:           f.size("num_attention_heads", required),
		Layout:          llamaLayout,
		Tied:            f.flag("tie_word_embeddings", false),
		Activation:      readActivation(f, "hidden_act", "silu"),
		Epsilon:         f.nonNegative("rms_norm_eps", 1e-6),
		ScaleByHeadSize: true,
	}
	sizeOr := func(name string, fallback, derived int) int {
		if fallback == 0 || f.isNull(name) {
			fallback = derived
		}
		return f.size(name, fallback)
	}
	c.KVHeads = sizeOr("num_key_value_heads", defaults.KVHeads, c.Heads)
	c.HeadSize = sizeOr("head_dim", defaults.HeadSize, c.Hidden/c.Heads)
	c.Rope = readRope(f, c.Context)
	if c.Heads%c.KVHeads != 0 {
		f.fail("num_attention_heads", "%d is not a multiple of num_key_value_heads %d", c.Heads, c.KVHeads)
	}
	if c.HeadSize%2 != 0 {
		f.fail("head_dim", "must be even, not %d", c.HeadSize)
	}
	return c
}

func readGPT2(f fields) Model {
	hidden, heads := f.either("hidden_size", "n_embd"), f.either("num_attention_heads", "n_head")
	c := Model{
		Vocabulary:      f.size("vocab_size", 50257),
		Context:         f.size(f.either("max_position_embeddings", "n_positions"), 1024),
		Layers:          f.size(f.either("num_hidden_layers", "n_layer"), 12),
		Hidden:          f.size(hidden, 768),
		Heads:           f.size(heads, 12),
		Layout:          gpt2Layout,
		Biases:          Biases{QKV: true, AttentionOutput: true, FeedForward: true},
		Tied:            f.flag("tie_word_embeddings", true),
		Activation:      readActivation(f, "activation_function", "gelu_new"),
		Epsilon:         f.nonNegative("layer_norm_epsilon", 1e-5),
		LayerNorm:       true,
		ScaleByHeadSize: f.flag("scale_attn_weights", true),
		ScaleByLayer:    f.flag("scale_attn_by_inverse_layer_idx", false),
	}
	c.Inner, c.KVHeads, c.HeadSize = f.size("n_inner", 4*c.Hidden), c.Heads, c.Hidden/c.Heads
	if c.Hidden%c.Heads != 0 {
		f.fail(hidden, "%d is not a multiple of %s %d", c.Hidden, heads, c.Heads)
	}
	f.only("rope_scaling")
	refuseWindow(f, c.Layers)
	return c
}

// readWindow tells an absent sliding_window, which has a default, from a null one.
func readWindow(f fields, layers int, enabled bool) Window {
	var w Window
	if enabled && !f.isNull("sliding_window") {
		w.Size = f.size("sliding_window", 4096)
	}
	for _, kind := range f.texts("layer_types") {
		sliding := kind == "sliding_attention"
		if !sliding && kind != "full_attention" {
			f.fail("layer_types", "names %q, which is not supported", kind)
		} else if sliding && w.Size == 0 {
			f.fail("layer_types", "names %q, and the model has no sliding window", kind)
		}
		w.ByLayer = append(w.ByLayer, sliding)
	}
	if f.has("layer_types") && len(w.ByLayer) != layers {
		f.fail("layer_types", "has %d entries for %d layers", len(w.ByLayer), layers)
	}
	return w
}

func refuseWindow(f fields, layers int) {
	f.only("sliding_window")
	readWindow(f, layers, false)
}
