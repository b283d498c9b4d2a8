package jsonmachine

import (
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

func (s *state) beginContainer(b byte) bool {
	outer := s.top()
	f := frame{
		kind: jsonvalue.Array, watched: outer.watched, depth: outer.depth + 1, start: s.nText - 1, seen: s.nSeen, bits: s.nBits,
		outer: outer.outer + s.live.hi - s.live.lo, parent: s.frame, count: s.count, live: s.live, key: s.key,
	}
	if s.mode = arrayStart; b == '{' {
		f.kind, s.mode = jsonvalue.Object, objectStart
	}
	lo := s.nThreads
	for i, t := range s.liveThreads() {
		if t.leader != int32(i) {
			continue
		}
		form := t.item.Form()
		if int(s.nThreads-lo) > s.budget.Alternatives {
			return s.Refuse(s.crowded())
		}
		if s.Refuse(form.Err); b == '{' {
			for _, o := range form.Objects {
				f.watched = f.watched || o.Checks.Exist()
				push(&s.threads, &s.nThreads, s.objectThread(o, t.leader))
			}
		} else {
			for _, a := range form.Arrays {
				f.watched = f.watched || a.Checks.Exist() || a.Unique
				push(&s.threads, &s.nThreads, thread{array: a, owner: t.leader})
			}
		}
	}
	s.frame, s.count, s.key = s.nFrames, 0, span{}
	push(&s.frames, &s.nFrames, f)
	s.newSeen()
	return s.adoptThreads(lo) && s.spend(int(s.nThreads-lo+(s.nBits-f.bits)/8)) && (s.nBits-f.bits <= fewBits || s.hasRoom()) &&
		(int(f.depth) <= s.budget.TextDepth || s.Refuse(s.budget.Passed(machine.TextDepth, "the text nests too deeply")))
}

func (s *state) endContainer() bool {
	f := s.top()
	served, checker := s.serve(f.live.hi-f.live.lo), schema.Checker{Text: s.text[f.start:s.nText], Budget: s.budget}
	for i := s.live.lo; i < s.live.hi; i++ {
		t := &s.threads[i]
		served[t.owner] = served[t.owner] || s.mayEnd(t, &checker)
	}
	s.frame, s.count, s.live, s.key = f.parent, f.count, f.live, f.key
	if work := checker.Work(); work > 0 {
		beyondShare := max(work-schema.WorkPerByte*int64(len(checker.Text)), 0)
		if !s.payForRereading(len(checker.Text), work) || !s.spend(int(beyondShare)) {
			return false
		}
	}
	return s.spend(int(f.live.hi-f.live.lo)) && s.endValue(f.start)
}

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
	if !s.spend(0) { // the mask under way has had its work
		return false
	}
	ok, err := checker.Passes(checks)
	return ok || s.Refuse(err)
}

// nextItem commits an array to one more item. A thread splits in two where the
// item may or may not count for "contains".
func (s *state) nextItem() bool {
	lo := s.nThreads
	for _, t := range s.liveThreads() {
		for _, move := range t.array.Moves(s.count, t.tally) {
			if move.Item == nil || t.array.Unique && s.count > 0 && !s.hasUnseenValue(move.Item.Form()) {
				continue
			}
			t.item, t.tally = move.Item, move.Matches
			// The threads of one array are neighbours, so a twin is among the latest.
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
	s.chooseLeaders()
	return true
}
