package jsonmachine

import (
	"math/bits"
	"slices"
	"sync"

	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/vocab"
	"github.com/flangeway/flangeway/internal/vocab/bitmask"
)

// manyNames is the size of a range of names from which its tokens are kept. The
// grammar keeps those of all the names. For keys, each state also keeps its own
// copy, and mends it along the keys that were given or taken back since.
const manyNames = 32

// A namesKey stands for a range of names at an index, in one vocabulary.
type namesKey struct {
	names  *schema.Names
	trie   vocab.TrieID
	lo, at int32
}

type namesTokens struct {
	plain   vocab.Set
	closers []int32
}

// namesCache is a grammar's.
type namesCache struct {
	mu      sync.RWMutex
	entries map[namesKey]*namesTokens
}

// keyTokens are the tokens of the keys that were open at some time.
type keyTokens struct {
	open []uint64
	mask []uint32
}

// The most entries of a grammar and of a state. Each may hold a mask.
const mostNamesTokens, mostKeyTokens = 512, 32

// names finds the tokens that go on with a cursor's names, but for the bare
// closers. It keeps them only if the trie is worth it.
func (f filler) names(t *vocab.Trie, c *cursor, worthKeeping bool) {
	at := f.nText - f.start
	if !worthKeeping || c.hi-c.lo < manyNames || c.wary && !f.isKey || f.scalar.hi-f.scalar.lo > mostKeyTokens/2 {
		f.walkNames(t, vocab.Root, c, c.span, int(at), false)
		return
	}
	key := namesKey{c.names, t.ID(), c.lo, at}
	all := f.allNames(key, t, c)
	if f.Recheck = append(f.Recheck, all.closers...); !f.isKey {
		f.Add(all.plain)
		return
	}
	kept := f.keyTokens[key]
	if kept == nil {
		if f.keyTokens == nil || len(f.keyTokens) == mostKeyTokens {
			f.state.keyTokens = map[namesKey]*keyTokens{}
		}
		kept = &keyTokens{slices.Repeat([]uint64{^uint64(0)}, int((c.hi-1)/64-c.lo/64+1)), f.NewMask(all.plain)}
		f.keyTokens[key] = kept
	}
	owner := f.keyOwner(c)
	for i := range kept.open {
		word := c.lo/64 + int32(i)
		open := f.openKeys(owner, word)
		for changed := kept.open[i] ^ open; changed != 0; changed &= changed - 1 {
			if name := word*64 + int32(bits.TrailingZeros64(changed)); c.lo <= name && name < c.hi {
				f.mend(kept.mask, t, c, name)
			}
		}
		kept.open[i] = open
	}
	// Threads that share names share the object, and so have the same keys open.
	f.AddMask(kept.mask)
}

func (f filler) allNames(key namesKey, t *vocab.Trie, c *cursor) *namesTokens {
	cache := &f.machine.names
	cache.mu.RLock()
	all := cache.entries[key]
	cache.mu.RUnlock()
	if all != nil {
		return all
	}
	var found vocab.Tokens
	filler{f.state, &found}.walkNames(t, vocab.Root, c, c.span, int(key.at), true)
	all = &namesTokens{f.NewSet(found.List), found.Recheck}
	cache.mu.Lock()
	defer cache.mu.Unlock()
	if cache.entries == nil || len(cache.entries) == mostNamesTokens {
		cache.entries = map[namesKey]*namesTokens{}
	}
	cache.entries[key] = all
	return all
}

// mend judges again the tokens that go on with one of a cursor's names.
func (f filler) mend(mask []uint32, t *vocab.Trie, c *cursor, name int32) {
	n, within, spelled := vocab.Root, c.span, c.names.Bare(name)
	for at := int(f.nText - f.start); at < len(spelled); at++ {
		var ok bool
		if n, ok = t.Child(n, spelled[at]); !ok {
			return
		}
		within.lo, within.hi = c.names.Narrow(within.lo, within.hi, at, spelled[at])
		allowed := f.hasName(c, within)
		for _, token := range t.Tokens(n) {
			bitmask.Set(mask, int(token), allowed)
		}
	}
}

// walkNames finds the plain tokens below n that go on with a range of a cursor's
// names at an index, by walking both tries together. With all, it does not ask
// which of the names are of use.
func (f filler) walkNames(t *vocab.Trie, n vocab.Node, c *cursor, names span, at int, all bool) {
	for names.lo < names.hi {
		b := c.names.Spelled[names.lo][at]
		same := span{names.lo, c.names.Skip(names.lo, names.hi, at, b)}
		names.lo = same.hi
		child, ok := t.Child(n, b)
		switch {
		case !ok || !all && !f.hasName(c, same):
		case at < len(c.names.Spelled[same.lo])-1:
			f.List = append(f.List, t.Tokens(child)...)
			f.walkNames(t, child, c, same, at+1, all)
		case n != vocab.Root:
			f.Recheck = append(f.Recheck, t.Below(child)...)
		}
	}
}
