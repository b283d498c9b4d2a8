package jsonmachine

import (
	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/schema/decimal"
)

// This file reads a scalar with its cursors, and hands the end of any value back to the
// threads that were waiting for it.

// A valueConstraint is all that a thread asks of the next value. Threads with the same one
// have one representative, and the value is read once for them all. Without that, the
// threads of a recursive schema would multiply at each level.
type valueConstraint struct {
	item   *schema.Conjunction
	unique bool // it must differ from the items before it
}

func (t *thread) valueConstraint() valueConstraint {
	return valueConstraint{t.item, t.array != nil && t.array.Unique}
}

// chooseRepresentatives is for threads that were just made, and so may still be changed.
func (s *state) chooseRepresentatives() {
	threads := s.liveThreads()
	if len(threads) == 1 {
		threads[0].representative = 0
		return
	}
	if s.representatives == nil {
		s.representatives = map[valueConstraint]int32{}
	}
	clear(s.representatives)
	for i := range threads {
		if i > 0 && threads[i].valueConstraint() == threads[i-1].valueConstraint() {
			threads[i].representative = threads[i-1].representative
			continue
		}
		representative, ok := s.representatives[threads[i].valueConstraint()]
		if !ok {
			representative = int32(i)
			s.representatives[threads[i].valueConstraint()] = representative
		}
		threads[i].representative = representative
	}
}

// beginValue takes the first byte of a value, for threads that have their items.
func (s *state) beginValue(b byte) bool {
	if b == '{' || b == '[' {
		return s.beginContainer(b)
	}
	s.start = s.nText - 1
	s.scalar.lo = s.scalar.hi
	switch b {
	case '"':
		s.beginString(asValue)
	case 't', 'f', 'n':
		s.mode = inLiteral
	default:
		var ok bool
		s.part, ok = decimal.Nothing.Step(b)
		if !ok {
			return false
		}
		s.mode = inNumber
	}
	for i, t := range s.liveThreads() {
		if int(s.scalar.len()) > s.budget.Alternatives {
			return s.Refuse(s.alternativesError())
		}
		if t.representative == int32(i) {
			s.addCursors(cursor{owner: t.representative, mayDuplicate: s.mayDuplicate(&t)}, t.item.Form(s.Meter), b)
		}
	}
	return s.scalar.lo < s.scalar.hi
}

// addCursors adds a cursor like c for each scalar of the form that starts with b.
func (s *state) addCursors(c cursor, form *schema.Form, b byte) {
	switch {
	case !form.First.Has(b), form == schema.Unbuilt:
		// No value of the form starts so.
	case s.mode == inString:
		s.addStringCursors(c, form.Names, form.Texts)
	case s.mode == inLiteral:
		if !c.mayDuplicate || !s.hasSeen([]byte(s.literal())) {
			push(&s.cursors, &s.scalar.hi, c)
		}
	default:
		for _, c.number = range form.Numbers {
			if s.numberFits(&c) {
				push(&s.cursors, &s.scalar.hi, c)
			}
		}
	}
}

// scalarText returns the scalar so far, without a string's opening quote.
func (s *state) scalarText() []byte { return s.text[s.start:s.nText] }

// literal returns all of the literal under way, which its first byte decides.
func (s *state) literal() string {
	switch s.text[s.start] {
	case 't':
		return "true"
	case 'f':
		return "false"
	}
	return "null"
}

func (s *state) stepLiteral(b byte) bool {
	literal, length := s.literal(), int(s.nText-s.start)
	if b != literal[length-1] {
		return false
	}
	if length < len(literal) {
		return true
	}
	// The cursors were chosen by the first byte, so all are satisfied.
	return s.endScalar(func(*cursor) bool { return true })
}

func (s *state) stepNumber(part decimal.Part) bool {
	s.part = part
	return s.advance(s.numberFits)
}

// numberFits reports whether the text so far starts a number that a cursor allows.
func (s *state) numberFits(c *cursor) bool {
	if !s.spend(c.number.Effort()) {
		return false
	}
	return c.number.Starts(s.scalarText(), s.numbersToAvoid(c.mayDuplicate))
}

func (s *state) endNumber() bool {
	if !s.part.IsDigit() {
		return false // No number ends with a sign, a point or an e.
	}
	return s.endScalar(func(c *cursor) bool {
		if !s.spend(c.number.Effort()) {
			return false
		}
		return c.number.Ends(s.scalarText())
	})
}

// advance keeps the cursors that step allows, as it has changed them, and reports whether
// any is left. step is given copies, since an earlier snapshot may still need the old ones.
func (s *state) advance(step func(*cursor) bool) bool {
	old := s.scalar
	unchanged := true
	for i := old.lo; i < old.hi; i++ {
		push(&s.cursors, &s.scalar.hi, s.cursors[i])
		c, before := &s.cursors[s.scalar.hi-1], &s.cursors[i]
		if !step(c) {
			s.scalar.hi--
			unchanged = false
		} else if c.span != before.span || c.mayDuplicate != before.mayDuplicate || c.text.Content != before.text.Content {
			unchanged = false
		}
	}
	s.scalar.lo = old.hi
	if unchanged {
		s.scalar = old // Drop the copies, so that the arena does not grow with every byte.
	}
	return s.scalar.lo < s.scalar.hi
}

// resetSatisfied clears the record of which of so many threads the value that is ending fits.
// The caller fills it in for the representatives, and endValue reads it.
func (s *state) resetSatisfied(threads int32) []bool {
	s.satisfied = append(s.satisfied[:0], make([]bool, threads)...)
	return s.satisfied
}

// endScalar ends the value for the owners of the cursors that ends accepts.
func (s *state) endScalar(ends func(*cursor) bool) bool {
	satisfied := s.resetSatisfied(s.live.len())
	for i := s.scalar.lo; i < s.scalar.hi; i++ {
		c := &s.cursors[i]
		if !satisfied[c.owner] {
			satisfied[c.owner] = ends(c)
		}
	}
	if s.mode == inString {
		return s.endValue(s.start - 1) // with the opening quote
	}
	return s.endValue(s.start)
}

// endValue keeps the threads whose representative was satisfied by the value that began at start.
func (s *state) endValue(start int32) bool {
	s.repeated = false
	if s.top().validateOnClose {
		if !s.noteItem(s.text[start:s.nText]) {
			return false
		}
	}
	s.count++
	s.run = 0
	s.mode = afterValue
	if s.frame == 0 {
		s.mode = done
	}
	return s.keepThreads(func(t *thread) bool {
		isDuplicate := s.repeated && t.valueConstraint().unique
		return s.satisfied[t.representative] && !isDuplicate
	})
}

// keepThreads drops the threads that fail a test, and reports whether any is left.
func (s *state) keepThreads(keep func(*thread) bool) bool {
	if s.live.len() == 1 {
		return keep(&s.threads[s.live.lo])
	}
	lo := s.nThreads
	for i := s.live.lo; i < s.live.hi; i++ {
		if keep(&s.threads[i]) {
			push(&s.threads, &s.nThreads, s.threads[i])
		}
	}
	if s.nThreads-lo == s.live.len() {
		s.nThreads = lo // All are kept, so the copies are not needed.
		return true
	}
	return s.adoptThreads(lo)
}
