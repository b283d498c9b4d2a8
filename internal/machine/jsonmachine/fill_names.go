package jsonmachine

import (
	"math/bits"
	"slices"
	"sync"

	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/vocab"
	"github.com/flangeway/flangeway/internal/vocab/bitmask"
)

// This file finds the tokens of a cursor with names: the values of an enum, or an object's
// known keys. Sorted names are a trie, so it walks that and the trie of tokens together.
//
// For many names the walk is slow, and its result is cached at two levels. The grammar keeps
// the tokens of a whole range of names. A key can be given only once, so for keys each state
// also keeps its own copy, and updates it along the keys that have opened or closed since.

const (
	manyNames = 32 // the size of a range of names from which its tokens are cached

	// The most entries of a grammar's cache and of a state's. Each may hold a mask.
	maxNamesTokens, maxKeyTokens = 512, 32
)

// A namesKey stands for a range of names in one vocabulary: those that share their first
// at bytes with the name lo.
type namesKey struct {
	names  *schema.Names
	trie   vocab.TrieID
	lo, at int32
}

// namesTokens are the tokens that go on with any of a range of names.
type namesTokens struct {
	plain   vocab.Set
	closers []int32 // with content; their tails are not judged yet
}

// A namesCache belongs to a grammar, and is shared by its states.
type namesCache struct {
	mu      sync.RWMutex
	entries map[namesKey]*namesTokens
}

// keyTokens are the plain tokens of the keys that were open at some time.
type keyTokens struct {
	open []uint64 // those keys, from the word of bits that has the range's first
	mask []uint32
}

// A namesFilter says which names a walk follows.
type namesFilter bool

const (
	allowedNames namesFilter = false // those that the cursor can still become
	everyName    namesFilter = true  // for a result that does not depend on the state
)

// fillNames finds the plain tokens and the content closers that go on with a cursor's names.
func (f filler) fillNames(t *vocab.Trie, c *cursor) {
	f.walkNames(t, vocab.Root, c, c.span, int(f.nText-f.start), allowedNames)
}

// fillNamesCached is fillNames through the caches, where they help.
func (f filler) fillNamesCached(t *vocab.Trie, c *cursor) {
	isSmall := c.span.len() < manyNames
	avoidsSeenItems := c.mayDuplicate && !f.isKey  // the caches do not follow an array's items
	wouldThrash := f.scalar.len() > maxKeyTokens/2 // each cursor may need an entry of its own
	if isSmall || avoidsSeenItems || wouldThrash {
		f.fillNames(t, c)
		return
	}
	key := namesKey{c.names, t.ID(), c.lo, f.nText - f.start}
	all := f.tokensOfRange(key, t, c)
	f.Recheck = append(f.Recheck, all.closers...)
	if !f.isKey {
		f.Add(all.plain)
		return
	}

	kept := f.keyTokens[key]
	if kept == nil {
		if f.keyTokens == nil || len(f.keyTokens) == maxKeyTokens {
			f.state.keyTokens = map[namesKey]*keyTokens{}
		}
		// The grammar's set is that of an object with every key open.
		words := int((c.hi-1)/64 - c.lo/64 + 1)
		kept = &keyTokens{open: slices.Repeat([]uint64{^uint64(0)}, words), mask: f.NewMask(all.plain)}
		f.keyTokens[key] = kept
	}
	owner := f.keyOwner(c)
	for i := range kept.open {
		word := c.lo/64 + int32(i)
		open := f.openKeys(owner, word)
		for changed := kept.open[i] ^ open; changed != 0; changed &= changed - 1 {
			name := word*64 + int32(bits.TrailingZeros64(changed))
			if c.lo <= name && name < c.hi {
				f.updateMask(kept.mask, t, c, name)
			}
		}
		kept.open[i] = open
	}
	// The mask is not copied, so no later cursor may change it. None does: threads that share
	// names share the object, and so have the same keys open.
	f.AddMask(kept.mask)
}

// tokensOfRange returns the grammar's entry for a cursor's names, and makes it if need be.
func (f filler) tokensOfRange(key namesKey, t *vocab.Trie, c *cursor) *namesTokens {
	cache := &f.machine.names
	cache.mu.RLock()
	all := cache.entries[key]
	cache.mu.RUnlock()
	if all != nil {
		return all
	}
	var found vocab.Tokens
	filler{f.state, &found}.walkNames(t, vocab.Root, c, c.span, int(key.at), everyName)
	all = &namesTokens{plain: f.NewSet(found.List), closers: found.Recheck}
	cache.mu.Lock()
	defer cache.mu.Unlock()
	if cache.entries == nil || len(cache.entries) == maxNamesTokens {
		cache.entries = map[namesKey]*namesTokens{}
	}
	cache.entries[key] = all
	return all
}

// updateMask judges again the tokens that go on with a name that has opened or closed.
func (f filler) updateMask(mask []uint32, t *vocab.Trie, c *cursor, name int32) {
	n := vocab.Root
	within := c.span
	spelled := c.names.Bare(name)
	for at := int(f.nText - f.start); at < len(spelled); at++ {
		child, ok := t.Child(n, spelled[at])
		if !ok {
			return
		}
		n = child
		// A token stays allowed as long as any of the names that it goes on with is open.
		within.lo, within.hi = c.names.Narrow(within.lo, within.hi, at, spelled[at])
		allowed := f.hasName(c, within)
		for _, token := range t.Tokens(n) {
			bitmask.Set(mask, int(token), allowed)
		}
	}
}

// walkNames finds the tokens below n that go on with a range of a cursor's names, which
// agree before the index at. It lists the plain ones, and has the content closers rechecked.
func (f filler) walkNames(t *vocab.Trie, n vocab.Node, c *cursor, names span, at int, filter namesFilter) {
	for names.lo < names.hi {
		b := c.names.Spelled[names.lo][at]
		same := span{names.lo, c.names.Skip(names.lo, names.hi, at, b)}
		names.lo = same.hi
		child, ok := t.Child(n, b)
		if !ok {
			continue
		}
		if filter == allowedNames && !f.hasName(c, same) {
			continue
		}
		isClosingQuote := at == len(c.names.Spelled[same.lo])-1
		switch {
		case !isClosingQuote:
			f.List = append(f.List, t.Tokens(child)...)
			f.walkNames(t, child, c, same, at+1, filter)
		case n != vocab.Root:
			// These finish the name, and what may follow depends on which name it is. Those that
			// start with the quote are the empty closers, which the caller finds.
			f.Recheck = append(f.Recheck, t.Below(child)...)
		}
	}
}
