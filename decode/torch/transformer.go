//go:build native

package torch

import (
	"github.com/flangeway/flangeway/decode/torch/internal/config"
	"github.com/flangeway/flangeway/decode/torch/internal/libtorch"
)

// A transformer is a model's weights and the forward pass over them. Its
// activations have one row for each token, whichever sequence that belongs to:
// only the mask of attention tells sequences apart.
type transformer struct {
	embedding libtorch.Tensor // as stored in the file

	// A model knows positions by one of these.
	positions   *libtorch.Tensor // an embedding
	frequencies []float32        // of the rotations of queries and keys

	layers []layer
	output output
}

type layer struct {
	attentionNorm   *norm
	qkv             linear // the three projections as one product
	heads           heads
	attentionOutput linear

	feedForwardNorm *norm
	gate, up, down  linear // the gate may be nil
	activation      activation
}

type activation func(*libtorch.Scope, libtorch.Tensor) libtorch.Tensor

var activations = [...]activation{
	config.SiLU:     (*libtorch.Scope).SiLU,
	config.ReLU:     (*libtorch.Scope).ReLU,
	config.GELU:     (*libtorch.Scope).GELU,
	config.TanhGELU: (*libtorch.Scope).TanhGELU,
}

// forward runs the layers over a batch, and leaves its keys and values in the cache. It returns
// the activations of the scored rows. Of the others, the last layer computes no more than the cache needs.
func (t *transformer) forward(s *libtorch.Scope, b *batch, scored []int, interrupted func() error) libtorch.Tensor {
	x, last := t.embed(s, b), len(t.layers)-1
	attend := func(i int) libtorch.Tensor {
		s.Fail(interrupted())
		l := t.layers[i]
		return b.attend(s, l.qkv.apply(s, l.attentionNorm.apply(s, x)), i, l.heads)
	}
	for i, l := range t.layers[:last] {
		s.Step(func() { l.finish(s, x, attend(i)) })
	}
	found := attend(last)
	if len(scored) > 0 {
		rows := s.Indices(scored)
		x = s.Gather(x, 0, rows)
		t.layers[last].finish(s, x, s.Gather(found, 0, rows))
	}
	return x
}

// finish adds to x what attention has found, and then what the feed-forward part makes of that.
func (l layer) finish(s *libtorch.Scope, x, found libtorch.Tensor) {
	s.AddTo(x, l.attentionOutput.apply(s, found))
	s.AddTo(x, l.feedForward(s, l.feedForwardNorm.apply(s, x)))
}

func (t *transformer) embed(s *libtorch.Scope, b *batch) libtorch.Tensor {
	var tokens, positions []int
	for _, cell := range b.rows {
		tokens, positions = append(tokens, cell.Token), append(positions, cell.Position)
	}
	x := s.Float32(s.Gather(t.embedding, 0, s.Indices(tokens)))
	if t.positions != nil {
		s.AddTo(x, s.Float32(s.Gather(*t.positions, 0, s.Indices(positions))))
	}
	return x
}

// feedForward relies on gate and up being cut alike, so that a thread can
// activate its own shard.
func (l layer) feedForward(s *libtorch.Scope, x libtorch.Tensor) libtorch.Tensor {
	inner := s.Parallel(len(l.up), func(s *libtorch.Scope, i int) libtorch.Tensor {
		if l.gate == nil {
			return l.activation(s, l.up[i].apply(s, x))
		}
		return s.Mul(l.activation(s, l.gate[i].apply(s, x)), l.up[i].apply(s, x))
	})
	return l.down.apply(s, s.Join(inner, 1))
}
