package jsonmachine

import (
	"math/bits"

	"github.com/flangeway/flangeway/internal/schema"
)

func (s *state) objectThread(o *schema.Object, owner int32) thread {
	t := thread{object: o, owner: owner, tally: o.NumRequired, open: s.nBits}
	for _, word := range o.Usable {
		if s.Ordered {
			word = 0
		}
		push(&s.bits, &s.nBits, word)
	}
	if s.Ordered {
		s.widen(&t)
	}
	return t
}

// widen opens the ordered keys that can come next: up to the first required one,
// and none that skips so many that too few are left.
func (s *state) widen(t *thread) {
	o := t.object
	for n := int32(len(o.Declared)); t.to < n && int64(t.used+n-t.to)+int64(o.NumOthers) >= int64(o.Min); t.to++ {
		if t.to > t.from && schema.HasBit(o.Required, o.Declared[t.to-1]) {
			break
		}
		s.setBit(t.open, o.Declared[t.to], true)
	}
}

// narrow closes the ordered keys before a rank.
func (s *state) narrow(t *thread, rank int32) {
	for ; t.from < min(rank, t.to); t.from++ {
		s.setBit(t.open, t.object.Declared[t.from], false)
	}
	t.from, t.to = rank, max(t.to, rank)
}

// isTight reports whether only the missing required keys still have room.
func (s *state) isTight(t *thread) bool { return s.count+t.tally >= t.object.Max }

// openKeys returns one word of the bits of the known keys that can be given now.
func (s *state) openKeys(t *thread, word int32) uint64 {
	if s.isTight(t) {
		return s.bits[t.open+word] & t.object.Required[word]
	}
	return s.bits[t.open+word]
}

// anyOpen reports whether one of a range of known keys can be given now.
func (s *state) anyOpen(t *thread, keys span) bool {
	for i := keys.lo; i < keys.hi; i = i | 63 + 1 {
		if word := s.openKeys(t, i/64) >> (i % 64); word != 0 && i+int32(bits.TrailingZeros64(word)) < keys.hi {
			return true
		}
	}
	return false
}

// isGiven reports whether a usable known key was given, or passed over in the order.
func (s *state) isGiven(t *thread, key int32) bool {
	if s.Ordered {
		return t.object.Members[key].Rank < t.from
	}
	return !schema.HasBit(s.bits[t.open:], key)
}

// takesOthers reports whether the counts and the order leave room for another key.
func (s *state) takesOthers(t *thread) bool {
	o := t.object
	return o.Others != nil && !s.isTight(t) && (!s.Ordered || t.tally == 0 && int64(t.used)+int64(o.NumOthers) >= int64(o.Min))
}

// nextMember commits an object to one more member.
func (s *state) nextMember() bool {
	s.mode = beforeKey
	return s.keepThreads(s.takesKey)
}

func (s *state) takesKey(t *thread) bool {
	o := t.object
	if t.tally > 0 {
		return true
	}
	if s.count < o.Max && (s.Ordered && t.from < t.to || !s.Ordered && int(t.used) < len(o.Declared)) {
		return true
	}
	if s.takesOthers(t) {
		for _, text := range o.Others {
			if text == schema.AnyText || s.anyFree(text, t, s.buffer[:0]) {
				return true
			}
		}
	}
	return false
}

func (s *state) beginKey() bool {
	s.scalar.lo = s.scalar.hi
	s.beginString(true)
	for i := range s.live.hi - s.live.lo {
		t := &s.threads[s.live.lo+i]
		names, others := &t.object.Names, t.object.Others
		if !s.takesOthers(t) {
			others = nil
		} else if others[0] == schema.AnyText {
			names = nil // its cursor finds the known keys too
		}
		s.addStringCursors(cursor{owner: i, wary: true}, names, others)
	}
	return s.scalar.lo < s.scalar.hi
}

// endKey gives each thread that takes the key its item.
func (s *state) endKey() bool {
	s.key = span{s.start, s.nText - 1}
	s.buffer = s.appendString(s.buffer[:0], s.text[s.key.lo:s.key.hi])
	lo, last, checked := s.nThreads, int32(none), false
	for i := s.scalar.lo; i < s.scalar.hi; i++ {
		c := &s.cursors[i]
		if c.owner == last || !s.endsString(c) {
			continue
		}
		t := s.threads[s.live.lo+c.owner]
		index, known := c.lo, true
		if c.names == nil {
			index, known = t.object.Find(s.buffer)
		}
		if known {
			if !s.anyOpen(&t, span{index, index + 1}) {
				continue
			}
			s.useKnown(&t, index)
		} else {
			if !checked && !s.see(s.buffer) {
				return false // no thread takes a key twice
			}
			value, err := t.object.OtherValue(s.buffer)
			if checked = true; value == nil {
				s.Refuse(err)
				continue
			}
			s.useOther(&t, value)
		}
		push(&s.threads, &s.nThreads, t)
		last = c.owner
	}
	return s.afterKey(lo)
}

func (s *state) afterKey(lo int32) bool {
	if !s.adoptThreads(lo) {
		return false
	}
	s.mode, s.run = afterKey, 0
	s.chooseLeaders()
	return true
}

func (s *state) useKnown(t *thread, index int32) {
	member := t.object.Members[index]
	t.item = member.Value
	t.used++
	if schema.HasBit(t.object.Required, index) {
		t.tally--
	}
	if s.Ordered {
		s.narrow(t, member.Rank+1)
		s.widen(t)
	} else {
		s.setBit(t.open, index, false)
	}
}

func (s *state) useOther(t *thread, value *schema.Conjunction) {
	if t.item = value; s.Ordered {
		s.narrow(t, int32(len(t.object.Declared)))
	}
}
