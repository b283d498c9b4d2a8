package jsonmachine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/schema/decimal"
)

// A finisher takes one step towards the nearest end of the text. It proposes moves
// by their cost, and leaves it to the state to refuse those that will not do. Its
// caller goes back afterwards, so it may drop the alternatives that it does not want.
type finisher struct {
	*state
	w *machine.Writer
}

// Finish implements [machine.State].
func (s *state) Finish(w *machine.Writer) bool {
	f := finisher{s, w}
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
	slices.SortStableFunc(moves, func(a, b move) int { return cmp.Or(cmp.Compare(a.cost, b.cost), cmp.Compare(a.uses, b.uses)) })
	varies := f.varies()
	if varies && len(moves) > 1 {
		i := f.w.Random.IntN(len(moves))
		// A control character would do, but nobody wants to be given one.
		if !strings.HasPrefix(moves[i].text, `\u`) {
			moves[0], moves[i] = moves[i], moves[0]
		}
	}
	for _, m := range moves {
		if f.w.Try(m.text) {
			return true
		}
	}
	return false
}

// varies draws whether to leave the cheapest way at this choice. That can only help where a
// check may refuse the cheapest text, or that may be a duplicate.
func (f finisher) varies() bool {
	if f.w.Random == nil || !f.top().validateOnClose && f.w.Retries == 0 {
		return false
	}
	return f.w.Random.IntN(2) == 0
}

// cost is [costs.of], within the effort that the completion has left.
func (f finisher) cost(t *schema.Conjunction) int {
	cost, effort := f.machine.costs.of(f.Meter, t, f.budget.Work-f.w.Effort/masksPerCompletion)
	f.w.Effort += masksPerCompletion * (1 + effort)
	return cost
}

func (f finisher) estimator() estimator { return estimator{f.Meter, f.cost, f.pay} }

// isCircling reports whether the value that is next would lie in several that the completion has
// begun for the same conjunction. A shortest value has none, but costs do not know which of the
// cheap values are taken, and so may lead round for ever.
func (f finisher) isCircling(item *schema.Conjunction) bool {
	const allowed, farthest = 2, 64
	begun, count := f.nText-int32(len(f.w.Text)), 0
	for n, open := 0, f.top(); n < farthest && open.depth > 0 && open.start >= begun; n, open = n+1, &f.frames[open.parent] {
		if f.threads[open.live.lo].item == item {
			count++
		}
	}
	return count > allowed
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
		return f.estimator().arrayCost(t.array, f.count+1, t.tally)
	}
	f.w.Effort += len(t.object.Declared) / entriesPerStep
	return f.estimator().objectCost(t.object, f.count+1, func(key int32) bool { return !f.isGiven(t, key) })
}

// startValue keeps only the thread that is cheapest to finish. With the others alive,
// the value could end for one of them, and bring the end no nearer.
func (f finisher) startValue() bool {
	if f.mode == beforeValue && f.count > 0 && f.hasUniqueContainers() {
		f.w.AllowRetries()
	}
	if f.mode == arrayStart {
		if !f.nextItem() {
			return false
		}
	}
	var chosen thread
	var moves []move
	least := infinite + 1
	for _, t := range f.liveThreads() {
		t.item = cmp.Or(f.hint(&t), t.item)
		own := f.starts(&t)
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
	if numbers := chosen.item.Form(f.Meter).Numbers; numbers != nil {
		if f.tryRandomNumber(numbers[0]) {
			return true
		}
	}
	start := len(f.w.Text)
	ok := f.best(moves)
	if f.mode == inNumber && chosen.valueConstraint().unique {
		f.w.LastNumber = string(f.w.Text[start:])
	}
	return ok
}

// hasUniqueContainers reports whether the next item may be a container that must be a new one.
func (f finisher) hasUniqueContainers() bool {
	return slices.ContainsFunc(f.liveThreads(), func(t thread) bool {
		form := t.item.Form(f.Meter)
		return t.valueConstraint().unique && (form.Arrays != nil || form.Objects != nil)
	})
}

// starts lists the ways to start a thread's item.
func (f finisher) starts(t *thread) []move {
	const manyItems, circlingCost = 16, 1 << 20
	form, unique := t.item.Form(f.Meter), t.valueConstraint().unique
	if unique && form.Numbers != nil {
		// The search for the shortest number goes past all that are taken, so among many the
		// next one will do.
		if f.count >= manyItems && f.w.LastNumber != "" {
			for _, number := range form.Numbers {
				if text := number.Following(f.w.LastNumber, f.numbersToAvoid(unique)); text != "" && spells(form, text) {
					return []move{{text: text, cost: len(text)}}
				}
			}
		}
		f.w.Work += int(f.count)
	}
	if !f.pay(startsEffort(form)) {
		return nil
	}
	moves := f.estimator().starts(form, f.numbersToAvoid(unique))
	if (form.Arrays != nil || form.Objects != nil) && f.isCircling(t.item) {
		f.w.Guesses++
		for i, m := range moves {
			if m.text == "[" || m.text == "{" {
				moves[i].cost = add(m.cost, circlingCost)
			}
		}
	}
	return moves
}

// tryRandomNumber sometimes writes a number other than the shortest, which a check may refuse.
func (f finisher) tryRandomNumber(number *decimal.Spelling) bool {
	if !f.varies() {
		return false
	}
	text := number.Guess(f.w.Random, 99+4*f.w.Retries)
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
		moves = append(moves, move{text: rest, cost: add(len(rest), f.afterValue(&c))})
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
