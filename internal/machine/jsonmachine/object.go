package jsonmachine

import (
	"math/bits"

	"github.com/flangeway/flangeway/internal/schema"
)

// This file follows an object's keys. A known key is open while it can be given next, and each
// thread has a bit for that. Without an order, all usable keys start open, and each closes when
// it is given. With one, only a window of the declared keys is open, which moves on with each key.

// Orders reports whether the keys of an object must come in their declared order.
func (o Options) Orders(object *schema.Object) bool {
	return (o.Ordered || object.Ordered) && !o.Unordered
}

// objectThread returns the thread of an object that has no members yet.
func (s *state) objectThread(o *schema.Object, owner int32) thread {
	t := thread{object: o, owner: owner, tally: o.NumRequired, open: s.nBits}
	for _, word := range o.Usable {
		if s.Orders(o) {
			word = 0
		}
		push(&s.bits, &s.nBits, word)
	}
	if s.Orders(o) {
		s.openOrderedKeys(&t)
	}
	return t
}

// openOrderedKeys opens the ordered keys that can come next: up to the first required one,
// and none that skips so many that too few are left.
func (s *state) openOrderedKeys(t *thread) {
	o := t.object
	for declared := int32(len(o.Declared)); t.to < declared; t.to++ {
		mostMembers := int64(t.used+declared-t.to) + int64(o.NumOthers) // if this key comes next
		if mostMembers < int64(o.Min) {
			break
		}
		skipsRequired := t.to > t.from && schema.HasBit(o.Required, o.Declared[t.to-1])
		if skipsRequired {
			break
		}
		s.setBit(t.open, o.Declared[t.to], true)
	}
}

// closeOrderedKeys closes the ordered keys before a rank.
func (s *state) closeOrderedKeys(t *thread, rank int32) {
	for ; t.from < min(rank, t.to); t.from++ {
		s.setBit(t.open, t.object.Declared[t.from], false)
	}
	t.from = rank
	t.to = max(t.to, rank)
}

// onlyRequiredFit reports whether only the missing required keys still have room.
func (s *state) onlyRequiredFit(t *thread) bool { return s.count+t.tally >= t.object.Max }

// openKeys returns one word of the bits of the known keys that can be given now.
func (s *state) openKeys(t *thread, word int32) uint64 {
	if s.onlyRequiredFit(t) {
		return s.bits[t.open+word] & t.object.Required[word]
	}
	return s.bits[t.open+word]
}

// anyOpen reports whether one of a range of known keys can be given now.
func (s *state) anyOpen(t *thread, keys span) bool {
	// Each round looks at the rest of one word, and then moves to the start of the next.
	for i := keys.lo; i < keys.hi; i = (i | 63) + 1 {
		if word := s.openKeys(t, i/64) >> (i % 64); word != 0 && i+int32(bits.TrailingZeros64(word)) < keys.hi {
			return true
		}
	}
	return false
}

// isGiven reports whether a usable known key was given, or passed over in the order.
func (s *state) isGiven(t *thread, key int32) bool {
	if s.Orders(t.object) {
		return t.object.Members[key].Rank < t.from
	}
	return !schema.HasBit(s.bits[t.open:], key)
}

// takesOthers reports whether the counts and the order leave room for another key.
func (s *state) takesOthers(t *thread) bool {
	o := t.object
	if o.Others == nil || s.onlyRequiredFit(t) {
		return false
	}
	// In order, no known key can follow an other key. So none may be missing, and the other
	// keys alone must be able to make up the least count.
	return !s.Orders(t.object) || t.tally == 0 && int64(t.used)+int64(o.NumOthers) >= int64(o.Min)
}

// nextMember commits an object to one more member.
func (s *state) nextMember() bool {
	s.mode = beforeKey
	return s.keepThreads(s.takesKey)
}

// takesKey reports whether a thread has any key left, without which a comma would be a dead end.
func (s *state) takesKey(t *thread) bool {
	o := t.object
	if t.tally > 0 {
		return true // A required key is missing, and room is always kept for those.
	}
	hasKnownKey := int(t.used) < len(o.Declared)
	if s.Orders(t.object) {
		hasKnownKey = t.from < t.to
	}
	if hasKnownKey && s.count < o.Max {
		return true
	}
	if s.takesOthers(t) {
		for _, text := range o.Others {
			if text == schema.AnyText {
				return true // There is no end of such keys.
			}
			if s.anyUnseen(text, t, s.buffer[:0]) {
				return true
			}
		}
	}
	return false
}

// beginKey gives each thread cursors for its known keys and its other keys.
func (s *state) beginKey() bool {
	s.scalar.lo = s.scalar.hi
	s.beginString(asKey)
	for i := range s.live.len() {
		t := &s.threads[s.live.lo+i]
		names, others := &t.object.Names, t.object.Others
		if !s.takesOthers(t) {
			others = nil
		} else if others[0] == schema.AnyText {
			names = nil // its cursor finds the known keys too
		}
		s.addStringCursors(cursor{owner: i, mayDuplicate: true}, names, others)
	}
	return s.scalar.lo < s.scalar.hi
}

// endKey gives each thread that takes the key its item.
func (s *state) endKey() bool {
	s.key = span{s.start, s.nText - 1}
	s.buffer = s.appendString(s.buffer[:0], s.text[s.key.lo:s.key.hi])
	lo := s.nThreads
	lastOwner := int32(none)
	isRecorded := false // as seen, which is done once for all threads
	for i := s.scalar.lo; i < s.scalar.hi; i++ {
		c := &s.cursors[i]
		// A thread's cursors are neighbours, and it goes on once, however many of them take the key.
		if c.owner == lastOwner || !s.endsString(c) {
			continue
		}
		t := s.threads[s.live.lo+c.owner]
		index, known := c.lo, true // The quote has narrowed a range of names to one.
		if c.names == nil {
			// A text may hold known keys too, and those keep their own values.
			index, known = t.object.Find(s.buffer)
		}
		if known {
			if !s.anyOpen(&t, span{index, index + 1}) {
				continue
			}
			s.useKnown(&t, index)
		} else {
			if !isRecorded {
				isNew := s.addSeen(s.buffer)
				if !isNew {
					return false // No thread takes a key twice.
				}
				isRecorded = true
			}
			value := t.object.OtherValue(s.Meter, s.buffer)
			if value == nil {
				continue
			}
			s.useOther(&t, value)
		}
		push(&s.threads, &s.nThreads, t)
		lastOwner = c.owner
	}
	return s.awaitColon(lo)
}

// awaitColon goes on after a key with the threads from lo on, which have their items.
func (s *state) awaitColon(lo int32) bool {
	if !s.adoptThreads(lo) {
		return false
	}
	s.mode = afterKey
	s.run = 0
	s.chooseRepresentatives()
	return true
}

// useKnown moves a thread past a known key.
func (s *state) useKnown(t *thread, index int32) {
	member := t.object.Members[index]
	t.item = member.Value
	t.used++
	if schema.HasBit(t.object.Required, index) {
		t.tally--
	}
	if s.Orders(t.object) {
		s.closeOrderedKeys(t, member.Rank+1)
		s.openOrderedKeys(t)
	} else {
		s.setBit(t.open, index, false)
	}
}

// useOther moves a thread past an other key, after which no ordered known key may come.
func (s *state) useOther(t *thread, value *schema.Conjunction) {
	t.item = value
	if s.Orders(t.object) {
		s.closeOrderedKeys(t, int32(len(t.object.Declared)))
	}
}
