package jsonmachine

import (
	"slices"

	"github.com/flangeway/flangeway/internal/cache"
	"github.com/flangeway/flangeway/internal/schema/decimal"
	"github.com/flangeway/flangeway/internal/vocab"
)

// This file finds the tokens of digits. The state takes one if any of the numbers that it allows
// does, so each number adds its own. Those depend only on the number and its text so far.

// A numberKey stands for a short start of some number, in any schema.
type numberKey struct {
	spelling string
	text     [12]byte
}

type digitsKey struct {
	numberKey
	trie vocab.TrieID
}

var (
	digitSets    cache.Map[digitsKey, vocab.Set]
	memberCounts cache.Map[numberKey, memberCount]
)

// fillNumber finds the tokens of a trie of digits.
func (f filler) fillNumber(t *vocab.Trie) {
	if f.mode == inNumber {
		for _, c := range f.liveCursors() {
			digitFinder{f, t, c.number}.add(f.scalarText(), f.part, c.mayDuplicate)
		}
		return
	}
	before := f.snapshot
	defer f.restore(&before)
	// No comma has committed an array to its first item, so the threads have none yet.
	if f.mode == arrayStart && !f.nextItem() {
		return
	}
	for i, th := range f.liveThreads() {
		if th.representative != int32(i) {
			continue
		}
		for _, number := range th.item.Form(f.state.Meter).Numbers {
			digitFinder{f, t, number}.add(nil, decimal.Nothing, f.mayDuplicate(&th))
		}
	}
}

// A digitFinder finds the tokens of a trie of digits for one number. Its methods take the text
// that leads to a node, and may append to it.
type digitFinder struct {
	filler
	trie   *vocab.Trie
	number *decimal.Spelling
}

func (d digitFinder) add(text []byte, last decimal.Part, mayDuplicate bool) {
	d.digits = append(slices.Grow(d.digits[:0], len(text)+d.trie.Height()), text...)
	if !d.spend(d.number.Effort()) {
		return
	}
	if !d.addAtOnce(vocab.Root, d.digits, last) {
		d.addCached(d.digits, last)
	}
	if mayDuplicate {
		d.recheckUsedUp(vocab.Root, d.digits, last)
	}
}

func (d digitFinder) key(text []byte) (key numberKey, isShort bool) {
	key.spelling = d.number.Key()
	return key, copy(key.text[:], text) == len(text)
}

// addCached is walk for the whole trie.
func (d digitFinder) addCached(text []byte, last decimal.Part) {
	short, ok := d.key(text)
	if !ok {
		d.walk(vocab.Root, text, last)
		return
	}
	key := digitsKey{short, d.trie.ID()}
	set := digitSets.Get(key)
	if set == nil {
		found := len(d.List)
		d.walk(vocab.Root, text, last)
		set = new(d.NewSet(d.List[found:]))
		d.List = d.List[:found]
		// After a passed limit, the set may lack tokens that other grammars would have.
		if !d.HasLimit() {
			digitSets.Put(d.state.Meter.Owner, key, set, set.Size()+len(key.spelling))
		}
	}
	d.Add(*set)
}

// walk adds the tokens below n by trying each next digit.
func (d digitFinder) walk(n vocab.Node, text []byte, last decimal.Part) {
	first, labels := d.trie.Children(n)
	for i, b := range labels {
		child, longer := first+vocab.Node(i), append(text, b)
		part, ok := last.Step(b)
		if !ok || !d.spend(d.number.Effort()) || !d.number.Starts(longer, nil) {
			continue
		}
		d.List = append(d.List, d.trie.Tokens(child)...)
		if !d.trie.IsLeaf(child) && !d.addAtOnce(child, longer, part) {
			d.walk(child, longer, part)
		}
	}
}

// addAtOnce adds the tokens below n if arithmetic says which they are, and reports whether it did.
func (d digitFinder) addAtOnce(n vocab.Node, text []byte, last decimal.Part) bool {
	if last <= decimal.Minus {
		return false
	}
	if count, exact := d.number.Digits(text); count >= d.trie.Height() {
		d.List = append(d.List, d.trie.Below(n)[len(d.trie.Tokens(n)):]...)
	} else if exact {
		d.List = d.trie.AppendUpTo(d.List, n, count)
	} else if places, ok := d.number.Places(text, d.trie.Height()); ok {
		d.addPadded(n, places)
	} else {
		return false
	}
	return true
}

// addPadded adds the tokens below n that have only zeros after so many more digits.
func (d digitFinder) addPadded(n vocab.Node, digits int) {
	first, labels := d.trie.Children(n)
	for i, b := range labels {
		if child := first + vocab.Node(i); digits > 0 || b == '0' {
			d.List = append(d.List, d.trie.Tokens(child)...)
			d.addPadded(child, digits-1)
		}
	}
}

// recheckUsedUp has the tokens below n rechecked that may leave only numbers which were seen.
func (d digitFinder) recheckUsedUp(n vocab.Node, text []byte, last decimal.Part) {
	first, labels := d.trie.Children(n)
	for i, b := range labels {
		child, longer := first+vocab.Node(i), append(text, b)
		part, ok := last.Step(b)
		if !ok {
			continue
		}
		seen := decimal.MostTaken(longer, (*seenNumbers)(d.state))
		if seen == 0 || !d.spend(1) {
			continue
		}
		if !d.hasMoreMembers(longer, seen) {
			d.Recheck = append(d.Recheck, d.trie.Tokens(child)...)
			if !d.number.Starts(longer, nil) {
				continue
			}
		}
		d.recheckUsedUp(child, longer, part)
	}
}

// A memberCount is how many members start with some text, as far as they were counted.
type memberCount struct{ found, sought int }

// hasMoreMembers reports whether more than n members are known to start with a text.
func (d digitFinder) hasMoreMembers(text []byte, n int) bool {
	const mostCounted = 1 << 10 // to count more would be a slow step
	key, ok := d.key(text)
	if !ok || n >= mostCounted {
		return false
	}
	count := memberCounts.Get(key)
	if count == nil || count.found == count.sought && count.found <= n {
		// Doubling spreads the cost over the items that made it needed.
		count = &memberCount{sought: 2 * n}
		count.found = d.number.Count(text, count.sought)
		d.spend(count.found * d.number.Effort())
		memberCounts.Put(d.state.Meter.Owner, key, count, len(key.spelling))
	}
	return count.found > n
}
