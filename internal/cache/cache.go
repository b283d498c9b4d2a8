// Package cache holds what grammars share, within one bound for the process.
//
// Entries make way in the order in which they came, but one that was used since its last
// turn gets another: the CLOCK algorithm. So a hit takes no lock and seldom writes.
//
// Each entry has an [Owner], which is a grammar. An owner that holds half of the bound makes
// room among its own entries, so however many it adds, the others keep those that they use.
//
// Most of what a grammar adds is of no use to any other. So once an owner is garbage, its entries
// are orphans, which have only a small share of the bound until one is used again. A process that
// sees ever new grammars then stays small, and does not fill the cache with what is dead.
package cache

import (
	"container/list"
	"runtime"
	"sync"
	"sync/atomic"
)

// DefaultLimit is the bound in bytes until [SetLimit] is called.
const DefaultLimit = 64 << 20

var (
	mu           sync.Mutex // guards the limit and all queues
	limit        = int64(DefaultLimit)
	all, orphans queue
)

// orphanShare is the part of the bound that they may hold.
const orphanShare = 8

// An Owner pays for entries. The zero value is ready for use.
type Owner struct {
	own *queue // apart, because its entries must not keep the owner alive
}

// queue returns the owner's, or nil if there is no owner.
func (o *Owner) queue() *queue {
	if o == nil {
		return nil
	}
	if o.own == nil {
		o.own = new(queue)
		runtime.AddCleanup(o, orphan, o.own)
	}
	return o.own
}

// orphan takes over the entries of an owner that is gone.
func orphan(q *queue) {
	mu.Lock()
	defer mu.Unlock()
	for q.entries.Len() > 0 {
		e := q.oldest()
		e.wasUsed.Store(false)
		e.moveTo(&orphans)
	}
	for orphans.size > limit/orphanShare {
		if e := orphans.oldest(); e.wasUsed.Load() {
			e.moveTo(nil)
		} else {
			e.evict()
		}
	}
}

// A queue has entries in the order in which they are considered for eviction.
type queue struct {
	entries list.List
	size    int64
}

// An entry is what eviction knows of a cached value.
type entry struct {
	wasUsed        atomic.Bool
	size           int64
	owner          *queue // an owner's, the orphans, or nil
	inAll, inOwner *list.Element
	remove         func() // from its map
}

// SetLimit sets the bound and returns the previous one.
func SetLimit(bytes int64) (previous int64) {
	mu.Lock()
	defer mu.Unlock()
	previous, limit = limit, bytes
	all.shrink(limit)
	return previous
}

// Used returns an estimate of the bytes held.
func Used() int64 {
	mu.Lock()
	defer mu.Unlock()
	return all.size
}

// shrink evicts entries until they take no more than size.
func (q *queue) shrink(size int64) {
	// Readers go on marking entries, so each gets only one more turn.
	for turns := q.entries.Len(); q.size > size; turns-- {
		oldest := q.entries.Front()
		if e := oldest.Value.(*entry); turns > 0 && e.wasUsed.Swap(false) {
			q.entries.MoveToBack(oldest)
		} else {
			e.evict()
		}
	}
}

func (q *queue) oldest() *entry { return q.entries.Front().Value.(*entry) }

func (e *entry) admit(owner *queue) {
	e.inAll = all.add(e)
	if e.moveTo(owner); owner != nil {
		owner.shrink(limit / 2)
	}
	all.shrink(limit)
}

func (q *queue) add(e *entry) *list.Element {
	q.size += e.size
	return q.entries.PushBack(e)
}

func (e *entry) moveTo(owner *queue) {
	if e.owner != nil {
		e.owner.entries.Remove(e.inOwner)
		e.owner.size -= e.size
	}
	if e.owner, e.inOwner = owner, nil; owner != nil {
		e.inOwner = owner.add(e)
	}
}

func (e *entry) evict() {
	all.entries.Remove(e.inAll)
	all.size -= e.size
	e.moveTo(nil)
	e.remove()
}

// overhead is about what an entry takes beside its value, in bytes.
const overhead = 600

// A Ref leads to a cached value for as long as that stays in the cache. So one entry can
// refer to another without keeping it alive unaccounted.
type Ref[V any] struct {
	entry
	value atomic.Pointer[V]
}

// Get returns the value, or nil if it was evicted or r is nil.
func (r *Ref[V]) Get() *V {
	if r == nil {
		return nil
	}
	if !r.wasUsed.Load() {
		r.wasUsed.Store(true)
	}
	return r.value.Load()
}

// A Map is a cache that is safe for concurrent use. The zero value is empty.
type Map[K comparable, V any] struct{ refs sync.Map }

// Find returns the entry of key, or nil.
func (m *Map[K, V]) Find(key K) *Ref[V] {
	found, _ := m.refs.Load(key)
	r, _ := found.(*Ref[V])
	return r
}

// Get returns the value that is cached for key, or nil.
func (m *Map[K, V]) Get(key K) *V { return m.Find(key).Get() }

// Put caches a value of about size bytes. The owner is nil for one that serves any grammar.
func (m *Map[K, V]) Put(owner *Owner, key K, value *V, size int) *Ref[V] {
	r := &Ref[V]{entry: entry{size: int64(size + overhead)}}
	r.value.Store(value)
	r.remove = func() {
		m.refs.CompareAndDelete(key, r)
		r.value.Store(nil)
	}
	mu.Lock()
	defer mu.Unlock()
	if old, existed := m.refs.Swap(key, r); existed {
		old.(*Ref[V]).evict()
	}
	r.admit(owner.queue())
	return r
}
