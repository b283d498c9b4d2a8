package jsonmachine

import (
	"math/bits"
	"slices"
	"unicode"

	"github.com/flangeway/flangeway/internal/regex"
	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// This file is the part of a [finisher] that ends keys and strings.

// partsOfCharacters are the bytes that can follow in an escape or a UTF-8 sequence.
var partsOfCharacters = func() string {
	bytes := []byte(`n"\/tbfr0123456789acdeu`)
	for b := 0x80; b < 0xC0; b++ {
		bytes = append(bytes, byte(b))
	}
	return string(bytes)
}()

func (f finisher) finishString() bool {
	var moves []move
	for _, c := range f.liveCursors() {
		if !f.pay(1) {
			return false
		}
		if f.isKey {
			moves = f.appendKeyMoves(moves, &c)
		} else {
			moves = f.appendValueMoves(moves, &c)
		}
	}
	if f.best(moves) {
		return true
	}
	if f.chars.Between() {
		return false
	}
	// A text proposes only whole characters, so the one under way is finished by trial.
	return f.w.TryAny(partsOfCharacters)
}

// appendValueMoves proposes the shortest name that a cursor can still become, or a step in its text.
func (f finisher) appendValueMoves(moves []move, c *cursor) []move {
	after := f.afterValue(c)
	if c.names == nil {
		left := f.textLeft(c)
		if left.Ends() && f.chars.Between() {
			moves = append(moves, move{text: `"`, cost: after})
		}
		return f.appendTextMoves(moves, c, left, after)
	}
	f.w.Effort += int(c.span.len()) / entriesPerStep
	// Among a few names it is worth asking which has the fewest tokens.
	const few = 32
	const tokenWeight = 1000 // so that bytes only break a tie
	best, least := "", infinite
	for i := c.lo; i < c.hi; i++ {
		rest := c.names.Spelled[i][f.nText-f.start:]
		size := len(rest)
		if n := c.span.len(); 1 < n && n <= few && len(rest) <= f.w.Room {
			size += tokenWeight * f.w.Tokens(rest[:len(rest)-1])
		}
		isPreferred := size < least
		if !isPreferred {
			isPreferred = f.varies()
		}
		if !isPreferred {
			continue
		}
		if f.hasName(c, span{i, i + 1}) {
			best, least = rest, size
		}
	}
	return append(moves, move{text: best, cost: add(len(best), after)})
}

// appendKeyMoves prefers a required key, which has to be paid for anyway.
func (f finisher) appendKeyMoves(moves []move, c *cursor) []move {
	t := f.keyOwner(c)
	o := t.object
	after := f.after(t)
	known, at := c.span, int(f.nText-f.start)
	if c.names == nil {
		if !f.chars.Between() {
			return moves
		}
		// A cursor with a text may become a known key too.
		key := f.seenPrefix()
		known = namesWith(&o.Names, key)
		at = len(key)
	}
	if i, ok := f.firstRequired(t, known); ok {
		return append(moves, move{text: o.Spelled[i][at:], cost: after - 1})
	}
	e := f.estimator()
	if c.names == nil {
		moves = f.appendOtherKeyMoves(moves, c, o, after)
	}
	const effortPerKey = 8
	f.w.Effort += int(known.len()) / entriesPerStep
	for i := known.lo; i < known.hi; i++ {
		if f.anyOpen(t, span{i, i + 1}) {
			f.w.Effort += effortPerKey
			moves = append(moves, move{text: o.Spelled[i][at:], cost: add(after, e.memberCost(o, i)-at)})
		}
	}
	return moves
}

// firstRequired returns the first of some known keys that is required, and can be given now.
func (f finisher) firstRequired(t *thread, keys span) (int32, bool) {
	for i := keys.lo; i < keys.hi; i = (i | 63) + 1 {
		if word := f.openKeys(t, i/64) & t.object.Required[i/64] >> (i % 64); word != 0 {
			i += int32(bits.TrailingZeros64(word))
			return i, i < keys.hi
		}
	}
	return 0, false
}

// appendOtherKeyMoves proposes the quote, and characters that lead towards each kind of other key.
func (f finisher) appendOtherKeyMoves(moves []move, c *cursor, o *schema.Object, after int) []move {
	e, left := f.estimator(), f.textLeft(c)
	key := slices.Clone(f.seenPrefix())
	if _, isKnown := o.Find(key); !isKnown && left.Ends() {
		if value := o.OtherValue(f.Meter, key); value != nil {
			moves = append(moves, move{text: `"`, cost: add(after, e.otherCost(value))})
		}
	}
	if o.Uniform() != nil {
		return f.appendTextMoves(moves, c, left, add(after, e.otherCost(o.Uniform())))
	}
	for _, kind := range o.KeyKinds(f.Meter) {
		rest, fits := kind.Keys, true
		f.w.Effort += 1 + len(key)/entriesPerStep
		for r := range jsonvalue.Chars(key) {
			if rest, fits = rest.Next(f.Meter, r); !fits {
				break
			}
		}
		// A kind whose keys are all taken would only lead to a key of another.
		if fits && f.anyUnseen(rest, f.keyOwner(c), f.seenPrefix()) {
			moves = f.appendTextMoves(moves, c, rest, add(after, e.otherCost(kind.Value)))
		}
	}
	// The kinds may not be all, so any way on is better than none.
	return f.appendTextMoves(moves, c, left, infinite/2)
}

// Letters and digits are spelt in the fewest tokens, so they come first in a tie.
var plainFirst = [...]regex.Range{{Lo: 'a', Hi: 'z'}, {Lo: '0', Hi: '9'}, {Lo: ' ', Hi: '~'}, {Hi: unicode.MaxRune}}

// appendTextMoves proposes characters that lead towards a match of what is left of a cursor's text.
func (f finisher) appendTextMoves(moves []move, c *cursor, left schema.Text, after int) []move {
	if !f.chars.Between() {
		return moves
	}
	mustBeNew := f.isKey || f.hasUniqueItems()
	for _, span := range plainFirst {
		left.Edges(f.Meter, span, func(chars regex.Range, next schema.Text) bool {
			cost := add(after, 1+f.estimator().textCost(next))
			if mustBeNew {
				moves = f.appendNewChars(moves, c, chars, cost)
			} else {
				moves = append(moves, move{text: string(jsonvalue.AppendChar(nil, chars.Lo)), cost: cost})
			}
			return true
		})
	}
	return moves
}

// appendNewChars proposes some of a range of characters for a string that must be a new one. A
// character along a seen string or a known key may need more after it, so the first that leaves
// them all is best. Failing that, the least used keeps the strings short, and the search too.
func (f finisher) appendNewChars(moves []move, c *cursor, chars regex.Range, cost int) []move {
	const mostTried = 128
	for r := chars.Lo; r <= min(chars.Hi, chars.Lo+mostTried); r++ {
		prefix := jsonvalue.AppendChar(f.seenPrefix(), r)
		spelled := string(jsonvalue.AppendChar(nil, r))
		if !f.startsSeenOrKnown(f.keyOwner(c), prefix) {
			return append(moves, move{text: spelled, cost: cost})
		}
		moves = append(moves, move{spelled, add(cost, 1), f.seenWith(prefix)})
	}
	return moves
}
