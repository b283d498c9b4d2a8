//go:build native

package torch

import (
	"slices"

	"github.com/flangeway/flangeway/internal/celltree"
	"github.com/flangeway/flangeway/internal/libtorch"
)

// A cache holds the keys and values of the tokens computed so far. Its tree
// says which slot of the store belongs to which token of which sequences.
type cache struct {
	config config
	limit  int // in cells
	tree   *celltree.Tree

	// store has the shape [layer, key heads then value heads, slot, head size].
	store  libtorch.Tensor
	memory []float32 // the store's own
	slots  int
}

const (
	slotDim  = 2
	minSlots = 1024 // enough for most prompts, and pages never written take no memory
)

func newCache(c config, bytes int) *cache {
	const float32Bytes = 4
	cellBytes := c.Layers * 2 * c.KVHeads * c.HeadSize * float32Bytes
	return &cache{config: c, limit: bytes / cellBytes, tree: new(celltree.Tree)}
}

// admit makes room for as many of the first sequences as fit together, and
// returns the last cell of each.
func (c *cache) admit(sequences [][]int) []*celltree.Cell {
	limit := max(c.limit, len(sequences[0]))
	ends := make([]*celltree.Cell, celltree.Fit(sequences, limit))
	for i := range ends {
		ends[i] = c.tree.Insert(sequences[i])
	}
	c.tree.Trim(limit)
	return ends
}

// arrange moves rows and all that they attend to into the first slots, and
// returns how many those are.
func (c *cache) arrange(s *libtorch.Scope, rows []*celltree.Cell) (visible int) {
	layout := c.tree.Arrange(rows)
	if layout.Slots > c.slots {
		c.grow(s, layout.Slots)
	}
	if s.Err() == nil {
		c.swap(layout.Swaps)
	} else {
		c.tree = new(celltree.Tree) // it no longer describes the store
	}
	return layout.Visible
}

// grow doubles the store, so that copying costs little per token. Past the
// limit it grows by an eighth.
func (c *cache) grow(s *libtorch.Scope, needed int) {
	slots := min(max(2*needed, minSlots), c.limit)
	if needed > c.limit {
		slots = needed + needed/8
	}
	store := s.Empty(libtorch.Float32, c.config.Layers, 2*c.config.KVHeads, slots, c.config.HeadSize)
	if c.slots > 0 {
		s.Copy(s.Slice(store, slotDim, 0, c.slots), c.store)
	}
	if s.Err() == nil {
		s.Free(c.store)
		c.store, c.memory, c.slots = s.Keep(store), s.Memory(store), slots
	}
}

func (c *cache) swap(swaps []celltree.Swap) {
	size := c.config.HeadSize
	spare := make([]float32, size)
	for head := range slices.Chunk(c.memory, c.slots*size) {
		for _, swap := range swaps {
			front, back := part(head, swap.Front, size), part(head, swap.Back, size)
			copy(spare, front)
			copy(front, back)
			copy(back, spare)
		}
	}
}

// head returns the memory of one key or value head, slot after slot.
func (c *cache) head(layer, head int) []float32 {
	size := c.slots * c.config.HeadSize
	return part(c.memory, layer*2*c.config.KVHeads+head, size)
}
