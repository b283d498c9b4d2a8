package passage

import (
	"cmp"
	"encoding/binary"
	"slices"
	"unicode/utf8"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/regex"
)

// This file runs a pattern along the source, to find the nearest end at which it matches.
//
// A space of the source can be written as any run of whitespace, and a pattern may tell those
// apart. So a run follows all the states that the pattern can be in. Each set of them is made
// once and remembers where each character leads, so that a step is one look-up.

// A thread is one way in which the pattern may have read the source so far.
type thread struct {
	state *regex.State
	min   int32 // the characters that are still needed; 0 too if whitespace can make them up
	extra int32 // the characters that it has taken beyond the fewest of any thread in its set
}

// threads is a set of threads. The empty set has no way on.
type threads struct {
	list     []thread
	id       int32
	ending   int32 // the least extra of the threads that may end here, or never
	hasNotes bool
	ascii    [utf8.RuneSelf]move
	wide     map[rune]move
}

// A move is where a character of the source leads, and the fewest characters that write it.
type move struct {
	to    *threads
	chars int32
}

// A runner holds what the runs of one [Set] share.
type runner struct {
	interned  map[string]*threads
	firsts    map[firstKey]*threads
	notes     map[noteKey]int32  // the distance to the nearest end that matches
	paidNotes int                // the most notes that there have been at once
	costly    map[question]int32 // the distances that took long to find
	size      int                // in bytes, roughly
	trail     []crumb            // scratch space
}

type firstKey struct {
	state   *regex.State
	min     int32
	inSpace bool
}

type noteKey struct{ threads, at int32 }

// A crumb is a place for a note, with the characters that the run had taken there.
type crumb struct {
	threads   *threads
	at, taken int32
}

// Notes are left at the first character of each block of the source.
const blockSize = 16

// run returns the fewest characters in which some of the threads can get from a position to
// an end that matches, and how far it has read.
//
// It takes no notice of a greatest length, so that its notes serve every demand. Without
// them, a pattern that is not anchored would be run from each start to the next match.
func (s *Set) run(t *threads, at int, steps *int) (distance int32, readTo int) {
	distance = never
	taken := int32(0)
	s.trail = s.trail[:0]
	for len(t.list) > 0 {
		if t.ending != never && s.isEnd(at) {
			distance = min(distance, taken+t.ending)
		}
		// An end that needs extra whitespace may be further than a later one that does not.
		if taken >= distance || at == len(s.text) {
			break
		}
		*steps--
		if *steps < 0 {
			return never, at
		}
		r, size := utf8.DecodeRuneInString(s.text[at:])
		m := s.move(t, r)
		t, taken, at = m.to, taken+m.chars, at+size
		if startsBlock := at%blockSize < size; !startsBlock || distance != never {
			continue
		}
		if left, ok := s.note(t, at); ok {
			distance = int32(min(int64(taken)+int64(left), never))
			at = len(s.text) // The note may rest on all that follows.
			break
		}
		s.trail = append(s.trail, crumb{t, int32(at), taken})
	}
	s.leaveNotes(distance, at)
	return distance, at
}

func (s *Set) note(t *threads, at int) (distance int32, ok bool) {
	if t.hasNotes {
		distance, ok = s.notes[noteKey{t.id, int32(at)}]
	}
	return distance, ok
}

// leaveNotes records the result of a run along its trail, where that saves enough reading.
func (s *Set) leaveNotes(distance int32, readTo int) {
	const leastRoom, bytesPerNote = 1024, 4
	for _, c := range s.trail {
		if readTo-int(c.at) < 2*blockSize {
			break
		}
		// A pattern that counts characters comes to each block in many states, and leaves notes
		// that are never read. Forgetting them keeps the memory linear in the source.
		if s.notes == nil || len(s.notes) > leastRoom+len(s.text)/bytesPerNote {
			s.notes = map[noteKey]int32{}
		}
		left := distance
		if distance != never {
			left -= c.taken
		}
		const noteSize = 16
		if len(s.notes) >= s.paidNotes {
			s.charge(noteSize)
			s.paidNotes++
		}
		s.notes[noteKey{c.threads.id, c.at}] = left
		c.threads.hasNotes = true
	}
}

// threadsOf returns the threads that a run for a demand starts with.
func (s *Set) threadsOf(d Demand, inSpace bool) *threads {
	key := firstKey{d.State, d.Min, inSpace}
	t := s.firsts[key]
	if t != nil {
		return t
	}
	list := []thread{{state: d.State, min: d.Min}}
	if inSpace {
		list = s.stretch(list)
	}
	t = s.intern(list)
	if s.firsts == nil {
		s.firsts = map[firstKey]*threads{}
	}
	s.firsts[key] = t
	s.charge(entrySize)
	return t
}

// entrySize is about the bytes of an entry in one of the maps.
const entrySize = 48

func (s *Set) move(t *threads, r rune) move {
	if r < utf8.RuneSelf {
		if t.ascii[r].to == nil {
			t.ascii[r] = s.newMove(t, r)
		}
		return t.ascii[r]
	}
	m, ok := t.wide[r]
	if !ok {
		m = s.newMove(t, r)
		if t.wide == nil {
			t.wide = map[rune]move{}
		}
		t.wide[r] = m
		s.charge(entrySize)
	}
	return m
}

func (s *Set) newMove(t *threads, r rune) move {
	var list []thread
	for _, from := range t.list {
		if r == ' ' {
			list = from.appendNext(s.meter, list, Whitespace...)
		} else {
			list = from.appendNext(s.meter, list, r)
		}
	}
	s.charge(len(t.list))
	if r == ' ' {
		list = s.stretch(list)
	}
	if len(list) == 0 {
		return move{to: s.intern(nil)}
	}
	// What all threads have taken goes to the move, so that equal sets come round again.
	least := slices.MinFunc(list, func(a, b thread) int { return cmp.Compare(a.extra, b.extra) }).extra
	for i := range list {
		list[i].extra -= least
	}
	return move{s.intern(list), 1 + least}
}

// appendNext appends the different threads that t can become by one of some characters.
func (t thread) appendNext(m *machine.Meter, list []thread, chars ...rune) []thread {
	start := len(list)
	for _, r := range chars {
		next := thread{t.state.Next(m, r), max(t.min-1, 0), t.extra}
		if next.state != nil && !slices.Contains(list[start:], next) {
			list = append(list, next)
		}
	}
	return list
}

// stretch returns the threads that those in queue can become by any more whitespace, or none.
func (s *Set) stretch(queue []thread) (list []thread) {
	least := map[thread]int32{} // the extra of each state and min
	for i := 0; i < len(queue) && !s.hasFailed(); i++ {
		t := queue[i]
		s.charge(len(Whitespace))
		next := t.appendNext(s.meter, nil, Whitespace...)
		// A state that whitespace leaves as it is can take as much as the least length needs.
		if slices.ContainsFunc(next, func(n thread) bool { return n.state.Key() == t.state.Key() }) {
			t.min = 0
		}
		key := thread{state: t.state, min: t.min}
		if extra, ok := least[key]; ok && extra <= t.extra {
			continue
		}
		least[key] = t.extra
		list = append(list, t)
		for _, n := range next {
			queue = append(queue, thread{n.state, min(n.min, t.min), t.extra + 1})
		}
	}
	return list
}

// intern returns the one set of some threads. Past the limit, every new set is the empty one.
func (s *Set) intern(list []thread) *threads {
	if s.hasFailed() {
		list = nil
	}
	slices.SortFunc(list, func(a, b thread) int {
		return cmp.Or(a.state.Key().Compare(b.state.Key()), cmp.Compare(a.min, b.min), cmp.Compare(a.extra, b.extra))
	})
	list = slices.CompactFunc(list, func(a, b thread) bool { return a.state.Key() == b.state.Key() && a.min == b.min })
	var key []byte
	ending := int32(never)
	for _, t := range list {
		key = binary.LittleEndian.AppendUint64(t.state.Key().Append(key), uint64(t.min)<<32|uint64(t.extra))
		if t.min == 0 && t.state.Matches() {
			ending = min(ending, t.extra)
		}
	}
	t := s.interned[string(key)]
	if t == nil {
		const threadsSize = 2200
		s.charge(threadsSize + 3*len(key))
		t = &threads{list: list, id: int32(len(s.interned)), ending: ending}
		if s.interned == nil {
			s.interned = map[string]*threads{}
		}
		s.interned[string(key)] = t
	}
	return t
}
