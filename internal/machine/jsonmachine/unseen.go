package jsonmachine

import (
	"github.com/flangeway/flangeway/internal/regex"
	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// This file decides whether a string under way can still become a free one: a key that the
// object can take and has not had, or an item that the array does not hold. The others are
// taken. A cursor is wary while its string is the start of a taken one, and searches ahead
// at each character. Once the string has left them all, any way to end it will do.

// isOnTakenPath reports whether a known key, a key so far or an item so far starts with key.
func (s *state) isOnTakenPath(owner *thread, key []byte) bool {
	return s.seenWith(key) > 0 || owner != nil && !namesWith(&owner.object.Names, key).isEmpty()
}

// namesWith returns the names whose spelling starts with prefix.
func namesWith(names *schema.Names, prefix []byte) span {
	within := span{0, names.Len()}
	for at := 0; at < len(prefix) && !within.isEmpty(); at++ {
		within.lo, within.hi = names.Narrow(within.lo, within.hi, at, prefix[at])
	}
	return within
}

// anyFree reports whether some string of text, after key, is neither a key that
// the owner has used or cannot use, nor without an owner an item so far.
//
// The search goes deeper only along strings that are taken, so it is short.
func (s *state) anyFree(text schema.Text, owner *thread, key []byte) bool {
	if !s.isOnTakenPath(owner, key) {
		return true
	}
	if !s.spend(1 + len(key)/4) {
		return true // to end the search: the byte is refused all the same
	}
	if s.outnumbersTaken(text, owner, key) {
		return true
	}
	taken := s.hasSeen(key)
	if owner != nil {
		if i, known := owner.object.Find(key); known {
			taken = !s.anyOpen(owner, span{i, i + 1})
		}
	}
	return !taken && text.Ends() || s.anyFreeAfter(text, schema.AllChars, owner, key)
}

// outnumbersTaken reports whether text surely has more strings than are taken after key,
// which spares walking past them all. It counts those along the widest runs of characters.
func (s *state) outnumbersTaken(text schema.Text, owner *thread, key []byte) bool {
	const few, longest = 16, 32
	taken := int64(s.seenWith(key))
	if owner != nil {
		known := namesWith(&owner.object.Names, key)
		taken += int64(known.hi - known.lo)
	}
	for length, ways := 0, int64(1); taken > few && length < longest && ways > 0; length++ {
		width, here := rune(0), text
		here.Edges(schema.AllChars, func(chars regex.Range, next schema.Text) bool {
			if chars.Hi-chars.Lo >= width {
				width, text = chars.Hi-chars.Lo+1, next
			}
			return true
		})
		if ways *= int64(width); ways > taken {
			return true
		} else if text.Ends() {
			taken -= ways
		}
	}
	return false
}

// anyFreeAfter is anyFree for the strings that go on with one of chars.
func (s *state) anyFreeAfter(text schema.Text, chars regex.Range, owner *thread, key []byte) bool {
	return text.Edges(chars, func(chars regex.Range, next schema.Text) bool {
		for r := chars.Lo; r <= chars.Hi; r++ {
			if s.anyFree(next, owner, jsonvalue.AppendChar(key, r)) {
				return false
			}
		}
		return true
	})
}
