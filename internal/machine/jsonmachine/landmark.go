package jsonmachine

import (
	"hash/maphash"
)

var landmarkSeed = maphash.MakeSeed()

// Landmark implements [machine.Landmarker]. There is one before each key and value and within a
// string, unless what was written so far decides what may follow, as for checks and distinct keys.
func (s *state) Landmark() (uint64, bool) {
	const mostThreads, mostWords = 32, 64 // beyond which a hash takes longer than it saves
	if s.mode != beforeValue && s.mode != beforeKey && !s.isInPlainValue() || s.top().validateOnClose || s.top().outer+s.live.len() > mostThreads {
		return 0, false
	}
	var h maphash.Hash
	h.SetSeed(landmarkSeed)
	maphash.WriteComparable(&h, s.mode)
	if s.mode == inString {
		c := &s.cursors[s.scalar.lo]
		maphash.WriteComparable(&h, c.owner)
		maphash.WriteComparable(&h, s.textLeft(c))
	}
	count, live := s.count, s.live
	for f := s.top(); f.depth > 0; f = &s.frames[f.parent] {
		maphash.WriteComparable(&h, [2]int32{count, live.len()})
		for _, t := range s.threads[live.lo:live.hi] {
			if o := t.object; o != nil {
				needsNewKeys := count+t.tally < o.Min || f == s.top() && s.mode == beforeKey && t.tally == 0
				if needsNewKeys && s.seen[f.seen].entries > 0 || len(o.Usable) > mostWords {
					return 0, false
				}
				for _, word := range s.bits[t.open:][:len(o.Usable)] {
					maphash.WriteComparable(&h, word)
				}
			}
			t.open = 0 // It only says where the bits are.
			maphash.WriteComparable(&h, t)
		}
		count, live = f.count, f.live
	}
	return h.Sum64(), true
}

// isInPlainValue reports whether the state is in a string of which one cursor's text says all.
func (s *state) isInPlainValue() bool {
	return s.mode == inString && !s.isKey && s.chars.Between() && s.scalar.len() == 1 &&
		s.cursors[s.scalar.lo].names == nil && !s.hasUniqueItems()
}
