//go:build native

package torch

import (
	"github.com/flangeway/flangeway/internal/celltree"
	"github.com/flangeway/flangeway/internal/libtorch"
)

// A tensorBatch does everything with libtorch's operations. It takes any number
// of rows, and is the faster batch for many.
type tensorBatch struct {
	cache         *cache
	rows, visible int
	slots         libtorch.Tensor // [row]
	cos, sin      libtorch.Tensor // [row, head, half, pair]
	mask          libtorch.Tensor // [row, 1, visible slot]
}

func newTensorBatch(s *libtorch.Scope, c *cache, rows []*celltree.Cell, visible int) *tensorBatch {
	slots := make([]int, len(rows))
	for i, cell := range rows {
		slots[i] = cell.Slot
	}
	r, pairs := newRotation(c.config, rows), c.config.HeadSize/2
	return &tensorBatch{
		cache:   c,
		rows:    len(rows),
		visible: visible,
		slots:   s.Indices(slots),
		cos:     s.Floats(r.cos, len(rows), -1, 2, pairs),
		sin:     s.Floats(r.sin, len(rows), -1, 2, pairs),
		mask:    s.Floats(celltree.Mask(rows, visible), len(rows), 1, visible),
	}
}

func (b *tensorBatch) normalise(s *libtorch.Scope, x libtorch.Tensor, n norm) libtorch.Tensor {
	return n.apply(s, x)
}

func (b *tensorBatch) attend(s *libtorch.Scope, qkv libtorch.Tensor, layer int) libtorch.Tensor {
	c, kv := b.cache.config, b.cache.layer(s, layer, b.visible)
	x := s.Reshape(qkv, b.rows, -1, 2, c.HeadSize/2)
	x = s.Reshape(s.MulAdd(s.Flip(x, 2), b.sin, s.Mul(x, b.cos)), b.rows, -1, c.HeadSize)
	s.Scatter(kv, 1, b.slots, s.Transpose(s.Slice(x, 1, c.Heads, c.Heads+2*c.KVHeads), 0, 1))

	// The query heads that share a key head count as more rows, so that no key is copied.
	group := c.Heads / c.KVHeads
	tasks := min(c.KVHeads, s.Threads())
	return s.Join(s.Parallel(tasks, func(s *libtorch.Scope, i int) libtorch.Tensor {
		first, end := c.KVHeads*i/tasks, c.KVHeads*(i+1)/tasks
		heads := end - first
		keys, values := s.Slice(kv, 0, first, end), s.Slice(kv, 0, c.KVHeads+first, c.KVHeads+end)
		queries := s.Reshape(s.Slice(x, 1, first*group, end*group), b.rows, heads, -1)
		queries = s.Reshape(s.Transpose(queries, 0, 1), heads, -1, c.HeadSize)

		scores := s.BatchMatMul(queries, s.Transpose(keys, 1, 2))
		s.AddTo(s.Reshape(scores, heads, b.rows, group, b.visible), b.mask)
		found := s.BatchMatMul(s.Softmax(scores), values)
		return s.Reshape(s.Transpose(s.Reshape(found, heads, b.rows, -1), 0, 1), b.rows, -1)
	}), 1)
}
