package jsonmachine

import (
	"github.com/flangeway/flangeway/internal/cache"
	"github.com/flangeway/flangeway/internal/schema/decimal"
	"github.com/flangeway/flangeway/internal/vocab"
)

// firstDigits has the tokens that can start a number of some range. Few ranges
// make up most schemas, and this is where most tokens of digits are in question.
var firstDigits cache.Map[digitsKey, vocab.Set]

type digitsKey struct {
	trie   vocab.TrieID
	number string
}

// fillNumber finds the tokens of a trie of digits.
func (f filler) fillNumber(t *vocab.Trie) {
	before := f.snapshot
	defer f.restore(&before)
	if f.mode == arrayStart {
		// No comma has committed the array to its first item, so the threads have none yet.
		if !f.nextItem() {
			return
		}
	}
	only := f.onlyNumber()
	if only == nil {
		if next := f.Next(); next.Has('0') {
			f.walkDigits(t, vocab.Root)
		}
		return
	}
	key := digitsKey{t.ID(), only.Key()}
	set := firstDigits.Get(key)
	if set == nil {
		found := len(f.List)
		f.walkDigits(t, vocab.Root)
		set = new(f.NewSet(f.List[found:]))
		f.List = f.List[:found]
		// After a passed limit, the set may lack tokens that other grammars would have.
		if !f.HasLimit() {
			firstDigits.Put(f.Meter.Owner, key, set, set.Size()+len(key.number))
		}
	}
	f.Add(*set)
}

// onlyNumber returns what a number that starts here must be, if that is one thing. Only then
// do its first tokens depend on nothing else, so that they can be cached.
func (s *state) onlyNumber() (only *decimal.Spelling) {
	if s.mode != beforeValue {
		return nil
	}
	for _, t := range s.liveThreads() {
		for _, number := range t.item.Form(s.Meter).Numbers {
			// Among unique items, the tokens also depend on the numbers so far.
			isSecond := only != nil && only != number
			if isSecond || t.valueConstraint().unique {
				return nil
			}
			only = number
		}
	}
	return only
}

// walkDigits finds the tokens below a node of a trie of digits.
func (f filler) walkDigits(t *vocab.Trie, n vocab.Node) {
	first, labels := t.Children(n)
	if len(labels) == 0 {
		return
	}
	count, exact := f.freeDigits()
	if count >= t.Height() {
		// No token has more digits than are free. The caller has added those that end at n.
		f.List = append(f.List, t.Below(n)[len(t.Tokens(n)):]...)
		return
	}
	if exact {
		f.List = t.AppendUpTo(f.List, n, count)
		return
	}
	if places, ok := f.freePlaces(t.Height()); ok {
		f.addPadded(t, n, places)
		return
	}
	// It matters which digits come next, so try each.
	before := f.snapshot
	for i, b := range labels {
		if f.step(b) {
			child := first + vocab.Node(i)
			f.List = append(f.List, t.Tokens(child)...)
			f.walkDigits(t, child)
		}
		f.restore(&before)
	}
}

// addPadded adds the tokens below n that have only zeros after so many more digits.
func (f filler) addPadded(t *vocab.Trie, n vocab.Node, digits int) {
	first, labels := t.Children(n)
	for i, b := range labels {
		if child := first + vocab.Node(i); digits > 0 || b == '0' {
			f.List = append(f.List, t.Tokens(child)...)
			f.addPadded(t, child, digits-1)
		}
	}
}

// freePlaces is [decimal.Spelling.Places] for a number that has one cursor.
func (s *state) freePlaces(zeros int) (count int, ok bool) {
	if s.mode != inNumber || s.scalar.len() != 1 || s.liveCursors()[0].mayDuplicate {
		return 0, false
	}
	return s.liveCursors()[0].number.Places(s.scalarText(), zeros)
}

// freeDigits returns how many more digits the number surely takes, whatever they are. If
// exact, it takes no more than that. It is [decimal.Spelling.Digits] for all cursors together.
func (s *state) freeDigits() (most int, exact bool) {
	if s.mode != inNumber || s.part == decimal.Minus {
		return 0, false
	}
	exact = true
	for _, c := range s.liveCursors() {
		count, isExact := c.number.Digits(s.scalarText())
		if c.mayDuplicate {
			count, isExact = 0, false // Any digit might leave only numbers that were seen.
		}
		most = max(most, count)
		exact = exact && isExact
	}
	return most, exact
}
