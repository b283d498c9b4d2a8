//go:build native

package torch

import "github.com/flangeway/flangeway/internal/libtorch"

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
func (t *transformer) forward(s *libtorch.Scope, b batch, tokens []int, interrupted func() error) libtorch.Tensor {
	x := s.Float32(s.Gather(t.embedding, 0, s.Indices(tokens)))
	for i, l := range t.layers {
		s.Fail(interrupted())
		s.Step(func() {
			qkv := l.qkv.apply(s, b.normalise(s, x, l.attentionNorm))
			s.AddTo(x, l.attentionOutput.apply(s, b.attend(s, qkv, i)))
			s.AddTo(x, l.feedForward(s, b.normalise(s, x, l.feedForwardNorm)))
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

// A norm is RMS normalisation of rows of n elements, in the form that takes
// the fewest operations:
//
//	weight × x / √(mean(x²) + ε) = (weight × √n) × x / hypot(‖x‖, √(nε))
type norm struct {
	scale libtorch.Tensor // weight × √n
	floor libtorch.Tensor // √(nε)

	// The same two, for a smallBatch.
	scaleValues []float32
	floorValue  float64
}

func (n norm) apply(s *libtorch.Scope, x libtorch.Tensor) libtorch.Tensor {
	return s.Mul(s.Div(x, s.Hypot(s.Norm(x), n.floor)), n.scale)
}
