//go:build native

package torch

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
)

// A config is what config.json says about a model's arithmetic.
type config struct {
	Vocabulary int     `json:"vocab_size"`
	Context    int     `json:"max_position_embeddings"`
	Layers     int     `json:"num_hidden_layers"`
	Hidden     int     `json:"hidden_size"`
	Inner      int     `json:"intermediate_size"`
	Heads      int     `json:"num_attention_heads"`
	KVHeads    int     `json:"num_key_value_heads"`
	HeadSize   int     `json:"head_dim"`
	Epsilon    float64 `json:"rms_norm_eps"`
	RopeBase   float64 `json:"rope_theta"`
	Tied       bool    `json:"tie_word_embeddings"`
}

// maxSize is far above any real model's, and keeps products of sizes from overflowing.
const maxSize = 1 << 24

// fixedFields change the arithmetic, and must be absent, null or one of the
// values given.
var fixedFields = []struct {
	name      string
	supported []any
}{
	{"model_type", []any{"llama"}},
	{"architectures", []any{[]any{"LlamaForCausalLM"}, []any{"LLaMAForCausalLM"}}},
	{"quantization_config", nil},
	{"hidden_act", []any{"silu", "swish"}},
	{"attention_bias", []any{false}},
	{"mlp_bias", []any{false}},
	{"sliding_window", nil},
	{"rope_interleaved", []any{false}},
	{"partial_rotary_factor", []any{1.0}},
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

func parseConfig(data []byte) (config, error) {
	if err := checkFixedFields(data); err != nil {
		return config{}, err
	}
	// The defaults are those of transformers, which has had two names for the
	// rotary embedding's parameters.
	file := struct {
		config
		Rope    ropeParameters `json:"rope_parameters"`
		OldRope ropeParameters `json:"rope_scaling"`
	}{config: config{Context: 2048, Epsilon: 1e-6, RopeBase: 10000}}
	if err := json.Unmarshal(data, &file); err != nil {
		return config{}, err
	}
	if err := cmp.Or(file.Rope.check("rope_parameters"), file.OldRope.check("rope_scaling")); err != nil {
		return config{}, err
	}
	c := file.config
	c.RopeBase = cmp.Or(file.OldRope.Base, file.Rope.Base, c.RopeBase)
	c.KVHeads = cmp.Or(c.KVHeads, c.Heads)
	c.HeadSize = cmp.Or(c.HeadSize, c.Hidden/max(c.Heads, 1))
	return c, c.check()
}

func checkFixedFields(data []byte) error {
	var fields map[string]any
	if err := json.Unmarshal(data, &fields); err != nil {
		return err
	}
	if fields["model_type"] == nil {
		return errors.New("model_type is missing")
	}
	for _, f := range fixedFields {
		value := fields[f.name]
		if value != nil && !slices.ContainsFunc(f.supported, func(v any) bool { return reflect.DeepEqual(v, value) }) {
			spelling, _ := json.Marshal(value) // it was read from JSON
			return fmt.Errorf("%s %s is not supported", f.name, spelling)
		}
	}
	return nil
}

type ropeParameters struct {
	Type    string  `json:"rope_type"`
	OldType string  `json:"type"`
	Base    float64 `json:"rope_theta"`
	Factor  float64 `json:"factor"`
	Partial float64 `json:"partial_rotary_factor"`
}

func (r ropeParameters) check(field string) error {
	switch kind := cmp.Or(r.Type, r.OldType); {
	case kind != "" && kind != "default":
		return fmt.Errorf("%s of type %q is not supported", field, kind)
	case kind == "" && cmp.Or(r.Factor, 1) != 1:
		return fmt.Errorf("%s with factor %g is not supported", field, r.Factor)
	case cmp.Or(r.Partial, 1) != 1:
		return fmt.Errorf("%s with partial_rotary_factor %g is not supported", field, r.Partial)
	}
	return nil
}

func (c config) check() error {
	for _, size := range []struct {
		name  string
		value int
	}{
		{"vocab_size", c.Vocabulary},
		{"max_position_embeddings", c.Context},
		{"num_hidden_layers", c.Layers},
		{"hidden_size", c.Hidden},
		{"intermediate_size", c.Inner},
		{"num_attention_heads", c.Heads},
		{"num_key_value_heads", c.KVHeads},
		{"head_dim", c.HeadSize},
	} {
		if size.value < 1 || size.value > maxSize {
			return fmt.Errorf("%s must be from 1 to %d, not %d", size.name, maxSize, size.value)
		}
	}
	switch {
	case c.Heads%c.KVHeads != 0:
		return fmt.Errorf("num_attention_heads %d is not a multiple of num_key_value_heads %d", c.Heads, c.KVHeads)
	case c.HeadSize%2 != 0:
		return fmt.Errorf("head_dim must be even, not %d", c.HeadSize)
	case c.Epsilon < 0:
		return fmt.Errorf("rms_norm_eps is negative: %g", c.Epsilon)
	case c.RopeBase <= 0:
		return fmt.Errorf("rope_theta must be positive, not %g", c.RopeBase)
	}
	return nil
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
