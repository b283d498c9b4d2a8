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
	maps        []interface{ clear() } // appended to during initialisation only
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
			m.clear()
		}
	}
}

// A Map is a cache that is safe for concurrent use.
type Map[K comparable, V any] struct {
	mu      sync.RWMutex
	entries map[K]V
}

// New returns an empty cache. Call it only to initialise a package's variable.
func New[K comparable, V any]() *Map[K, V] {
	m := &Map[K, V]{entries: map[K]V{}}
	maps = append(maps, m)
	return m
}

// Get returns the value that is cached for key.
func (m *Map[K, V]) Get(key K) (V, bool) {
	m.mu.RLock()
	value, ok := m.entries[key]
	m.mu.RUnlock()
	return value, ok
}

// Put caches a value of about size bytes.
func (m *Map[K, V]) Put(key K, value V, size int) {
	const overhead = 96
	m.mu.Lock()
	m.entries[key] = value
	m.mu.Unlock()
	Charge(size + overhead)
}

// Delete drops the value for key.
func (m *Map[K, V]) Delete(key K) {
	m.mu.Lock()
	delete(m.entries, key)
	m.mu.Unlock()
}

func (m *Map[K, V]) clear() {
	m.mu.Lock()
	if len(m.entries) > 0 {
		m.entries = map[K]V{}
	}
	m.mu.Unlock()
}
