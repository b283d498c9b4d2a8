//go:build native

package torch

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A config is a model's arithmetic. It holds all that differs between families,
// so that no other code asks which one a model belongs to.
type config struct {
	Vocabulary, Context, Layers int
	Hidden, Inner               int
	Heads, KVHeads, HeadSize    int

	Layout     layout
	Biases     biases
	Tied       bool // the embedding may stand in for the output weights
	Activation activation

	Epsilon    float64
	LayerNorm  bool // norms subtract the mean and add a bias, unlike RMS norms
	NormsHeads bool // each head's query and key is normalised

	Rope   *rope // nil where positions have an embedding of their own
	Window window

	// The scores of attention are divided by the root of the head size, and then
	// by the number of the layer, counted from 1.
	ScaleByHeadSize, ScaleByLayer bool
}

// biases says which matrices have one.
type biases struct{ QKV, AttentionOutput, FeedForward bool }

// A window limits how far back some layers attend.
type window struct {
	Size    int    // in tokens, the query's own included; 0 for no limit
	From    int    // the first layer that has it
	ByLayer []bool // which layers have it; if not nil, it overrides From
}

// size returns a layer's limit, or 0 if it has none.
func (w window) size(layer int) int {
	slides := layer >= w.From
	if w.ByLayer != nil {
		slides = w.ByLayer[layer]
	}
	if !slides {
		return 0
	}
	return w.Size
}

func (c config) attentionScale(layer int) float32 {
	scale := 1.0
	if c.ScaleByHeadSize {
		scale /= math.Sqrt(float64(c.HeadSize))
	}
	if c.ScaleByLayer {
		scale /= float64(layer + 1)
	}
	return float32(scale)
}

func readConfig(dir string) (config, error) {
	data, err := os.ReadFile(filepath.Join(dir, "config.json"))
	if err != nil {
		return config{}, err
	}
	c, err := parseConfig(data)
	if err != nil {
		return config{}, fmt.Errorf("config.json: %w", err)
	}
	return c, nil
}

// checkConfig refuses an unsupported model before its weights are downloaded.
func checkConfig(data []byte) error {
	_, err := parseConfig(data)
	return err
}

func parseConfig(data []byte) (config, error) {
	f := fields{err: new(error)}
	if err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &f.values); err != nil {
		return config{}, err
	}
	if !f.has("model_type") {
		return config{}, errors.New("model_type is missing")
	}
	family, ok := families[f.text("model_type", "")]
	if !ok {
		return config{}, fmt.Errorf("model_type %s is not supported, only %s", f.spelling("model_type"), keys(families))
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

// checkSequence returns an error that reads on from the sequence's name.
func (c config) checkSequence(sequence []int) error {
	if len(sequence) == 0 {
		return errors.New("is empty")
	}
	if len(sequence) > c.Context {
		return fmt.Errorf("has %d tokens, and the model's context holds %d", len(sequence), c.Context)
	}
	for i, token := range sequence {
		if token < 0 || token >= c.Vocabulary {
			return fmt.Errorf("has token id %d at position %d, and the model's ids are from 0 to %d", token, i, c.Vocabulary-1)
		}
	}
	return nil
}
