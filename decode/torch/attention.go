//go:build native

package torch

import (
	"math"

	"github.com/flangeway/flangeway/internal/celltree"
	"github.com/flangeway/flangeway/internal/libtorch"
)

// A batch is what all the layers need to know about the rows of a forward pass.
type batch struct {
	rows, visible int
	tokens, slots libtorch.Tensor // [row]
	cos, sin      libtorch.Tensor // [row, head, half, pair]
	mask          libtorch.Tensor // [row, 1, visible slot]; not needed for one row, which sees all
}

func newBatch(s *libtorch.Scope, t *transformer, rows []*celltree.Cell, visible int) batch {
	var tokens, slots, positions []int
	for _, c := range rows {
		tokens, slots, positions = append(tokens, c.Token), append(slots, c.Slot), append(positions, c.Position)
	}
	b := batch{rows: len(rows), visible: visible, tokens: s.Indices(tokens), slots: s.Indices(slots)}
	b.cos, b.sin = t.rotary.at(s, positions)
	if b.rows > 1 {
		b.mask = s.Floats(celltree.Mask(rows, visible), b.rows, 1, visible)
	}
	return b
}

// attend adds a batch's keys and values to kv, one layer of the cache, and
// returns what its queries find there.
func (t *transformer) attend(s *libtorch.Scope, b batch, qkv, kv libtorch.Tensor) libtorch.Tensor {
	c := t.config
	x := s.Reshape(qkv, b.rows, -1, 2, c.HeadSize/2)
	x = s.Reshape(s.MulAdd(s.Flip(x, 2), b.sin, s.Mul(x, b.cos)), b.rows, -1, c.HeadSize)
	s.Scatter(kv, 1, b.slots, s.Transpose(s.Slice(x, 1, c.Heads, c.Heads+2*c.KVHeads), 0, 1))

	// The query heads that share a key head count as more rows, so that no key is copied.
	group := c.Heads / c.KVHeads
	tasks := min(c.KVHeads, s.Threads())
	return s.Join(s.Parallel(tasks, func(s *libtorch.Scope, i int) libtorch.Tensor {
		first, end := c.KVHeads*i/tasks, c.KVHeads*(i+1)/tasks
		heads := end - first
		q := s.Reshape(s.Slice(x, 1, first*group, end*group), b.rows, heads, -1)
		q = s.Reshape(s.Transpose(q, 0, 1), heads, -1, c.HeadSize)

		scores := s.DotRows(q, s.Slice(kv, 0, first, end))
		if b.rows > 1 {
			s.AddTo(s.Reshape(scores, heads, b.rows, group, b.visible), b.mask)
		}
		found := s.MixRows(s.Softmax(scores), s.Slice(kv, 0, c.KVHeads+first, c.KVHeads+end))
		return s.Reshape(s.Transpose(s.Reshape(found, heads, b.rows, -1), 0, 1), b.rows, -1)
	}), 1)
}

// rotary makes the factors of the rotary position embedding, which turns
// element i of a head's first half with element i of its second:
//
//	x × cos + (x with its halves exchanged) × sin
//
// The factors span queries, keys and values, so that one operation serves all
// three. They leave values as they are, and give queries attention's scale.
type rotary struct {
	config      config
	frequencies []float32
}

func newRotary(c config) rotary {
	r := rotary{config: c, frequencies: make([]float32, c.HeadSize/2)}
	for i := range r.frequencies {
		r.frequencies[i] = 1 / float32(math.Pow(c.RopeBase, float64(2*i)/float64(c.HeadSize)))
	}
	return r
}

func (r rotary) at(s *libtorch.Scope, positions []int) (cos, sin libtorch.Tensor) {
	c, pairs := r.config, len(r.frequencies)
	heads := c.Heads + 2*c.KVHeads
	scale := 1 / math.Sqrt(float64(c.HeadSize))
	coses := make([]float32, len(positions)*heads*c.HeadSize)
	sines := make([]float32, len(coses))
	for row, position := range positions {
		for i, frequency := range r.frequencies {
			// The angle is rounded to float32, as it was in training.
			sin, cos := math.Sincos(float64(float32(position) * frequency))
			for head := range heads {
				sin, cos := sin, cos
				if head < c.Heads {
					sin, cos = sin*scale, cos*scale
				} else if head >= c.Heads+c.KVHeads {
					sin, cos = 0, 1
				}
				at := (row*heads+head)*c.HeadSize + i
				coses[at], coses[at+pairs] = float32(cos), float32(cos)
				sines[at], sines[at+pairs] = float32(-sin), float32(sin)
			}
		}
	}
	return s.Floats(coses, -1, heads, 2, pairs), s.Floats(sines, -1, heads, 2, pairs)
}
