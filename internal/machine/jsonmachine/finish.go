package jsonmachine

import (
	"cmp"
	"slices"
	"unicode"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/regex"
	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/schema/decimal"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// A finisher takes one step towards the nearest end of the text. It proposes moves
// by their cost, and leaves it to the state to refuse those that will not do. Its
// caller goes back afterwards, so it may drop the alternatives that it does not want.
type finisher struct {
	*state
	w     *machine.Writer
	costs *costs
}

// Finish implements [machine.State].
func (s *state) Finish(w *machine.Writer) bool {
	f := finisher{s, w, &s.machine.costs}
	if !f.pay(s.workOf(',')) { // as for a byte that concerns all alternatives
		return false
	}
	switch s.mode {
	case inLiteral:
		return w.Try(s.literal()[s.nText-s.start:])
	case inString:
		return f.finishString()
	case afterKey:
		return w.Try(":")
	case beforeKey:
		return w.Try(`"`)
	case objectStart:
		if w.Try("}") {
			return true
		}
		if !f.mayAddMember() {
			return false
		}
		return w.Try(`"`)
	case arrayStart:
		if w.Try("]") {
			return true
		}
		if !f.mayAddMember() {
			return false
		}
		return f.startValue()
	case beforeValue:
		return f.startValue()
	case inNumber:
		if !s.numberEnds() {
			return f.finishNumber()
		}
	}
	// A value has ended, or is a number that the next byte can end.
	if w.TryAny("}]") {
		return true
	}
	if !f.mayAddMember() {
		return false
	}
	return w.Try(",")
}

// A completion may take the work of this many masks.
const masksPerCompletion = 2

// Looking at this many names, keys or threads counts as one step of effort.
const entriesPerStep = 8

// isSpent reports whether a completion has taken all the effort that it may.
func (f finisher) isSpent() bool { return f.w.Effort/masksPerCompletion > f.budget.Work }

// pay reports whether the completion has room for more effort, and notes the limit if not.
func (f finisher) pay(effort int) bool {
	if !f.isSpent() {
		f.w.Effort += effort
	}
	if f.isSpent() {
		return f.Refuse(f.workLimitError())
	}
	return true
}

// isStuck reports whether only a check keeps the container from ending.
func (f finisher) isStuck() bool {
	count := f.count
	if f.mode == inNumber {
		count++ // The number is not counted until the byte after it.
	}
	return f.top().validateOnClose && slices.ContainsFunc(f.liveThreads(), func(t thread) bool {
		arrayEnds := t.array != nil && t.array.Ends(count, t.tally)
		objectEnds := t.object != nil && t.tally == 0 && count >= t.object.Min
		return arrayEnds || objectEnds
	})
}

// mayAddMember reports whether to go on with a container that cannot end here. If it lacks
// members, one more surely helps. If only a check refuses it, one more is a guess, and a
// completion has only a few of those.
func (f finisher) mayAddMember() bool {
	if !f.isStuck() {
		return true
	}
	const maxGuesses = 24
	f.w.Guesses++
	return f.w.Guesses <= maxGuesses
}

// best takes the cheapest move that the state allows.
func (f finisher) best(moves []move) bool {
	slices.SortStableFunc(moves, func(a, b move) int { return cmp.Compare(a.cost, b.cost) })
	varies := f.varies()
	if varies && len(moves) > 1 {
		i := f.w.Random.IntN(len(moves))
		moves[0], moves[i] = moves[i], moves[0]
	}
	for _, m := range moves {
		if f.w.Try(m.text) {
			return true
		}
	}
	return false
}

// varies draws whether to leave the cheapest way at this choice. That can only help where a
// check may refuse the cheapest text.
func (f finisher) varies() bool {
	if f.w.Random == nil || !f.top().validateOnClose {
		return false
	}
	return f.w.Random.IntN(2) == 0
}

// cost is [costs.of], within the effort that the completion has left.
func (f finisher) cost(t *schema.Conjunction) int {
	cost, effort := f.costs.of(t, f.budget.Work-f.w.Effort/masksPerCompletion)
	f.w.Effort += masksPerCompletion * (1 + effort)
	return cost
}

// after returns what it costs to end a thread's container once its item is there,
// as far as that tells the threads apart.
func (f finisher) after(t *thread) int {
	if f.live.len() == 1 {
		return 0
	}
	if f.isSpent() {
		return 0 // the next step fails
	}
	if t.array != nil {
		return arrayCost(t.array, f.count+1, t.tally, f.cost)
	}
	f.w.Effort += len(t.object.Declared) / entriesPerStep
	return objectCost(t.object, f.count+1, func(key int32) bool { return !f.isGiven(t, key) }, f.cost)
}

// startValue keeps only the thread that is cheapest to finish. With the others alive,
// the value could end for one of them, and bring the end no nearer.
func (f finisher) startValue() bool {
	if f.mode == arrayStart {
		if !f.nextItem() {
			return false
		}
	}
	var chosen thread
	var moves []move
	least := infinite + 1
	for _, t := range f.liveThreads() {
		if t.valueConstraint().unique {
			f.w.Work += int(f.count)
		}
		t.item = cmp.Or(f.hint(&t), t.item)
		if !f.pay(startsEffort(t.item.Form())) {
			return false
		}
		own := starts(t.item.Form(), f.numbersToAvoid(t.valueConstraint().unique), f.cost, f.pay)
		after := f.after(&t)
		for _, m := range own {
			if total := add(m.cost, after); total < least {
				chosen = t
				moves = own
				least = total
			}
		}
	}
	if moves == nil {
		return false
	}
	lo := f.nThreads
	chosen.representative = 0
	push(&f.threads, &f.nThreads, chosen)
	f.adoptThreads(lo)
	if numbers := chosen.item.Form().Numbers; numbers != nil {
		if f.tryRandomNumber(numbers[0]) {
			return true
		}
	}
	return f.best(moves)
}

// tryRandomNumber sometimes writes a number other than the shortest, which a check may refuse.
func (f finisher) tryRandomNumber(number *decimal.Spelling) bool {
	if !f.varies() {
		return false
	}
	text := number.Guess(f.w.Random)
	if !number.Starts([]byte(text[:1]), nil) {
		return false
	}
	return f.w.Try(text)
}

// hint returns a part of a thread's item that a check is known to look for, or nil.
func (f finisher) hint(t *thread) *schema.Conjunction {
	var item *schema.Conjunction
	var hints []*schema.Conjunction
	if t.array != nil {
		item, hints = t.array.Hints()
	} else if t.object != nil {
		item, hints = t.object.Hints()
	}
	if len(hints) == 0 || item != t.item {
		return nil
	}
	return hints[int(f.count)%len(hints)]
}

func (f finisher) finishNumber() bool {
	var moves []move
	for _, c := range f.liveCursors() {
		rest := c.number.ShortestWithin(f.scalarText(), f.numbersToAvoid(c.mayDuplicate), f.pay)
		if !f.pay(0) {
			return false
		}
		moves = append(moves, move{rest, add(len(rest), f.afterValue(&c))})
	}
	return f.best(moves)
}

// afterValue is [finisher.after] for the cheapest of the threads that a cursor serves.
func (f finisher) afterValue(c *cursor) int {
	least := infinite
	f.w.Effort += int(f.live.len()) / entriesPerStep
	for _, t := range f.liveThreads() {
		if t.representative == c.owner {
			least = min(least, f.after(&t))
		}
	}
	return least
}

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
		if !f.pay(int(c.span.len()) / entriesPerStep) {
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
		return f.appendTextMoves(moves, c, after)
	}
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
	return append(moves, move{best, add(len(best), after)})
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
	var optional []int32
	for i := known.lo; i < known.hi; i++ {
		if !f.anyOpen(t, span{i, i + 1}) {
			continue
		}
		if schema.HasBit(o.Required, i) {
			return append(moves, move{o.Spelled[i][at:], after - 1})
		}
		optional = append(optional, i)
	}
	if c.names == nil {
		// A key that ends here has its own value, which may be far dearer than most.
		key := f.seenPrefix()
		if _, isKnown := o.Find(key); !isKnown && f.textLeft(c).Ends() {
			if value, _ := o.OtherValue(key); value != nil {
				moves = append(moves, move{`"`, add(after, add(len(`,"":`), f.cost(value)))})
			}
		}
		moves = f.appendTextMoves(moves, c, add(after, otherCost(o, f.cost)))
	}
	const effortPerKey = 8
	f.w.Effort += effortPerKey * len(optional)
	for _, i := range optional {
		moves = append(moves, move{o.Spelled[i][at:], add(after, memberCost(o, i, f.cost)-at)})
	}
	return moves
}

// appendTextMoves proposes a value's quote, and characters that lead towards a match.
func (f finisher) appendTextMoves(moves []move, c *cursor, after int) []move {
	if !f.chars.Between() {
		return moves
	}
	left := f.textLeft(c)
	if left.Ends() && !f.isKey {
		moves = append(moves, move{`"`, after})
	}
	mustBeNew := f.isKey || f.hasUniqueItems()
	// Letters and digits are spelt in the fewest tokens, so they come first in a tie.
	for _, span := range [...]regex.Range{{Lo: 'a', Hi: 'z'}, {Lo: '0', Hi: '9'}, {Lo: ' ', Hi: '~'}, {Hi: unicode.MaxRune}} {
		left.Edges(span, func(chars regex.Range, next schema.Text) bool {
			cost := add(after, 1+textCost(next))
			r := chars.Lo
			// A character along a seen string or a known key may need one more after it, so go on
			// to the first that leaves them all.
			for ; mustBeNew && r <= chars.Hi && f.startsSeenOrKnown(f.keyOwner(c), jsonvalue.AppendChar(f.seenPrefix(), r)); r++ {
				moves = append(moves, move{string(jsonvalue.AppendChar(nil, r)), cost + 1})
				f.w.Work++
			}
			if r <= chars.Hi {
				moves = append(moves, move{string(jsonvalue.AppendChar(nil, r)), cost})
			}
			return true
		})
	}
	return moves
}
