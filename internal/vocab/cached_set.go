package vocab

import (
	"math/bits"
	"slices"

	"github.com/flangeway/flangeway/internal/cache"
)

// A CachedSet is a [Set] as the value of a cache. Many states of many patterns allow the same
// tokens, so a mask is an entry of its own, and one copy of it stays close to the CPU.
type CachedSet struct {
	list []int32
	mask *cache.Ref[[]uint32]
}

var masks cache.Map[uint64, []uint32] // by their hashes

// Cache returns s for a cache. It also gives s the shared copy of its mask.
func (s *Set) Cache(owner *cache.Owner) CachedSet {
	if s.mask == nil {
		return CachedSet{list: s.list}
	}
	const goldenRatio = 0x9E3779B97F4A7C15 // an odd multiplier that spreads the bits
	hash := uint64(0)
	for _, word := range s.mask {
		hash = bits.RotateLeft64(hash, 7) ^ uint64(word)*goldenRatio
	}
	ref := masks.Find(hash)
	if twin := ref.Get(); twin != nil && slices.Equal(*twin, s.mask) {
		s.mask = *twin
		return CachedSet{mask: ref}
	}
	return CachedSet{mask: masks.Put(owner, hash, new(s.mask), int32Size*len(s.mask))}
}

// Load returns the set, or false if its mask has left the cache.
func (c *CachedSet) Load() (Set, bool) {
	if c.mask == nil {
		return Set{list: c.list}, true
	}
	if mask := c.mask.Get(); mask != nil {
		return Set{mask: *mask}, true
	}
	return Set{}, false
}

// Size returns the bytes that it holds, which those of a mask are not.
func (c *CachedSet) Size() int { return int32Size * len(c.list) }
