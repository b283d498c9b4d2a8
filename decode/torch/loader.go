//go:build native

package torch

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/decode/internal/safetensors"
	"github.com/flangeway/flangeway/decode/torch/internal/config"
	"github.com/flangeway/flangeway/decode/torch/internal/libtorch"
)

var kinds = map[string]libtorch.Kind{"F32": libtorch.Float32, "F16": libtorch.Float16, "BF16": libtorch.BFloat16}

// A loader builds a transformer from a checkpoint. Its errors are those of its scope.
type loader struct {
	ctx       context.Context
	s         *libtorch.Scope
	config    config.Model
	placement placement
	unread    map[string]safetensors.Tensor
}

// A matrix is the name of a weight, less its ending, and the number of outputs that it must have.
type matrix struct {
	name    string
	outputs int
}

func (l loader) transformer() *transformer {
	c, base := l.config, l.base()
	t := new(transformer)

	// Of two tied weights, a checkpoint may hold either.
	name := base + c.Layout.Embedding + ".weight"
	if c.Tied && !l.has(name) && l.has(config.OutputName) {
		name = config.OutputName
	}
	t.embedding = l.table(name, c.Vocabulary)
	if c.Rope == nil {
		t.positions = new(l.table(base+c.Layout.Positions+".weight", c.Context))
	}
	for i := 0; i < c.Layers && l.s.Err() == nil; i++ {
		t.layers = append(t.layers, l.layer(i, fmt.Sprintf("%s%s.%d.", base, c.Layout.Layer, i)))
		libtorch.ReleaseMemory()
	}
	t.output = output{norm: l.norm(base+c.Layout.FinalNorm, c.Hidden), stored: t.embedding, vocabulary: c.Vocabulary}
	if l.has(config.OutputName) || !c.Tied {
		t.output.stored, name = l.table(config.OutputName, c.Vocabulary), config.OutputName
	}
	t.output.matrix = l.placement.linear(l.ctx, l.s, name, rowsOf(t.output.stored), c.Hidden, make([]float32, l.checked(c.Vocabulary)))
	if c.Rope != nil {
		t.frequencies = c.Rope.Frequencies(l.checked(c.HeadSize))
	}
	l.refuseUnread()
	libtorch.ReleaseMemory()
	return t
}

// checked returns a size from the config if the weights have borne it out, and
// otherwise 0, so that a config alone cannot ask for memory.
func (l loader) checked(size int) int {
	if l.s.Err() != nil {
		return 0
	}
	return size
}

func (l loader) has(name string) bool {
	_, ok := l.unread[name]
	return ok
}

// base returns what goes before the names in this checkpoint.
func (l loader) base() string {
	layout := l.config.Layout
	if l.has(layout.Embedding+".weight") || l.has(layout.FinalNorm+".weight") {
		return ""
	}
	return layout.Base
}

func (l loader) layer(i int, prefix string) layer {
	c, names := l.config, l.config.Layout
	named := func(name string, outputs int) matrix { return matrix{prefix + name, outputs} }
	queries, keys := c.Heads*c.HeadSize, c.KVHeads*c.HeadSize
	qkv := []matrix{named(names.QKV[0], queries+2*keys)}
	if len(names.QKV) > 1 {
		qkv = []matrix{named(names.QKV[0], queries), named(names.QKV[1], keys), named(names.QKV[2], keys)}
	}
	result := layer{
		attentionNorm:   l.norm(prefix+names.AttentionNorm, c.Hidden),
		qkv:             l.linear(c.Hidden, c.Biases.QKV, qkv...),
		heads:           heads{scale: c.AttentionScale(i), window: c.Window.Of(i)},
		attentionOutput: l.linear(queries, c.Biases.AttentionOutput, named(names.AttentionOutput, c.Hidden)),
		feedForwardNorm: l.norm(prefix+names.FeedForwardNorm, c.Hidden),
		up:              l.linear(c.Hidden, c.Biases.FeedForward, named(names.Up, c.Inner)),
		down:            l.linear(c.Inner, c.Biases.FeedForward, named(names.Down, c.Hidden)),
		activation:      activations[c.Activation],
	}
	if names.Gate != "" {
		result.gate = l.linear(c.Hidden, c.Biases.FeedForward, named(names.Gate, c.Inner))
	}
	if c.NormsHeads {
		result.heads.queryNorm = l.norm(prefix+names.QueryNorm, c.HeadSize)
		result.heads.keyNorm = l.norm(prefix+names.KeyNorm, c.HeadSize)
	}
	return result
}

// refuseUnread fails on a weight that the forward pass would ignore: it means
// that the model is not the one that config.json describes.
func (l loader) refuseUnread() {
	for _, name := range slices.Sorted(maps.Keys(l.unread)) {
		if !slices.ContainsFunc(l.config.Layout.Buffers, func(ending string) bool { return strings.HasSuffix(name, ending) }) {
			l.s.Fail(fmt.Errorf("weight %s has no place in the model that config.json describes", name))
		}
	}
}

func (l loader) norm(name string, size int) *norm {
	n := &norm{weight: l.vector(name+".weight", size), epsilon: l.config.Epsilon}
	if l.config.LayerNorm {
		n.bias = l.vector(name+".bias", size)
	}
	return n
}

func (l loader) vector(name string, size int) (values []float32) {
	l.s.Step(func() {
		stored := l.read(name, size)
		magnitude(l.s, name, l.s.Float32(stored))
		values = l.s.Values(stored)
	})
	return values
}

// table loads a weight with a row for each token or position, and keeps it as stored.
func (l loader) table(name string, rows int) libtorch.Tensor {
	stored := l.s.Keep(l.read(name, rows, l.config.Hidden))
	for start := 0; start < l.checked(rows); start += maxShardSize {
		l.s.Step(func() {
			magnitude(l.s, name, l.s.Float32(l.s.Slice(stored, 0, start, min(start+maxShardSize, rows))))
		})
	}
	return stored
}

// linear loads matrices with the same inputs as one, whose outputs are theirs in order.
func (l loader) linear(inputs int, biased bool, matrices ...matrix) (result linear) {
	l.s.Step(func() {
		var names []string
		var sources []rowSource
		var bias []float32
		for _, m := range matrices {
			name := m.name + ".weight"
			names, sources = append(names, name), append(sources, l.matrix(name, m.outputs, inputs))
			if biased {
				bias = append(bias, l.vector(m.name+".bias", m.outputs)...)
			} else {
				bias = append(bias, make([]float32, l.checked(m.outputs))...)
			}
		}
		joined := func(s *libtorch.Scope, start, end int) libtorch.Tensor {
			var parts []libtorch.Tensor
			for i, m := range matrices {
				if start < m.outputs && end > 0 {
					parts = append(parts, sources[i](s, max(start, 0), min(end, m.outputs)))
				}
				start, end = start-m.outputs, end-m.outputs
			}
			return s.Join(parts, 0)
		}
		result = l.placement.linear(l.ctx, l.s, strings.Join(names, " or "), joined, inputs, bias)
	})
	return result
}

// matrix returns a weight of a layer with a row for each output, however it is stored.
func (l loader) matrix(name string, outputs, inputs int) rowSource {
	if l.config.Layout.Transposed {
		return rowsOf(l.s.Transpose(l.read(name, inputs, outputs), 0, 1))
	}
	stored := l.find(name, outputs, inputs)
	return func(s *libtorch.Scope, start, end int) libtorch.Tensor {
		return readTensor(s, name, stored.Rows(start, end))
	}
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

func (l loader) read(name string, shape ...int) libtorch.Tensor {
	return readTensor(l.s, name, l.find(name, shape...))
}

// find checks the shape before anything is allocated, so a config cannot ask for more
// memory than the file has bytes.
func (l loader) find(name string, shape ...int) safetensors.Tensor {
	stored, ok := l.unread[name]
	delete(l.unread, name)
	_, supported := kinds[stored.DType]
	switch {
	case !ok:
		l.s.Fail(fmt.Errorf("weight %s is missing", name))
	case !supported:
		l.s.Fail(fmt.Errorf("weight %s has dtype %s, and only F32, F16 and BF16 are supported", name, stored.DType))
	case !slices.Equal(stored.Shape, shape):
		l.s.Fail(fmt.Errorf("weight %s has shape %v, and config.json calls for %v", name, stored.Shape, shape))
	}
	return stored
}

func readTensor(s *libtorch.Scope, name string, stored safetensors.Tensor) libtorch.Tensor {
	return s.Read(kinds[stored.DType], stored.Shape, func(data []byte) error {
		if err := stored.Read(data); err != nil {
			return fmt.Errorf("reading weight %s: %w", name, err)
		}
		return nil
	})
}
