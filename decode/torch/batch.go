//go:build native

package torch

import (
	"slices"

	"github.com/flangeway/flangeway/decode/internal/kvcache"
	"github.com/flangeway/flangeway/decode/torch/internal/attention"
	"github.com/flangeway/flangeway/decode/torch/internal/libtorch"
)

// A batch is the rows of one forward pass. It attends on the tensors' memory itself:
// libtorch would need twenty operations in each layer, and calling one takes longer
// than doing it for a step's few rows.
type batch struct {
	cache     *cache
	rows      []*kvcache.Cell
	visible   int // how many of the cache's first slots the rows can see
	rotations []rotation
	byWindow  map[int][]attention.Block
}

// heads is how the heads of one layer attend.
type heads struct {
	queryNorm, keyNorm *norm   // both nil, or both applied to each head before it is rotated
	scale              float32 // of the scores
	window             int     // how many tokens a query sees, or 0 for all before it
}

// newBatch makes room for rows in the cache.
func newBatch(s *libtorch.Scope, c *cache, rows []*kvcache.Cell, frequencies []float32) *batch {
	return &batch{c, rows, c.arrange(s, rows), newRotations(frequencies, rows), map[int][]attention.Block{}}
}

// blocks returns the blocks of the queries that share a key head, row after row.
func (b *batch) blocks(window int) []attention.Block {
	if b.byWindow[window] == nil {
		var masks [][]float32
		for mask := range slices.Chunk(kvcache.Mask(b.rows, b.visible, window), b.visible) {
			for range b.cache.config.Heads / b.cache.config.KVHeads {
				masks = append(masks, mask)
			}
		}
		b.byWindow[window] = attention.Blocks(masks)
	}
	return b.byWindow[window]
}

// part returns part i of values, whose parts all have the given size.
func part(values []float32, i, size int) []float32 { return values[i*size : (i+1)*size] }

// attend adds the rows' keys and values to a layer of the cache, and returns
// what their queries find there. It overwrites qkv.
func (b *batch) attend(s *libtorch.Scope, qkv libtorch.Tensor, layer int, h heads) libtorch.Tensor {
	c := b.cache.config
	size, perRow, group := c.HeadSize, c.Heads+2*c.KVHeads, c.Heads/c.KVHeads
	result := s.Empty(libtorch.Float32, len(b.rows), c.Heads*size)
	x, out := s.Memory(qkv), s.Memory(result)
	if s.Err() != nil {
		return result
	}
	for row, cell := range b.rows {
		projected := part(x, row, perRow*size)
		queries, keysAndValues := projected[:c.Heads*size], projected[c.Heads*size:]
		prepare(queries, size, h.queryNorm, b.rotations[row])
		prepare(keysAndValues[:c.KVHeads*size], size, h.keyNorm, b.rotations[row])
		for head := range 2 * c.KVHeads {
			copy(part(b.cache.head(layer, head), cell.Slot, size), part(keysAndValues, head, size))
		}
	}
	blocks := b.blocks(h.window)
	s.Parallel(c.KVHeads*len(blocks), func(_ *libtorch.Scope, task int) (none libtorch.Tensor) {
		head, block := task/len(blocks), blocks[task%len(blocks)]
		var queries, found [][]float32
		for i := block.First; i < block.End; i++ {
			row, queryHead := i/group, head*group+i%group
			queries = append(queries, part(x, row*perRow+queryHead, size))
			found = append(found, part(out, row*c.Heads+queryHead, size))
		}
		keys, values := b.cache.head(layer, head), b.cache.head(layer, c.KVHeads+head)
		block.Attend(found, queries, keys, values, h.scale)
		return none
	})
	return result
}

// prepare normalises and rotates one row's queries or keys, head by head.
func prepare(vectors []float32, size int, n *norm, r rotation) {
	for head := range slices.Chunk(vectors, size) {
		if n != nil {
			n.row(head, head)
		}
		r.apply(head)
	}
}
