//go:build native

package torch

import (
	"math"
	"slices"

	"github.com/flangeway/flangeway/internal/attention"
	"github.com/flangeway/flangeway/internal/celltree"
	"github.com/flangeway/flangeway/internal/libtorch"
)

// A batch is the rows of one forward pass. It attends on the tensors' memory itself:
// libtorch would need twenty operations in each layer, and calling one takes longer
// than doing it for a step's few rows.
type batch struct {
	cache     *cache
	rows      []*celltree.Cell
	rotations []rotation
	blocks    []attention.Block // of the queries that share a key head, row after row
}

// newBatch makes room for rows in the cache.
func newBatch(s *libtorch.Scope, c *cache, rows []*celltree.Cell) *batch {
	visible := c.arrange(s, rows)
	var masks [][]float32
	for mask := range slices.Chunk(celltree.Mask(rows, visible), visible) {
		for range c.config.Heads / c.config.KVHeads {
			masks = append(masks, mask)
		}
	}
	return &batch{c, rows, newRotations(c.config, rows), attention.Blocks(masks)}
}

// part returns part i of values, whose parts all have the given size.
func part(values []float32, i, size int) []float32 { return values[i*size : (i+1)*size] }

// attend adds the rows' keys and values to a layer of the cache, and returns
// what their queries find there. It overwrites qkv.
func (b *batch) attend(s *libtorch.Scope, qkv libtorch.Tensor, layer int) libtorch.Tensor {
	c := b.cache.config
	size, heads, group := c.HeadSize, c.Heads+2*c.KVHeads, c.Heads/c.KVHeads
	result := s.Empty(libtorch.Float32, len(b.rows), c.Heads*size)
	x, out := s.Memory(qkv), s.Memory(result)
	if s.Err() != nil {
		return result
	}
	for row, cell := range b.rows {
		for head := range c.Heads + c.KVHeads {
			b.rotations[row].apply(part(x, row*heads+head, size))
		}
		for head := range 2 * c.KVHeads {
			copy(part(b.cache.head(layer, head), cell.Slot, size), part(x, row*heads+c.Heads+head, size))
		}
	}
	s.Parallel(c.KVHeads*len(b.blocks), func(_ *libtorch.Scope, task int) (none libtorch.Tensor) {
		head, block := task/len(b.blocks), b.blocks[task%len(b.blocks)]
		var queries, found [][]float32
		for i := block.First; i < block.End; i++ {
			row, queryHead := i/group, head*group+i%group
			queries = append(queries, part(x, row*heads+queryHead, size))
			found = append(found, part(out, row*c.Heads+queryHead, size))
		}
		keys, values := b.cache.head(layer, head), b.cache.head(layer, c.KVHeads+head)
		block.Attend(found, queries, keys, values, float32(1/math.Sqrt(float64(size))))
		return none
	})
	return result
}
