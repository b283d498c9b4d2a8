package jsonmachine

import (
	"cmp"
	"slices"

	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/vocab"
)

// This file makes the mask within a string, which may be a key or a value. doc.go follows
// an example through it. Each kind of token in a [vocab.StringTable] has its own method:
//
//	kind            example  how it is judged
//	plain           abc      by a ready-made set for the lengths and the pattern that are left
//	empty closer    ",       by taking the quote, and then each distinct tail once
//	content closer  abc",    by content and by tail apart; it must pass both
//	slow path       a":1,    byte by byte
//
// The state takes a token if any cursor does, so each cursor adds its own tokens. A cursor
// with names has few, and fill_names.go finds its plain tokens and content closers instead.

// fillString finds the tokens of a table, from a point between two characters of a string.
func (f filler) fillString(table *vocab.StringTable) {
	if table.SlowPath != nil {
		f.List = table.SlowPath.Walk(vocab.Root, f.state, f.List)
	}

	if f.MinimalEscapes {
		// Closers are judged by what their content means, and not by how it is spelt.
		f.Recheck = append(f.Recheck, table.NeedlessClosers...)
	}

	// The usual string is a value that only its length can rule out. If it may end here, and
	// also has room for any closer's content, then every closer fares as the bare quote does.
	first := &f.cursors[f.scalar.lo]
	onlyLengthMatters := f.scalar.len() == 1 && first.isLengthOnly() && !f.isKey && !f.top().validateOnClose
	if onlyLengthMatters {
		left := f.textLeft(first)
		if left.Min == 0 && left.Max >= table.LongestContent {
			table.AddPlain(left, f.Tokens)
			f.addAllClosers(table)
			return
		}
	}

	for i := f.scalar.lo; i < f.scalar.hi; i++ {
		c := f.cursors[i]
		if !f.spend(cursorWork) {
			return
		}
		if c.names != nil {
			// The small tables, of tokens that open the string themselves, are quick to walk.
			if table.IsWhole() {
				f.fillNamesCached(table.Trie, &c)
			} else {
				f.fillNames(table.Trie, &c)
			}
			continue
		}
		left := f.textLeft(&c)
		if left.Place != nil {
			f.addQuotation(table, &c, left)
		} else {
			table.AddPlain(left, f.Tokens)
			f.addContentClosers(table, &c, left)
		}
		f.payForText()

		// So far the tokens were judged by the cursor's text alone. That may be wrong for
		// a token that spells out a seen string or a known key, so have those rechecked.
		if c.mayDuplicate {
			// A plain token may leave no way to end the string but as a duplicate.
			collisionFinder{filler: f, trie: table.Trie, hasRawKeys: true}.recheck(&c)
		}
		if f.isKey && table.ContentClosers.Exist() {
			// A closer was judged as the end of a new, other key. It may instead finish a key that
			// was seen, which is refused, or a known key, which has a value of its own. This is
			// needed even without mayDuplicate: a key that can always grow into a new one is never
			// at a dead end, but a closer can still end it as a duplicate.
			collisionFinder{filler: f, trie: table.ByContent}.recheck(&c)
		}
	}

	// A closer without content ends the string as it really is, so one step serves all cursors.
	f.addAfterQuote(&table.EmptyClosers)
}

// keptClosers are the closers of one string. They stay the same for as long as only its length matters.
type keptClosers struct {
	serial uint64
	table  *vocab.StringTable
	vocab.Listed
}

// addAllClosers is addAfterQuote for all of a table's closers. It tries them once for each string.
func (f filler) addAllClosers(table *vocab.StringTable) {
	kept := &f.closers
	switch {
	case !table.IsWhole():
		f.addAfterQuote(&table.Closers)
	case kept.serial == f.serial && kept.table == table:
		f.AddListed(&kept.Listed)
	default:
		from := f.Position()
		f.addAfterQuote(&table.Closers)
		kept.table = nil
		if f.ListSince(from, &kept.Listed) && !f.HasLimit() {
			kept.serial, kept.table = f.serial, table
		}
	}
}

// addAfterQuote takes the closing quote, and adds the closers whose tails can follow.
func (f filler) addAfterQuote(closers *vocab.Tails) {
	if !closers.Exist() {
		return
	}
	before := f.snapshot
	if f.step('"') {
		f.addTails(closers)
	}
	f.restore(&before)
}

// addTails adds the closers whose tails can follow the string that has just ended.
func (f filler) addTails(closers *vocab.Tails) {
	f.List = append(f.List, closers.Tokens...)
	f.fillStructural(closers.Next)
}

// addContentClosers adds the closers with content that a cursor takes: those whose content
// fits what is left of its text, and whose tail can follow.
func (f filler) addContentClosers(table *vocab.StringTable, c *cursor, left schema.Text) {
	if !table.ContentClosers.Exist() {
		return
	}

	// Which contents can the string end with? Each has from 1 to LongestContent characters.
	fitting := table.ByContent.Below(vocab.Root)
	if left.State != nil || left.Min > 1 || left.Max < table.LongestContent {
		fitting = table.FittingClosers(f.Meter, left)
	}
	f.addFittingClosers(table, c, left, fitting)
}

// addQuotation adds the plain tokens and the content closers of a cursor that reads a quotation.
func (f filler) addQuotation(table *vocab.StringTable, c *cursor, left schema.Text) {
	const few = 16 // closers, which are quicker to recheck than the tails of all are to try
	fitting := f.machine.quotations.AddPlain(table, left, f.Tokens)
	if len(fitting) <= few {
		f.Recheck = append(f.Recheck, fitting...)
	} else {
		f.addFittingClosers(table, c, left, fitting)
	}
}

// addFittingClosers adds those of some content closers whose tail can follow. They must be
// sorted, unless they are all that the table has.
func (f filler) addFittingClosers(table *vocab.StringTable, c *cursor, left schema.Text, fitting []int32) {
	if len(fitting) == 0 {
		return
	}

	// Which tails can follow? End the string without any content, and try them.
	listStart, recheckStart := len(f.List), len(f.Recheck)
	keyOwner := f.keyOwner(c)
	byTail, recheck := f.splitClosers(table, keyOwner, left)
	f.Recheck = append(f.Recheck, recheck...)
	if byTail != nil {
		before := f.snapshot
		if f.simulateClose(c, keyOwner) {
			f.addTails(byTail)
		}
		f.restore(&before)
	}

	// Intersect the answers. What was in the lists before came from other cursors, and stays.
	if len(fitting) < len(table.ByContent.Below(vocab.Root)) {
		f.List = intersectFrom(f.List, listStart, fitting)
		f.Recheck = intersectFrom(f.Recheck, recheckStart, fitting)
	}
}

// splitClosers divides the content closers into those that can be judged by their tails,
// which may be nil, and those that must be rechecked. simulateClose leaves the content out
// of the text, so a closer must be rechecked if it gets to a point where the machine would
// look at that content again. keyOwner is nil if the string is a value.
func (f filler) splitClosers(table *vocab.StringTable, keyOwner *thread, left schema.Text) (byTail *vocab.Tails, recheck []int32) {
	isKey := keyOwner != nil
	validateOnClose := f.top().validateOnClose
	switch {
	case left.Escapes == schema.NoEscapes:
		// The text forbids escapes, and FittingClosers sees contents with theirs decoded.
		return nil, table.ByContent.Below(vocab.Root)

	case isKey && keyOwner.object.Inexact:
		// A key can fit the text and still have no possible value. Its quote is then refused.
		return nil, table.ByContent.Below(vocab.Root)

	case !isKey && validateOnClose && f.hasUniqueItems():
		// At the quote, the string is compared with the items before it.
		return nil, table.ByContent.Below(vocab.Root)

	case isKey && (keyOwner.object.Uniform() == nil || validateOnClose):
		// Either the key decides what its value may be, or a tail that has a value may go on to
		// close a container whose text is validated. Up to the colon, all keys are alike.
		return &table.SplitAtValue.Short, table.SplitAtValue.Beyond

	case validateOnClose:
		// A closing bracket has the container's text validated, this string included.
		return &table.SplitAtBracket.Short, table.SplitAtBracket.Beyond
	}
	// Nothing after the quote depends on what the string says.
	return &table.ContentClosers, nil
}

// simulateClose moves the state past the end of the string, as if some content that fits c
// had been read, and the quote. A real quote would not do: the string may be too short or
// not match yet, and other cursors would end with it. The caller must restore the snapshot.
func (s *state) simulateClose(c *cursor, keyOwner *thread) bool {
	if keyOwner == nil {
		// The value satisfies the cursor's owner, and no other thread.
		s.spend(int(s.live.len()))
		satisfied := s.resetSatisfied(s.live.len())
		satisfied[c.owner] = true
		return s.endValue(s.nText)
	}

	// The key counts as a new, other key of its owner. If the value depends on the key, then
	// splitClosers lets no tail get that far, and the root's conjunction merely fills the gap.
	t := *keyOwner
	placeholder := s.threads[0].item
	s.useOther(&t, cmp.Or(t.object.Uniform(), placeholder))
	lo := s.nThreads
	push(&s.threads, &s.nThreads, t)
	return s.awaitColon(lo)
}

// intersectFrom drops the tokens from an index on that are not among the sorted ones.
func intersectFrom(tokens []int32, from int, sorted []int32) []int32 {
	kept := slices.DeleteFunc(tokens[from:], func(token int32) bool {
		_, ok := slices.BinarySearch(sorted, token)
		return !ok
	})
	return tokens[:from+len(kept)]
}

// fillMidCharacter finds the tokens in the middle of an escape or a UTF-8 sequence. The
// table's classes do not hold there, since they assume a start between characters.
func (f filler) fillMidCharacter(l *vocab.Lexicon) {
	// Nor can a collisionFinder start here, so a text that may duplicate gets the plain walk.
	if slices.ContainsFunc(f.liveCursors(), func(c cursor) bool { return c.names == nil && c.mayDuplicate }) {
		f.List = l.All.Walk(vocab.Root, f.state, f.List)
		return
	}
	for _, c := range f.liveCursors() {
		if !f.spend(cursorWork) {
			return
		}
		if c.names != nil {
			f.fillNames(l.All, &c)
			continue
		}
		l.StringTable.AddMidCharacter(f.textLeft(&c), f.chars, f.Tokens)
		f.payForText()
	}
	// Only a token with a quote can leave the string, and those are few enough to walk.
	f.List = l.Quoted.Walk(vocab.Root, f.state, f.List)
}

// cursorWork is the least work of finding the tokens of one cursor.
const cursorWork = 2

// payForText accounts for finding the plain tokens of a text, with the walks that its pattern took.
func (f filler) payForText() {
	const textWork, nodesPerStep = 256, 2
	f.spend(textWork + f.Walked/nodesPerStep)
	f.Walked = 0
}
