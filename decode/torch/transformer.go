//go:build native

package torch

import (
	"math"

	"github.com/flangeway/flangeway/internal/libtorch"
)

// A transformer is a model's weights and the forward pass over them. Its
// activations have one row for each token, whichever sequence that belongs to:
// only the mask of attention tells sequences apart.
type transformer struct {
	embedding libtorch.Tensor // as stored in the file
	layers    []layer
	output    output
}

type layer struct {
	attentionNorm   norm
	qkv             linear // the three projections as one product
	attentionOutput linear
	feedForwardNorm norm
	gate, up, down  linear
}

// forward runs the layers over a batch, and leaves its keys and values in the cache.
func (t *transformer) forward(s *libtorch.Scope, b *batch, tokens []int, interrupted func() error) libtorch.Tensor {
	x := s.Float32(s.Gather(t.embedding, 0, s.Indices(tokens)))
	for i, l := range t.layers {
		s.Fail(interrupted())
		s.Step(func() {
			qkv := l.qkv.apply(s, l.attentionNorm.apply(s, x))
			s.AddTo(x, l.attentionOutput.apply(s, b.attend(s, qkv, i)))
			s.AddTo(x, l.feedForward(s, l.feedForwardNorm.apply(s, x)))
		})
	}
	return x
}

// feedForward relies on gate and up being cut alike, so that a thread can
// activate its own shard.
func (l layer) feedForward(s *libtorch.Scope, x libtorch.Tensor) libtorch.Tensor {
	inner := s.Parallel(len(l.gate), func(s *libtorch.Scope, i int) libtorch.Tensor {
		return s.Mul(s.SiLU(l.gate[i].apply(s, x)), l.up[i].apply(s, x))
	})
	return l.down.apply(s, s.Join(inner, 1))
}

// A norm is RMS normalisation: weight × x / √(mean(x²) + ε) for each row x.
type norm struct {
	weight  []float32
	epsilon float64
}

func (n norm) apply(s *libtorch.Scope, x libtorch.Tensor) libtorch.Tensor {
	rows, size := s.Memory(x), len(n.weight)
	result := s.Empty(libtorch.Float32, len(rows)/size, size)
	normalised := s.Memory(result)
	for row := range len(normalised) / size {
		in, out := part(rows, row, size), part(normalised, row, size)
		squares := 0.0
		for _, v := range in {
			squares += float64(v * v)
		}
		shrink := float32(1 / math.Sqrt(squares/float64(size)+n.epsilon))
		for i, v := range in {
			out[i] = v * shrink * n.weight[i]
		}
	}
	return result
}
