package jsonmachine

import (
	"cmp"
	"slices"
	"unicode"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/regex"
	"github.com/flangeway/flangeway/internal/schema"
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
	if !f.pay(s.workOf(',')) {
		return false
	}
	switch s.mode {
	case inWord:
		return w.Try(s.word()[s.nText-s.start:])
	case inString:
		return f.finishString()
	case afterKey:
		return w.Try(":")
	case beforeKey:
		return w.Try(`"`)
	case objectStart:
		return w.Try("}") || (!f.isStuck() || f.guess()) && w.Try(`"`)
	case arrayStart:
		return w.Try("]") || (!f.isStuck() || f.guess()) && f.startValue()
	case beforeValue:
		return f.startValue()
	case inNumber:
		if !s.numberEnds() {
			return f.finishNumber()
		}
	}
	return w.TryAny("}]") || (!f.isStuck() || f.guess()) && w.Try(",")
}

// isSpent reports whether a completion has taken the work of two masks.
func (f finisher) isSpent() bool { return f.w.Effort/2 > f.budget.Work }

// pay reports whether the completion has room for more effort, and notes the limit if not.
func (f finisher) pay(effort int) bool {
	if !f.isSpent() {
		f.w.Effort += effort
	}
	return !f.isSpent() || f.Refuse(f.tooSlow())
}

// isStuck reports whether only a check keeps the container from ending.
func (f finisher) isStuck() bool {
	count := f.count
	if f.mode == inNumber {
		count++
	}
	return f.top().watched && slices.ContainsFunc(f.liveThreads(), func(t thread) bool {
		return t.array != nil && t.array.Ends(count, t.tally) || t.object != nil && t.tally == 0 && count >= t.object.Min
	})
}

// guess allows a few more members, which may satisfy a check but need not.
func (f finisher) guess() bool {
	const most = 24
	f.w.Guesses++
	return f.w.Guesses <= most
}

// best takes the cheapest move that the state allows.
func (f finisher) best(moves []move) bool {
	slices.SortStableFunc(moves, func(a, b move) int { return cmp.Compare(a.cost, b.cost) })
	if f.varies() && len(moves) > 1 {
		i := f.w.Random.IntN(len(moves))
		moves[0], moves[i] = moves[i], moves[0]
	}
	return slices.ContainsFunc(moves, func(m move) bool { return f.w.Try(m.text) })
}

// varies decides whether to leave the cheapest way at this choice.
func (f finisher) varies() bool {
	return f.w.Random != nil && f.top().watched && f.w.Random.IntN(2) == 0
}

func (f finisher) cost(t *schema.Conjunction) int {
	cost, effort := f.costs.of(t, f.budget.Work-f.w.Effort/2)
	f.w.Effort += 2 * (1 + effort)
	return cost
}

// after returns what it costs to end a thread's container once its item is there,
// as far as that tells the threads apart.
func (f finisher) after(t *thread) int {
	if f.live.hi-f.live.lo == 1 {
		return 0
	}
	if f.isSpent() {
		return 0 // the next step fails
	}
	if t.array != nil {
		return arrayCost(t.array, f.count+1, t.tally, f.cost)
	}
	f.w.Effort += len(t.object.Declared) / 8
	return objectCost(t.object, f.count+1, func(key int32) bool { return !f.isGiven(t, key) }, f.cost)
}

// startValue keeps only the thread that is cheapest to finish. With the others alive,
// the value could end for one of them, and bring the end no nearer.
func (f finisher) startValue() bool {
	if f.mode == arrayStart && !f.nextItem() {
		return false
	}
	var chosen thread
	var moves []move
	least := endless + 1
	for _, t := range f.liveThreads() {
		if t.wish().unique {
			f.w.Work += int(f.count)
		}
		t.item = cmp.Or(f.hint(&t), t.item)
		if !f.pay(startsEffort(t.item.Form())) {
			return false
		}
		mine, after := starts(t.item.Form(), f.takenNumbers(t.wish().unique), f.cost, f.pay), f.after(&t)
		for _, m := range mine {
			if add(m.cost, after) < least {
				chosen, moves, least = t, mine, add(m.cost, after)
			}
		}
	}
	if moves == nil {
		return false
	}
	lo := f.nThreads
	chosen.leader = 0
	push(&f.threads, &f.nThreads, chosen)
	f.adoptThreads(lo)
	if numbers := chosen.item.Form().Numbers; numbers != nil && f.varies() {
		if text := numbers[0].Guess(f.w.Random); numbers[0].Starts([]byte(text[:1]), nil) && f.w.Try(text) {
			return true
		}
	}
	return f.best(moves)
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
		rest := c.number.ShortestWithin(f.scalarText(), f.takenNumbers(c.wary), f.pay)
		if !f.pay(0) {
			return false
		}
		moves = append(moves, move{rest, add(len(rest), f.afterValue(&c))})
	}
	return f.best(moves)
}

// afterValue is [finisher.after] for the cheapest of the threads that a cursor serves.
func (f finisher) afterValue(c *cursor) int {
	least := endless
	f.w.Effort += int(f.live.hi-f.live.lo) / 8
	for _, t := range f.liveThreads() {
		if t.leader == c.owner {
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
		if !f.pay(int(c.hi-c.lo) / 8) {
			return false
		}
		if f.isKey {
			moves = f.appendKeyMoves(moves, &c)
		} else {
			moves = f.appendValueMoves(moves, &c)
		}
	}
	return f.best(moves) || !f.chars.Between() && f.w.TryAny(partsOfCharacters)
}

func (f finisher) appendValueMoves(moves []move, c *cursor) []move {
	after := f.afterValue(c)
	if c.names == nil {
		return f.appendTextMoves(moves, c, after)
	}
	// Among a few names it is worth asking which has the fewest tokens.
	const few = 32
	best, least := "", endless
	for i := c.lo; i < c.hi; i++ {
		rest := c.names.Spelled[i][f.nText-f.start:]
		size := len(rest)
		if n := c.hi - c.lo; 1 < n && n <= few && len(rest) <= f.w.Room {
			size += 1000 * f.w.Tokens(rest[:len(rest)-1])
		}
		if (size < least || f.varies()) && f.hasName(c, span{i, i + 1}) {
			best, least = rest, size
		}
	}
	return append(moves, move{best, add(len(best), after)})
}

// appendKeyMoves prefers a required key, which has to be paid for anyway.
func (f finisher) appendKeyMoves(moves []move, c *cursor) []move {
	t := f.keyOwner(c)
	o, after := t.object, f.after(t)
	known, at := c.span, int(f.nText-f.start)
	if c.names == nil {
		if !f.chars.Between() {
			return moves
		}
		key := f.keySoFar()
		known, at = namesWith(&o.Names, key), len(key)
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
		key := f.keySoFar()
		if _, isKnown := o.Find(key); !isKnown && c.text.Skip(f.run).Ends() {
			if value, _ := o.OtherValue(key); value != nil {
				moves = append(moves, move{`"`, add(after, add(len(`,"":`), f.cost(value)))})
			}
		}
		moves = f.appendTextMoves(moves, c, add(after, otherCost(o, f.cost)))
	}
	f.w.Effort += 8 * len(optional)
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
	left := c.text.Skip(f.run)
	if left.Ends() && !f.isKey {
		moves = append(moves, move{`"`, after})
	}
	mustBeNew := f.isKey || f.hasUniqueItems()
	// Letters and digits are spelt in the fewest tokens, so they come first in a tie.
	for _, span := range [...]regex.Range{{Lo: 'a', Hi: 'z'}, {Lo: '0', Hi: '9'}, {Lo: ' ', Hi: '~'}, {Hi: unicode.MaxRune}} {
		left.Edges(span, func(chars regex.Range, next schema.Text) bool {
			cost, r := add(after, 1+textCost(next)), chars.Lo
			// A character along a string that is taken costs at least one more after it.
			for ; mustBeNew && r <= chars.Hi && f.isOnTakenPath(f.keyOwner(c), jsonvalue.AppendChar(f.keySoFar(), r)); r++ {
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
