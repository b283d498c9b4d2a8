package jsonmachine

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/schema/decimal"
)

// This file keeps the items of an array apart. A value is compared with those before it when
// it ends. So that this is no dead end, a scalar is also kept from starting in a way that
// leaves only values which are there already.

func (s *state) hasUniqueItems() bool {
	return slices.ContainsFunc(s.liveThreads(), func(t thread) bool { return t.valueConstraint().unique })
}

// mayDuplicate reports whether the next value has items to differ from, for a thread.
func (s *state) mayDuplicate(t *thread) bool { return t.valueConstraint().unique && s.count > 0 }

// noteItem records a value that has just ended, if a thread needs its items to differ, and
// notes whether it was there before. It reports false if a limit is passed.
func (s *state) noteItem(text []byte) bool {
	if !s.hasUniqueItems() {
		return true
	}
	// Equal values must get the same key, however they were written.
	switch text[0] {
	case '"':
		s.buffer = s.appendString(append(s.buffer[:0], schema.StringMark), text[1:len(text)-1])
	case 't', 'f', 'n':
		s.buffer = append(s.buffer[:0], text...)
	case '[', '{':
		if !s.payForRereading(len(text), 0) {
			return false
		}
		v, err := schema.ParseText(text, s.budget)
		if err != nil {
			return s.Refuse(err)
		}
		// A large item is kept as a digest, or arrays within arrays would keep it many times.
		s.buffer = schema.AppendKey(s.buffer[:0], v)
		if len(s.buffer) > 2*sha256.Size {
			digest := sha256.Sum256(s.buffer)
			s.buffer = hex.AppendEncode(append(s.buffer[:0], '#'), digest[:])
		}
	default:
		s.buffer = decimal.AppendKey(s.buffer[:0], text)
	}
	s.repeated = !s.addSeen(s.buffer)
	return true
}

// hasUnseenValue reports whether the form has a value that is not an item yet.
func (s *state) hasUnseenValue(f *schema.Form) bool {
	if f.Arrays != nil || f.Objects != nil {
		return true // Containers are not searched, and are only compared when they close.
	}
	if f.Null && !s.hasSeen([]byte("null")) ||
		f.True && !s.hasSeen([]byte("true")) ||
		f.False && !s.hasSeen([]byte("false")) {
		return true
	}
	for _, number := range f.Numbers {
		if number.Starts(nil, (*seenNumbers)(s)) {
			return true
		}
	}
	for _, text := range f.Texts {
		if s.anyUnseen(text, nil, append(s.buffer[:0], schema.StringMark)) {
			return true
		}
	}
	if f.Names == nil {
		return false
	}
	return s.anyUnseenName(f.Names, span{0, f.Names.Len()})
}

// anyUnseenName reports whether one of a range of names is not an item yet.
func (s *state) anyUnseenName(names *schema.Names, within span) bool {
	if within.isEmpty() {
		return false
	}
	if within.len() > 1 {
		// The names are sorted, so all share what the first and the last do. If fewer items than
		// names start with that, one name is left over, and there is no need to find it.
		first, last := names.Bare(within.lo), names.Bare(within.hi-1)
		common := 0
		for common < min(len(first), len(last)) && first[common] == last[common] {
			common++
		}
		s.buffer = append(append(s.buffer[:0], schema.StringMark), first[:common]...)
		if s.seenWith(s.buffer) < within.len() {
			return true
		}
	}
	for i := within.lo; i < within.hi; i++ {
		if !s.spend(1) {
			return false
		}
		s.buffer = append(append(s.buffer[:0], schema.StringMark), names.Bare(i)...)
		if !s.hasSeen(s.buffer) {
			return true
		}
	}
	return false
}

// numbersToAvoid returns the numbers that were seen, or nil if a duplicate does no harm.
func (s *state) numbersToAvoid(mayDuplicate bool) decimal.Taken {
	if mayDuplicate {
		return (*seenNumbers)(s)
	}
	return nil
}

// seenNumbers shows package decimal the items so far. As a conversion of the state, it needs
// no allocation.
type seenNumbers state

// Has ends a search that passes the limit on work, whose byte is refused all the same.
func (s *seenNumbers) Has(key []byte) bool {
	const lookupWork = 4
	if !(*state)(s).spend(lookupWork) {
		return false
	}
	return (*state)(s).hasSeen(key)
}

func (s *seenNumbers) With(prefix []byte) int { return int((*state)(s).seenWith(prefix)) }

func (s *seenNumbers) Scratch() []byte { return s.buffer[:0] }
