package jsonmachine

import (
	"github.com/flangeway/flangeway/internal/cache"
	"github.com/flangeway/flangeway/internal/schema/decimal"
	"github.com/flangeway/flangeway/internal/vocab"
)

// firstDigits has the tokens that can start a number of some range. Few ranges
// make up most schemas, and this is where most tokens of digits are in question.
var firstDigits = cache.New[digitsKey, vocab.Set]()

type digitsKey struct {
	trie   vocab.TrieID
	number string
}

// number finds the tokens of a trie of digits.
func (f filler) number(t *vocab.Trie) {
	before := f.place
	defer f.restore(&before)
	if f.mode == arrayStart && !f.nextItem() {
		return
	}
	only := f.onlyNumber()
	if only == nil {
		if next := f.Next(); next.Has('0') {
			f.digits(t, vocab.Root)
		}
		return
	}
	key := digitsKey{t.ID(), only.Key()}
	set, ok := firstDigits.Get(key)
	if !ok {
		found := len(f.List)
		f.digits(t, vocab.Root)
		set, f.List = f.NewSet(f.List[found:]), f.List[:found]
		if !f.HasLimit() { // or the set may lack tokens that other grammars would have
			firstDigits.Put(key, set, set.Size()+len(key.number))
		}
	}
	f.Add(set)
}

// onlyNumber returns what a number that starts here must be, if that is one thing.
func (s *state) onlyNumber() (only *decimal.Spelling) {
	if s.mode != beforeValue {
		return nil
	}
	for _, t := range s.liveThreads() {
		for _, number := range t.item.Form().Numbers {
			if only != nil && only != number || t.wish().unique {
				return nil
			}
			only = number
		}
	}
	return only
}

// digits finds the tokens below a node of a trie of digits.
func (f filler) digits(t *vocab.Trie, n vocab.Node) {
	first, labels := t.Children(n)
	if len(labels) == 0 {
		return
	}
	if count, exact := f.freeDigits(); count >= t.Height() {
		f.List = append(f.List, t.Below(n)[len(t.Tokens(n)):]...)
		return
	} else if exact {
		f.List = t.AppendUpTo(f.List, n, count)
		return
	}
	before := f.place
	for i, b := range labels {
		if child := first + vocab.Node(i); f.step(b) {
			f.List = append(f.List, t.Tokens(child)...)
			f.digits(t, child)
		}
		f.restore(&before)
	}
}

// freeDigits is [decimal.Spelling.Digits] for all cursors together.
func (s *state) freeDigits() (most int, exact bool) {
	if s.mode != inNumber || s.part == decimal.Minus {
		return 0, false
	}
	exact = true
	for _, c := range s.liveCursors() {
		count, isExact := c.number.Digits(s.scalarText())
		if c.wary {
			count, isExact = 0, false
		}
		most, exact = max(most, count), exact && isExact
	}
	return most, exact
}
