package jsonmachine

import (
	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/schema/decimal"
)

// A wish is all that a thread asks of the next value. Threads with the same wish
// follow one leader, and the value is read once for them all. Without that, the
// threads of a recursive schema would multiply at each level.
type wish struct {
	item   *schema.Conjunction
	unique bool
}

func (t *thread) wish() wish { return wish{t.item, t.array != nil && t.array.Unique} }

// chooseLeaders is for threads that were just made, and so may still be changed.
func (s *state) chooseLeaders() {
	threads := s.liveThreads()
	if len(threads) == 1 {
		threads[0].leader = 0
		return
	}
	if s.leaders == nil {
		s.leaders = map[wish]int32{}
	}
	clear(s.leaders)
	for i := range threads {
		if i > 0 && threads[i].wish() == threads[i-1].wish() {
			threads[i].leader = threads[i-1].leader
			continue
		}
		leader, ok := s.leaders[threads[i].wish()]
		if !ok {
			leader = int32(i)
			s.leaders[threads[i].wish()] = leader
		}
		threads[i].leader = leader
	}
}

func (s *state) beginValue(b byte) bool {
	if b == '{' || b == '[' {
		return s.beginContainer(b)
	}
	s.start, s.scalar.lo = s.nText-1, s.scalar.hi
	switch b {
	case '"':
		s.beginString(false)
	case 't', 'f', 'n':
		s.mode = inWord
	default:
		var ok bool
		if s.part, ok = decimal.Nothing.Step(b); !ok {
			return false
		}
		s.mode = inNumber
	}
	for i, t := range s.liveThreads() {
		if int(s.scalar.hi-s.scalar.lo) > s.budget.Alternatives {
			return s.Refuse(s.crowded())
		}
		if t.leader == int32(i) {
			s.addCursors(cursor{owner: t.leader, wary: t.wish().unique && s.count > 0}, t.item.Form(), b)
		}
	}
	return s.scalar.lo < s.scalar.hi
}

// addCursors adds a cursor like c for each scalar of the form that starts with b.
func (s *state) addCursors(c cursor, form *schema.Form, b byte) {
	switch {
	case form.Err != nil:
		s.Refuse(form.Err)
	case !form.First.Has(b):
	case s.mode == inString:
		s.addStringCursors(c, form.Names, form.Texts)
	case s.mode == inWord:
		if !c.wary || !s.hasSeen([]byte(s.word())) {
			push(&s.cursors, &s.scalar.hi, c)
		}
	default:
		for _, c.number = range form.Numbers {
			if s.startsNumber(&c) {
				push(&s.cursors, &s.scalar.hi, c)
			}
		}
	}
}

func (s *state) scalarText() []byte { return s.text[s.start:s.nText] }

func (s *state) word() string {
	switch s.text[s.start] {
	case 't':
		return "true"
	case 'f':
		return "false"
	}
	return "null"
}

func (s *state) stepWord(b byte) bool {
	word, length := s.word(), int(s.nText-s.start)
	return b == word[length-1] && (length < len(word) || s.endScalar(func(*cursor) bool { return true }))
}

func (s *state) stepNumber(part decimal.Part) bool {
	s.part = part
	return s.advance(s.startsNumber)
}

func (s *state) startsNumber(c *cursor) bool {
	return s.spend(c.number.Effort()) && c.number.Starts(s.scalarText(), s.takenNumbers(c.wary))
}

func (s *state) endNumber() bool {
	return s.part.IsDigit() && s.endScalar(func(c *cursor) bool { return s.spend(c.number.Effort()) && c.number.Ends(s.scalarText()) })
}

// advance keeps the cursors that step allows, as it has changed them.
func (s *state) advance(step func(*cursor) bool) bool {
	old, same := s.scalar, true
	for i := old.lo; i < old.hi; i++ {
		push(&s.cursors, &s.scalar.hi, s.cursors[i])
		c, before := &s.cursors[s.scalar.hi-1], &s.cursors[i]
		ok := step(c)
		if same = same && ok && c.span == before.span && c.wary == before.wary && c.text.State == before.text.State; !ok {
			s.scalar.hi--
		}
	}
	if s.scalar.lo = old.hi; same {
		s.scalar = old
	}
	return s.scalar.lo < s.scalar.hi
}

// serve clears the record of which of the live threads' leaders got their value.
func (s *state) serve(leaders int32) []bool {
	s.served = append(s.served[:0], make([]bool, leaders)...)
	return s.served
}

func (s *state) endScalar(ends func(*cursor) bool) bool {
	served := s.serve(s.live.hi - s.live.lo)
	for i := s.scalar.lo; i < s.scalar.hi; i++ {
		c := &s.cursors[i]
		served[c.owner] = served[c.owner] || ends(c)
	}
	if s.mode == inString {
		return s.endValue(s.start - 1)
	}
	return s.endValue(s.start)
}

// endValue keeps the threads whose leader was served by the value that began at start.
func (s *state) endValue(start int32) bool {
	if s.repeated = false; s.top().watched && !s.noteItem(s.text[start:s.nText]) {
		return false
	}
	s.count, s.run, s.mode = s.count+1, 0, afterValue
	if s.frame == 0 {
		s.mode = done
	}
	return s.keepThreads(func(t *thread) bool { return s.served[t.leader] && !(s.repeated && t.wish().unique) })
}

// keepThreads drops the threads that fail a test.
func (s *state) keepThreads(keep func(*thread) bool) bool {
	if s.live.hi-s.live.lo == 1 {
		return keep(&s.threads[s.live.lo])
	}
	lo := s.nThreads
	for i := s.live.lo; i < s.live.hi; i++ {
		if keep(&s.threads[i]) {
			push(&s.threads, &s.nThreads, s.threads[i])
		}
	}
	if s.nThreads-lo == s.live.hi-s.live.lo {
		s.nThreads = lo
		return true
	}
	return s.adoptThreads(lo)
}
