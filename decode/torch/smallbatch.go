//go:build native

package torch

import (
	"math"

	"github.com/flangeway/flangeway/internal/attention"
	"github.com/flangeway/flangeway/internal/celltree"
	"github.com/flangeway/flangeway/internal/libtorch"
)

// maxSmallRows is where a tensorBatch becomes as fast, after a prompt of some hundred tokens.
const maxSmallRows = 4

// A smallBatch works on the tensors' memory itself. For the few rows of a step
// of generation, calling an operation of libtorch takes longer than doing it,
// and a tensorBatch calls thirty in each layer.
type smallBatch struct {
	cache    *cache
	rows     []*celltree.Cell
	visible  int
	rotation rotation
	mask     []float32 // [row, visible slot]
}

func newSmallBatch(c *cache, rows []*celltree.Cell, visible int) *smallBatch {
	return &smallBatch{c, rows, visible, newRotation(c.config, rows), celltree.Mask(rows, visible)}
}

// part returns part i of values, whose parts all have the given size.
func part(values []float32, i, size int) []float32 { return values[i*size : (i+1)*size] }

func (b *smallBatch) normalise(s *libtorch.Scope, x libtorch.Tensor, n norm) libtorch.Tensor {
	size := b.cache.config.Hidden
	result := s.Empty(libtorch.Float32, len(b.rows), size)
	in, out := s.Memory(x), s.Memory(result)
	if s.Err() != nil {
		return result
	}
	for row := range b.rows {
		in, out := part(in, row, size), part(out, row, size)
		squares := n.floorValue * n.floorValue
		for _, v := range in {
			squares += float64(v * v)
		}
		shrink := float32(1 / math.Sqrt(squares))
		for i, v := range in {
			out[i] = v * shrink * n.scaleValues[i]
		}
	}
	return result
}

func (b *smallBatch) attend(s *libtorch.Scope, qkv libtorch.Tensor, layer int) libtorch.Tensor {
	c := b.cache.config
	size, heads, group := c.HeadSize, c.Heads+2*c.KVHeads, c.Heads/c.KVHeads
	result := s.Empty(libtorch.Float32, len(b.rows), c.Heads*size)
	x, out := s.Memory(qkv), s.Memory(result)
	if s.Err() != nil {
		return result
	}
	b.rotate(x)
	for row, cell := range b.rows {
		for head := range 2 * c.KVHeads {
			copy(part(b.cache.head(layer, head), cell.Slot, size), part(x, row*heads+c.Heads+head, size))
		}
	}
	s.Parallel(c.KVHeads, func(_ *libtorch.Scope, head int) (none libtorch.Tensor) {
		keys, values := b.cache.head(layer, head), b.cache.head(layer, c.KVHeads+head)
		for row := range b.rows {
			queries := part(part(x, row, heads*size), head, group*size)
			found := part(out, row*c.KVHeads+head, group*size)
			attention.Attend(found, queries, keys, values, part(b.mask, row, b.visible), size)
		}
		return none
	})
	return result
}

func (b *smallBatch) rotate(x []float32) {
	cos, sin, pairs := b.rotation.cos, b.rotation.sin, b.cache.config.HeadSize/2
	for head := 0; head < len(x); head += 2 * pairs {
		for i := head; i < head+pairs; i++ {
			j := i + pairs
			x[i], x[j] = x[i]*cos[i]+x[j]*sin[i], x[j]*cos[j]+x[i]*sin[j]
		}
	}
}
