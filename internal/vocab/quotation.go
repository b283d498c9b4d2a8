package vocab

import (
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/flangeway/flangeway/internal/regex"
	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
	"github.com/flangeway/flangeway/internal/schema/passage"
)

// This file finds the tokens that go on with a quotation, by walking the source's branches and
// the trie together. After a word or two a quotation has one occurrence, and the walk is a few
// dozen steps. Only the places with many occurrences are worth caching.

// A QuotationCache belongs to one grammar. A source often serves a single request, so nothing
// of it goes into the caches of the process. The zero value is empty, and safe for concurrent use.
type QuotationCache struct {
	mu      sync.RWMutex
	entries map[quotationKey]quotationTokens
	size    int
}

type quotationKey struct {
	table   TrieID
	place   passage.Place
	demand  passage.Demand
	escapes schema.Escapes
}

type quotationTokens struct {
	plain   Set
	closers []int32
}

// AddPlain adds the plain tokens that a quotation can go on with. It returns, sorted, the content
// closers whose content it can end with.
func (c *QuotationCache) AddPlain(st *StringTable, text schema.Text, to *Tokens) (closers []int32) {
	const manyOccurrences = 8
	if text.Place.Occurrences() < manyOccurrences {
		return st.walkQuotation(text, to)
	}
	key := quotationKey{st.id, *text.Place, text.Demand(), text.Escapes}
	c.mu.RLock()
	found, ok := c.entries[key]
	c.mu.RUnlock()
	if !ok {
		start := len(to.List)
		found.closers = st.walkQuotation(text, to)
		found.plain = newSet(to.List[start:], st.words)
		to.List = to.List[:start]
		if to.Meter.Err() == nil {
			c.put(key, found)
		}
	}
	to.Add(found.plain)
	return found.closers
}

func (c *QuotationCache) put(key quotationKey, found quotationTokens) {
	const mostBytes, entrySize = 16 << 20, 192
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries == nil || c.size > mostBytes {
		c.entries, c.size = map[quotationKey]quotationTokens{}, 0
	}
	c.entries[key] = found
	c.size += entrySize + found.plain.Size() + int32Size*len(found.closers)
}

// walkQuotation is [QuotationCache.AddPlain] without the cache.
func (st *StringTable) walkQuotation(text schema.Text, to *Tokens) (closers []int32) {
	w := quotationWalk{Trie: st.Trie, Tokens: to, escapes: text.Escapes}
	w.walk(Root, *text.Place, text.Demand(), false)
	w.followSpaces(st.spaceRuns(), *text.Place, text.Demand())
	// The others are on the table's slow path, or have a tail that JSON never has.
	closers = slices.DeleteFunc(w.closers, func(token int32) bool {
		_, ok := slices.BinarySearch(st.contentClosers, token)
		return !ok
	})
	slices.Sort(closers)
	return closers
}

// A quotationWalk lists the tokens that stay in a quotation.
type quotationWalk struct {
	*Trie
	*Tokens
	escapes schema.Escapes
	closers []int32 // the tokens that end it after some content, whatever their tails
}

// walk finds the tokens below n, from a point between two characters. Without spaces it leaves
// out those that go on with unescaped whitespace, for [quotationWalk.followSpaces].
func (w *quotationWalk) walk(n Node, place passage.Place, demand passage.Demand, spaces bool) {
	first, labels := w.Children(n)
	if len(labels) == 0 {
		return
	}
	// The walk goes by whichever side has fewer ways on. That is the trie, but for its first levels.
	const fewLabels = 4
	hasWideLabel := labels[len(labels)-1] >= utf8.RuneSelf
	byLabel := len(labels) <= fewLabels && !hasWideLabel
	for i, b := range labels {
		child := first + Node(i)
		switch {
		case b == '\\':
			w.step(child, b, place, demand, jsonvalue.CharReader{})
		case b == '"':
			// A quote at the root has no content before it.
			if n != Root && demand.Min == 0 && demand.State.Matches() && place.Ends() {
				w.closers = append(w.closers, w.Below(child)...)
			}
		case byLabel && (b > ' ' || b == ' ' && spaces):
			w.arrive(child, rune(b), place, demand)
		}
	}
	if !byLabel {
		w.followBranches(n, place, demand, spaces, hasWideLabel)
	}
}

// arrive reads a character whose spelling leads to n.
func (w *quotationWalk) arrive(n Node, r rune, place passage.Place, demand passage.Demand) {
	w.Walked++
	next, ok := place.Next(r)
	if !ok {
		return
	}
	left, ok := demand.Next(w.Meter, r)
	if ok && next.Meets(w.Meter, left) {
		w.List = append(w.List, w.Trie.Tokens(n)...)
		w.walk(n, next, left, true)
	}
}

// followBranches goes down from n by each character that the source goes on with.
func (w *quotationWalk) followBranches(n Node, place passage.Place, demand passage.Demand, spaces, hasWideLabel bool) {
	for r, next := range place.Branches {
		w.Walked++
		if r >= utf8.RuneSelf && !hasWideLabel {
			break
		} else if r == ' ' && !spaces {
			continue
		}
		w.followChar(n, r, next, demand)
		if r == ' ' && hasWideLabel {
			for _, space := range passage.Whitespace {
				if space >= utf8.RuneSelf {
					w.followChar(n, space, next, demand)
				}
			}
		}
	}
}

// followChar goes down from n by the bytes of a character, which leads to a place.
func (w *quotationWalk) followChar(n Node, r rune, place passage.Place, demand passage.Demand) {
	if r < ' ' || r == '"' || r == '\\' {
		return // It can only be written as an escape.
	}
	var room [utf8.UTFMax]byte
	for i, b := range utf8.AppendRune(room[:0], r) {
		var ok bool
		n, ok = w.Child(n, b)
		// The demand takes longer to ask than the trie, so it is asked only once there is a token.
		if ok && i == 0 {
			demand, ok = demand.Next(w.Meter, r)
			ok = ok && place.Meets(w.Meter, demand)
		}
		if !ok {
			return
		}
		w.List = append(w.List, w.Trie.Tokens(n)...)
	}
	w.walk(n, place, demand, true)
}

// walkPending finds the tokens below n, from within an escape or a UTF-8 sequence.
func (w *quotationWalk) walkPending(n Node, place passage.Place, demand passage.Demand, reader jsonvalue.CharReader) {
	first, labels := w.Children(n)
	w.Walked += len(labels)
	for i, b := range labels {
		w.step(first+Node(i), b, place, demand, reader)
	}
}

// step reads the byte that leads to n.
func (w *quotationWalk) step(n Node, b byte, place passage.Place, demand passage.Demand, reader jsonvalue.CharReader) {
	reader, r := w.escapes.Step(reader, b)
	if r == jsonvalue.Pending {
		if w.escapes.AnyPending(reader, func(chars regex.Range) bool { return w.takesAny(place, demand, chars) }) {
			w.List = append(w.List, w.Trie.Tokens(n)...)
			w.walkPending(n, place, demand, reader)
		}
		return
	}
	if r >= 0 {
		w.arrive(n, r, place, demand)
	}
}

// takesAny reports whether a quotation can go on with one of some characters.
func (w *quotationWalk) takesAny(place passage.Place, demand passage.Demand, chars regex.Range) bool {
	for r, next := range place.Chars(chars) {
		if left, ok := demand.Next(w.Meter, r); ok && next.Meets(w.Meter, left) {
			return true
		}
	}
	return false
}
