//go:build native

package torch

import (
	"slices"

	"github.com/flangeway/flangeway/decode/internal/kvcache"
	"github.com/flangeway/flangeway/decode/internal/schedule"
	"github.com/flangeway/flangeway/decode/torch/internal/config"
	"github.com/flangeway/flangeway/decode/torch/internal/libtorch"
)

// A cache holds the keys and values of the tokens computed so far. Its tree
// says which slot of the stores belongs to which token of which sequences.
type cache struct {
	config config.Model
	limit  int // in cells
	tree   *kvcache.Tree
	stores []store // one for each layer, so that growing never holds the whole cache twice
	slots  int     // every store has at least this many
}

// A store has the shape [key heads then value heads, slot, head size].
type store struct {
	tensor libtorch.Tensor
	memory []float32 // the tensor's own
	slots  int
}

const (
	slotDim  = 1
	minSlots = 1024 // enough for most prompts, and pages never written take no memory
)

func newCache(c config.Model, bytes int) *cache {
	const float32Bytes = 4
	cellBytes := c.Layers * 2 * c.KVHeads * c.HeadSize * float32Bytes
	return &cache{config: c, limit: bytes / cellBytes, tree: new(kvcache.Tree), stores: make([]store, c.Layers)}
}

// admit makes room for parts that fit together, and returns the last cell of each.
func (c *cache) admit(parts []schedule.Part) []*kvcache.Cell {
	limit, ends := c.limit, make([]*kvcache.Cell, len(parts))
	for i, p := range parts {
		limit, ends[i] = max(limit, len(p.Tokens)), c.tree.Insert(p.Tokens)
		if p.Scored {
			ends[i].Computed = false // only its keys and values are cached, not its scores
		}
	}
	c.tree.Trim(limit)
	return ends
}

// arrange moves rows and all that they attend to into the first slots, and
// returns how many those are.
func (c *cache) arrange(s *libtorch.Scope, rows []*kvcache.Cell) (visible int) {
	layout := c.tree.Arrange(rows)
	if layout.Slots > c.slots {
		c.grow(s, layout.Slots)
	}
	if s.Err() == nil {
		c.swap(layout.Swaps)
	} else {
		c.tree = new(kvcache.Tree) // it no longer describes the stores
	}
	return layout.Visible
}

// grow doubles the stores, so that copying costs little per token. Past the
// limit they grow by an eighth.
func (c *cache) grow(s *libtorch.Scope, needed int) {
	slots := min(max(2*needed, minSlots), c.limit)
	if needed > c.limit {
		slots = needed + needed/8
	}
	for i, old := range c.stores {
		s.Step(func() {
			larger := s.Empty(libtorch.Float32, 2*c.config.KVHeads, slots, c.config.HeadSize)
			if c.slots > 0 {
				s.Copy(s.Slice(larger, slotDim, 0, c.slots), s.Slice(old.tensor, slotDim, 0, c.slots))
			}
			if s.Err() == nil {
				s.Free(old.tensor)
				c.stores[i] = store{s.Keep(larger), s.Memory(larger), slots}
			}
		})
		if c.slots > 0 {
			libtorch.ReleaseMemory()
		}
	}
	if s.Err() == nil {
		c.slots = slots
	}
}

func (c *cache) swap(swaps []kvcache.Swap) {
	size := c.config.HeadSize
	spare := make([]float32, size)
	for _, layer := range c.stores {
		for head := range slices.Chunk(layer.memory, layer.slots*size) {
			for _, swap := range swaps {
				front, back := part(head, swap.Front, size), part(head, swap.Back, size)
				copy(spare, front)
				copy(front, back)
				copy(back, spare)
			}
		}
	}
}

// head returns the memory of one key or value head, slot after slot.
func (c *cache) head(layer, head int) []float32 {
	return part(c.stores[layer].memory, head, c.stores[layer].slots*c.config.HeadSize)
}
