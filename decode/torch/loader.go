//go:build native

package torch

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/internal/libtorch"
	"github.com/flangeway/flangeway/internal/safetensors"
)

const maxFloat16 = 65504

const (
	embeddingName = "model.embed_tokens.weight"
	outputName    = "lm_head.weight"
)

var kinds = map[string]libtorch.Kind{"F32": libtorch.Float32, "F16": libtorch.Float16, "BF16": libtorch.BFloat16}

// choosePrecision asks libtorch whether it can pack weights on this CPU, by trying.
func choosePrecision(team *libtorch.Team, wanted Precision) (Precision, error) {
	err := team.Run(func(s *libtorch.Scope) { s.Pack(s.Floats([]float32{1}, 1, 1)) })
	switch {
	case err == nil:
		return wanted, nil
	case wanted == Float16:
		return 0, fmt.Errorf("precision Float16 needs an x86-64 CPU with AVX2: %w", err)
	}
	return Float32, nil
}

// A loader builds a transformer from a checkpoint. Its errors are those of its scope.
type loader struct {
	ctx       context.Context
	s         *libtorch.Scope
	unread    map[string]safetensors.Tensor
	precision Precision
}

// A matrix is the name of a weight and the number of outputs that it must have.
type matrix struct {
	name    string
	outputs int
}

func (l loader) transformer(c config) *transformer {
	t := new(transformer)
	t.embedding = l.s.Keep(l.read(embeddingName, c.Vocabulary, c.Hidden))
	for i := 0; i < c.Layers && l.s.Err() == nil; i++ {
		t.layers = append(t.layers, l.layer(c, fmt.Sprintf("model.layers.%d.", i)))
	}
	t.output = l.output(c, t.embedding)
	l.refuseUnread()
	return t
}

func (l loader) output(c config, embedding libtorch.Tensor) output {
	o, name := output{norm: l.norm(c, "model.norm.weight"), stored: embedding, vocabulary: c.Vocabulary}, embeddingName
	if _, separate := l.unread[outputName]; separate || !c.Tied {
		o.stored, name = l.s.Keep(l.read(outputName, c.Vocabulary, c.Hidden)), outputName
	}
	o.matrix = l.shard(name, o.stored, c.Vocabulary)
	return o
}

func (l loader) layer(c config, prefix string) layer {
	named := func(name string, outputs int) matrix { return matrix{prefix + name + ".weight", outputs} }
	queries, keys := c.Heads*c.HeadSize, c.KVHeads*c.HeadSize
	return layer{
		attentionNorm: l.norm(c, prefix+"input_layernorm.weight"),
		qkv: l.linear(c.Hidden,
			named("self_attn.q_proj", queries), named("self_attn.k_proj", keys), named("self_attn.v_proj", keys)),
		attentionOutput: l.linear(queries, named("self_attn.o_proj", c.Hidden)),
		feedForwardNorm: l.norm(c, prefix+"post_attention_layernorm.weight"),
		gate:            l.linear(c.Hidden, named("mlp.gate_proj", c.Inner)),
		up:              l.linear(c.Hidden, named("mlp.up_proj", c.Inner)),
		down:            l.linear(c.Inner, named("mlp.down_proj", c.Hidden)),
	}
}

// refuseUnread fails on a weight that the forward pass would ignore: it means
// that the model is not the one that config.json describes.
func (l loader) refuseUnread() {
	for _, name := range slices.Sorted(maps.Keys(l.unread)) {
		// Old checkpoints store the rotary frequencies, which follow from the config.
		if !strings.HasSuffix(name, "rotary_emb.inv_freq") {
			l.s.Fail(fmt.Errorf("weight %s has no place in the model that config.json describes", name))
		}
	}
}

func (l loader) norm(c config, name string) norm {
	weight := l.s.Float32(l.read(name, c.Hidden))
	magnitude(l.s, name, weight)
	return norm{l.s.Values(weight), c.Epsilon}
}

// linear loads matrices with the same inputs as one, whose outputs are theirs in order.
func (l loader) linear(inputs int, matrices ...matrix) (result linear) {
	l.s.Step(func() {
		var names []string
		var weights []libtorch.Tensor
		outputs := 0
		for _, m := range matrices {
			names, weights = append(names, m.name), append(weights, l.read(m.name, m.outputs, inputs))
			outputs += m.outputs
		}
		result = l.shard(strings.Join(names, " or "), l.s.Join(weights, 0), outputs)
	})
	return result
}

// shard cuts weight up and converts it on all threads, since packing is most of
// the time that loading takes.
func (l loader) shard(name string, weight libtorch.Tensor, outputs int) linear {
	if l.s.Err() != nil {
		return nil
	}
	bounds := shardBounds(outputs, l.s.Threads())
	shards := make(linear, len(bounds)-1)
	l.s.Parallel(len(shards), func(s *libtorch.Scope, i int) libtorch.Tensor {
		s.Fail(l.ctx.Err())
		size := bounds[i+1] - bounds[i]
		w := s.Float32(s.Slice(weight, 0, bounds[i], bounds[i+1]))
		largest := magnitude(s, name, w)
		if largest > maxFloat16 && l.precision == Float16 {
			s.Fail(fmt.Errorf("weight %s holds %g, which is too large for precision Float16", name, largest))
		}
		packed := l.precision != Float32 && largest <= maxFloat16
		if packed {
			w = s.Pack(w)
		}
		// The packed product insists on a bias.
		shards[i] = shard{weight: s.Keep(w), bias: s.Keep(s.Floats(make([]float32, size), size)), packed: packed}
		return shards[i].weight
	})
	return shards
}

// magnitude returns the largest magnitude in a weight, and fails unless it is finite.
func magnitude(s *libtorch.Scope, name string, weight libtorch.Tensor) float64 {
	values := s.Values(s.MaxAbs(weight))
	if s.Err() != nil {
		return 0
	}
	largest := float64(values[0])
	if math.IsNaN(largest) || math.IsInf(largest, 0) {
		s.Fail(fmt.Errorf("weight %s is corrupt: it holds %g", name, largest))
	}
	return largest
}

// read checks the shape before it allocates, so a config cannot ask for more
// memory than the file has bytes.
func (l loader) read(name string, shape ...int) libtorch.Tensor {
	stored, ok := l.unread[name]
	delete(l.unread, name)
	kind, supported := kinds[stored.DType]
	switch {
	case !ok:
		l.s.Fail(fmt.Errorf("weight %s is missing", name))
	case !supported:
		l.s.Fail(fmt.Errorf("weight %s has dtype %s, and only F32, F16 and BF16 are supported", name, stored.DType))
	case !slices.Equal(stored.Shape, shape):
		l.s.Fail(fmt.Errorf("weight %s has shape %v, and config.json calls for %v", name, stored.Shape, shape))
	}
	return l.s.Read(kind, shape, func(data []byte) error {
		if err := stored.Read(data); err != nil {
			return fmt.Errorf("reading weight %s: %w", name, err)
		}
		return nil
	})
}
