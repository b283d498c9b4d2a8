package jsonmachine

import (
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// beginContainer pushes a frame, with a thread for each object or array that some
// representative allows.
func (s *state) beginContainer(b byte) bool {
	outer := s.top()
	f := frame{
		kind:            jsonvalue.Array,
		validateOnClose: outer.validateOnClose,
		depth:           outer.depth + 1,
		start:           s.nText - 1,
		seen:            s.nSeen,
		outer:           outer.outer + s.live.len(),
		bits:            s.nBits,
		parent:          s.frame,
		count:           s.count,
		live:            s.live,
		key:             s.key,
	}
	s.mode = arrayStart
	if b == '{' {
		f.kind = jsonvalue.Object
		s.mode = objectStart
	}
	lo := s.nThreads
	for i, t := range s.liveThreads() {
		if t.representative != int32(i) {
			continue
		}
		form := t.item.Form(s.Meter)
		if int(s.nThreads-lo) > s.budget.Alternatives {
			return s.Refuse(s.alternativesError())
		}
		if b == '{' {
			for _, o := range form.Objects {
				f.validateOnClose = f.validateOnClose || o.Checks.Exist()
				push(&s.threads, &s.nThreads, s.objectThread(o, t.representative))
			}
		} else {
			for _, a := range form.Arrays {
				f.validateOnClose = f.validateOnClose || a.Checks.Exist() || a.Unique
				push(&s.threads, &s.nThreads, thread{array: a, owner: t.representative})
			}
		}
	}
	s.frame = s.nFrames
	s.count = 0
	s.key = span{}
	push(&s.frames, &s.nFrames, f)
	s.newSeen()
	if !s.adoptThreads(lo) {
		return false
	}

	const wordsPerStep = 8
	newWords := s.nBits - f.bits
	if !s.spend(int(s.live.len() + newWords/wordsPerStep)) {
		return false
	}
	// step looks for room only among several alternatives, but one object can have many keys.
	if newWords > fewBits {
		if !s.hasRoom() {
			return false
		}
	}
	if int(f.depth) > s.budget.TextDepth {
		return s.Refuse(s.budget.Passed(machine.TextDepth, "the text nests too deeply"))
	}
	return true
}

// endContainer pops a frame, and ends the value for the owners of the threads that may end.
func (s *state) endContainer() bool {
	f := s.top()
	satisfied := s.resetSatisfied(f.live.len())
	checker := schema.Checker{Text: s.text[f.start:s.nText], Budget: s.budget}
	for i := s.live.lo; i < s.live.hi; i++ {
		t := &s.threads[i]
		if !satisfied[t.owner] {
			satisfied[t.owner] = s.mayEnd(t, &checker)
		}
	}
	s.frame = f.parent
	s.count = f.count
	s.live = f.live
	s.key = f.key
	if work := checker.Work(); work > 0 {
		if !s.payForRereading(len(checker.Text), work) {
			return false
		}
		// Each byte has a share of work for free, so that length alone passes no limit.
		beyondShare := max(work-schema.WorkPerByte*int64(len(checker.Text)), 0)
		if !s.spend(int(beyondShare)) {
			return false
		}
	}
	if !s.spend(int(f.live.len())) {
		return false
	}
	return s.endValue(f.start)
}

// mayEnd reports whether a thread has all that it needs, and passes its deferred checks.
func (s *state) mayEnd(t *thread, checker *schema.Checker) bool {
	var checks schema.Checks
	switch {
	case t.array != nil && t.array.Ends(s.count, t.tally):
		checks = t.array.Checks
	case t.object != nil && t.tally == 0 && s.count >= t.object.Min:
		checks = t.object.Checks
	default:
		return false
	}
	if !checks.Exist() {
		return true
	}
	// Checks are costly, so start none once the byte or mask under way is out of work.
	if !s.spend(0) {
		return false
	}
	ok, err := checker.Passes(checks)
	if !ok {
		return s.Refuse(err)
	}
	return true
}

// nextItem commits an array to one more item. A thread splits in two where the
// item may or may not count for "contains".
func (s *state) nextItem() bool {
	lo := s.nThreads
	for _, t := range s.liveThreads() {
		for _, move := range t.array.Moves(s.count, t.tally) {
			if move.Item == nil {
				continue
			}
			if t.array.Unique && s.count > 0 {
				// The comma would be a dead end if every value of the item had been seen.
				if !s.hasUnseenValue(move.Item.Form(s.Meter)) {
					continue
				}
			}
			t.item = move.Item
			t.tally = move.Matches
			// Two threads can arrive at the same count, and keeping both would double them at each
			// item. The threads of one array are neighbours, so such a twin is among the latest.
			twin := false
			for i := s.nThreads - 1; i >= lo && s.threads[i].array == t.array && !twin; i-- {
				other := &s.threads[i]
				twin = other.item == t.item && other.tally == t.tally && other.owner == t.owner
			}
			if !twin {
				push(&s.threads, &s.nThreads, t)
			}
		}
	}
	if !s.adoptThreads(lo) {
		return false
	}
	s.mode = beforeValue
	s.chooseRepresentatives()
	return true
}
