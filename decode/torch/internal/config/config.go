// Package config reads a model's config.json as transformers does, into the sizes and
// switches of one transformer. It needs no native library.
package config

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/internal/plumbing/plaintext"
)

// A Model is a model's arithmetic. It holds all that differs between families,
// so that no other code asks which one a model belongs to.
type Model struct {
	Vocabulary, Context, Layers int
	Hidden, Inner               int
	Heads, KVHeads, HeadSize    int

	Layout     Layout
	Biases     Biases
	Tied       bool // the embedding may stand in for the output weights
	Activation Activation

	Epsilon    float64
	LayerNorm  bool // norms subtract the mean and add a bias, unlike RMS norms
	NormsHeads bool // each head's query and key is normalised

	Rope   *Rope // nil where positions have an embedding of their own
	Window Window

	// The scores of attention are divided by the root of the head size, and then
	// by the number of the layer, counted from 1.
	ScaleByHeadSize, ScaleByLayer bool
}

// Biases says which matrices have one.
type Biases struct{ QKV, AttentionOutput, FeedForward bool }

// A Window limits how far back some layers attend.
type Window struct {
	Size    int    // in tokens, the query's own included; 0 for no limit
	From    int    // the first layer that has it
	ByLayer []bool // which layers have it; if not nil, it overrides From
}

// Of returns a layer's limit, or 0 if it has none.
func (w Window) Of(layer int) int {
	slides := layer >= w.From
	if w.ByLayer != nil {
		slides = w.ByLayer[layer]
	}
	if !slides {
		return 0
	}
	return w.Size
}

// AttentionScale returns the factor of the scores in a layer.
func (c Model) AttentionScale(layer int) float32 {
	scale := 1.0
	if c.ScaleByHeadSize {
		scale /= math.Sqrt(float64(c.HeadSize))
	}
	if c.ScaleByLayer {
		scale /= float64(layer + 1)
	}
	return float32(scale)
}

// Parse reads the content of config.json. It refuses a field that changes the
// arithmetic in a way that a Model cannot say.
func Parse(data []byte) (Model, error) {
	f := fields{err: new(error)}
	if err := plaintext.UnmarshalJSON(data, &f.values); err != nil {
		return Model{}, err
	}
	if !f.has("model_type") {
		return Model{}, errors.New("model_type is missing")
	}
	family, ok := families[f.text("model_type", "")]
	if !ok {
		return Model{}, fmt.Errorf("model_type %s is not supported, only %s", f.spelling("model_type"), keys(families))
	}
	for _, name := range f.texts("architectures") {
		if !slices.Contains(family.architectures, name) {
			f.fail("architectures", "names %q, which is not supported as model_type %s", name, f.spelling("model_type"))
		}
	}
	refuseVariants(f)
	c := family.read(f)
	return c, *f.err
}

// refuseVariants fails on the fields that would change the arithmetic of any
// family. One that adds weights needs no line here, since the loader refuses
// a weight that it has no place for.
func refuseVariants(f fields) {
	f.only("quantization_config")
	f.only("compression_config") // its older name in compressed-tensors
	f.only("quantization")       // its name in MLX
	f.only("per_layer_config", map[string]any{})
	f.only("pruned_heads", map[string]any{})
	f.only("is_causal", true)
	f.only("add_cross_attention", false)
	f.only("attention_chunk_size")
	f.only("dual_chunk_attention_config")
	f.only("attn_logit_softcapping")
	f.only("final_logit_softcapping")
}

// keys lists the choices in a table, for an error.
func keys[V any](table map[string]V) string {
	return strings.Join(slices.Sorted(maps.Keys(table)), ", ")
}
