// Package cache holds what grammars share, within one bound for the process.
//
// When the bound is passed, everything is dropped. That is crude, but a hit
// then writes nothing, and what is in use comes back at the cost of one miss.
package cache

import (
	"sync"
	"sync/atomic"
)

// DefaultLimit is the bound in bytes until [SetLimit] is called.
const DefaultLimit = 64 << 20

var (
	limit, used atomic.Int64
	maps        []*sync.Map // appended to during initialisation only
)

func init() { limit.Store(DefaultLimit) }

// SetLimit sets the bound and returns the previous one.
func SetLimit(bytes int64) int64 {
	previous := limit.Swap(bytes)
	Charge(0)
	return previous
}

// Used returns an estimate of the bytes held.
func Used() int64 { return used.Load() }

// Charge accounts for the growth of something that is cached.
func Charge(bytes int) {
	if used.Add(int64(bytes)) > limit.Load() {
		used.Store(0)
		for _, m := range maps {
			m.Clear()
		}
	}
}

// A Map is a cache that is safe for concurrent use. A hit takes no lock, so
// goroutines that read the same entries do not slow each other.
type Map[K comparable, V any] struct{ entries sync.Map }

// New returns an empty cache. Call it only to initialise a package's variable.
func New[K comparable, V any]() *Map[K, V] {
	m := new(Map[K, V])
	maps = append(maps, &m.entries)
	return m
}

// Get returns the value that is cached for key.
func (m *Map[K, V]) Get(key K) (V, bool) {
	entry, _ := m.entries.Load(key)
	value, ok := entry.(V)
	return value, ok
}

// Put caches a value of about size bytes.
func (m *Map[K, V]) Put(key K, value V, size int) {
	const overhead = 160
	m.entries.Store(key, value)
	Charge(size + overhead)
}
