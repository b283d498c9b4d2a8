package jsonmachine

import (
	"cmp"
	"slices"
	"unicode"

	"github.com/flangeway/flangeway/internal/jsonvalue"
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/regex"
	"github.com/flangeway/flangeway/internal/schema"
)

// A finisher takes one step towards the nearest end of the text. It proposes moves
// by their cost, and leaves it to the state to refuse those that will not do.
type finisher struct {
	*state
	w     *machine.Writer
	costs *costs
}

// Finish implements [machine.State].
func (s *state) Finish(w *machine.Writer) bool {
	f := finisher{s, w, &s.machine.costs}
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
		return w.TryAny(`}"`)
	case arrayStart:
		return w.Try("]") || f.startValue()
	case beforeValue:
		return f.startValue()
	case inNumber:
		if !s.numberEnds() {
			return w.Digit(s.numberEnds)
		}
	}
	// Where a check refuses the end, more members may satisfy it, but need not.
	const mostGuesses = 24
	return w.TryAny("}]") || (!f.isStuck() || f.guess(mostGuesses)) && w.Try(",")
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

func (f finisher) guess(most int) bool {
	f.w.Guesses++
	return f.w.Guesses <= most
}

// best takes the cheapest move that the state allows.
func (f finisher) best(moves []move) bool {
	slices.SortStableFunc(moves, func(a, b move) int { return cmp.Compare(a.cost, b.cost) })
	return slices.ContainsFunc(moves, func(m move) bool {
		if m.text == "" {
			return f.w.Digit(f.numberEnds)
		}
		return f.w.Try(m.text)
	})
}

func (f finisher) cost(t *schema.Term) int {
	f.costs.mu.Lock()
	defer f.costs.mu.Unlock()
	return f.costs.of(t)
}

// after returns what it costs to end a thread's container once its item is there,
// as far as that tells the threads apart.
func (f finisher) after(t *thread) int {
	if f.live.hi-f.live.lo == 1 {
		return 0
	}
	if t.array != nil {
		return arrayCost(t.array, f.count+1, t.tally, f.cost)
	}
	return objectCost(t.object, f.count+1, func(key int32) bool { return !f.isGiven(t, key) }, f.cost)
}

func (f finisher) startValue() bool {
	var moves []move
	before := f.place
	if f.mode == beforeValue || f.nextItem() {
		for _, t := range f.liveThreads() {
			after := f.after(&t)
			for _, m := range starts(t.item.Form(), f.cost) {
				moves = append(moves, move{m.text, add(m.cost, after)})
			}
		}
	}
	f.restore(&before)
	return f.best(moves)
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
		if f.isKey {
			moves = f.appendKeyMoves(moves, &c)
		} else {
			moves = f.appendValueMoves(moves, &c)
		}
	}
	return f.best(moves) || !f.chars.Between() && f.w.TryAny(partsOfCharacters)
}

func (f finisher) appendValueMoves(moves []move, c *cursor) []move {
	after := 0
	if f.live.hi-f.live.lo > 1 {
		after = endless
		for _, t := range f.liveThreads() {
			if t.leader == c.owner {
				after = min(after, f.after(&t))
			}
		}
	}
	if c.names == nil {
		return f.appendTextMoves(moves, c, after)
	}
	best := move{cost: endless + 1}
	for i := c.lo; i < c.hi; i++ {
		if rest := c.names.Spelled[i][f.nText-f.start:]; add(len(rest), after) < best.cost && f.hasName(c, span{i, i + 1}) {
			best = move{rest, add(len(rest), after)}
		}
	}
	return append(moves, best)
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
		moves = f.appendTextMoves(moves, c, add(after, otherCost(o, f.cost)))
	}
	for _, i := range optional {
		moves = append(moves, move{o.Spelled[i][at:], add(after, memberCost(o, i, f.cost)-at)})
	}
	return moves
}

// appendTextMoves proposes the quote, and characters that lead towards a match.
func (f finisher) appendTextMoves(moves []move, c *cursor, after int) []move {
	if !f.chars.Between() {
		return moves
	}
	left := c.text.Skip(f.run)
	if left.Ends() {
		moves = append(moves, move{`"`, after})
	}
	// Letters and digits are spelt in the fewest tokens.
	for rank, span := range [...]regex.Range{{Lo: 'a', Hi: 'z'}, {Lo: '0', Hi: '9'}, {Lo: ' ', Hi: '~'}, {Hi: unicode.MaxRune}} {
		left.Edges(span, func(chars regex.Range, next schema.Text) bool {
			// A string that must be new may need any character, but seldom a late one.
			last := chars.Lo
			if c.wary {
				last = min(chars.Hi, chars.Lo+rune(f.count))
			}
			for r := chars.Lo; r <= last; r++ {
				moves = append(moves, move{string(jsonvalue.AppendChar(nil, r)), add(after, 1+textCost(next)+rank/3)})
			}
			return true
		})
	}
	return moves
}
