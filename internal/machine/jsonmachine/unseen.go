package jsonmachine

import (
	"github.com/flangeway/flangeway/internal/regex"
	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// This file decides whether a string under way can still end as a new one: a key that the
// object can take and has not had, or an item that the array does not hold. If the items
// must match ^a[bc]$, and "ab" and "ac" were seen, then even the a is a dead end.
//
// A cursor has mayDuplicate while its string is the start of a seen string or a known key,
// and it searches ahead at each character. Once the string has left them all, any way to end
// it will do. Throughout, owner is the thread whose key the string is, or nil for an item.

// startsSeenOrKnown reports whether a seen key, a seen item or a known key starts with prefix.
func (s *state) startsSeenOrKnown(owner *thread, prefix []byte) bool {
	return s.seenWith(prefix) > 0 || owner != nil && !namesWith(&owner.object.Names, prefix).isEmpty()
}

// namesWith returns the names whose spelling starts with prefix.
func namesWith(names *schema.Names, prefix []byte) span {
	within := span{0, names.Len()}
	for at := 0; at < len(prefix) && !within.isEmpty(); at++ {
		within.lo, within.hi = names.Narrow(within.lo, within.hi, at, prefix[at])
	}
	return within
}

// anyUnseen reports whether prefix and some string of text make a string that is new: one that
// was not seen, and is no known key that is closed.
//
// The search goes deeper only along seen strings and known keys, so it is short.
func (s *state) anyUnseen(text schema.Text, owner *thread, prefix []byte) bool {
	if !s.startsSeenOrKnown(owner, prefix) {
		return true // A text is never empty, and whatever it adds is new.
	}
	const bytesPerStep = 4
	if !s.spend(1 + len(prefix)/bytesPerStep) {
		return true // This only ends the search: the byte is refused all the same.
	}
	if s.outgrowsSeen(text, owner, prefix) || s.outnumbersSeen(text, owner, prefix) {
		return true
	}
	isNew := !s.hasSeen(prefix)
	if owner != nil {
		if i, known := owner.object.Find(prefix); known {
			isNew = s.anyOpen(owner, span{i, i + 1})
		}
	}
	if isNew && text.Ends() {
		return true
	}
	return s.anyUnseenAfter(text, schema.AllChars, owner, prefix)
}

// outgrowsSeen reports whether text surely has a string longer than any that was seen after prefix.
func (s *state) outgrowsSeen(text schema.Text, owner *thread, prefix []byte) bool {
	p, ok := s.findSeen(prefix)
	if !ok || int(s.seen[p.node].longest)-len(prefix) >= text.GrowsTo() {
		return false
	}
	return owner == nil || namesWith(&owner.object.Names, prefix).isEmpty()
}

// outnumbersSeen reports whether text surely has more strings than there are seen and known
// ones after prefix, which spares walking past them all. It counts only those along the widest
// range of characters at each position, so false means nothing.
func (s *state) outnumbersSeen(text schema.Text, owner *thread, prefix []byte) bool {
	const few = 16     // strings, past which it is quick to walk
	const longest = 32 // characters to look ahead
	if text.Place != nil {
		return false // A quotation goes on with single characters, and has no range to count.
	}
	used := int64(s.seenWith(prefix))
	if owner != nil {
		known := namesWith(&owner.object.Names, prefix)
		used += int64(known.len())
	}
	ways := int64(1) // to spell the first length characters
	for length := 0; used > few && length < longest && ways > 0; length++ {
		width, here := rune(0), text
		here.Edges(s.Meter, schema.AllChars, func(chars regex.Range, next schema.Text) bool {
			if chars.Hi-chars.Lo >= width {
				width = chars.Hi - chars.Lo + 1
				text = next
			}
			return true
		})
		ways *= int64(width)
		if ways > used {
			return true
		}
		if text.Ends() {
			// These are whole strings. Either one is new, or so many fewer are left to outnumber.
			used -= ways
		}
	}
	return false
}

// anyUnseenAfter is anyUnseen for the strings that go on with one of chars.
func (s *state) anyUnseenAfter(text schema.Text, chars regex.Range, owner *thread, prefix []byte) bool {
	return text.Edges(s.Meter, chars, func(chars regex.Range, next schema.Text) bool {
		for r := chars.Lo; r <= chars.Hi; r++ {
			if s.anyUnseen(next, owner, jsonvalue.AppendChar(prefix, r)) {
				return false
			}
		}
		return true
	})
}
