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
	return slices.ContainsFunc(s.liveThreads(), func(t thread) bool { return t.wish().unique })
}

// noteItem records a value that has just ended, if a thread needs its items to differ, and
// notes whether it was there before. It reports false if a limit is passed.
func (s *state) noteItem(text []byte) bool {
	if !s.hasUniqueItems() {
		return true
	}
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
		if s.buffer = schema.AppendKey(s.buffer[:0], v); len(s.buffer) > 2*sha256.Size {
			digest := sha256.Sum256(s.buffer)
			s.buffer = hex.AppendEncode(append(s.buffer[:0], '#'), digest[:])
		}
	default:
		s.buffer = decimal.AppendKey(s.buffer[:0], text)
	}
	s.repeated = !s.see(s.buffer)
	return true
}

// hasUnseenValue reports whether the form has a value that is not an item yet.
func (s *state) hasUnseenValue(f *schema.Form) bool {
	if f.Err != nil {
		return s.Refuse(f.Err)
	}
	if f.Arrays != nil || f.Objects != nil ||
		f.Null && !s.hasSeen([]byte("null")) || f.True && !s.hasSeen([]byte("true")) || f.False && !s.hasSeen([]byte("false")) {
		return true
	}
	for _, number := range f.Numbers {
		if number.Starts(nil, s.takenNumbers(true)) {
			return true
		}
	}
	for _, text := range f.Texts {
		if s.anyFree(text, nil, append(s.buffer[:0], schema.StringMark)) {
			return true
		}
	}
	return f.Names != nil && s.anyUnseenName(f.Names, span{0, f.Names.Len()})
}

// anyUnseenName looks at the names one by one only if enough items start as they all do.
func (s *state) anyUnseenName(names *schema.Names, within span) bool {
	if within.isEmpty() {
		return false
	}
	if within.hi-within.lo > 1 {
		first, last, common := names.Bare(within.lo), names.Bare(within.hi-1), 0
		for common < min(len(first), len(last)) && first[common] == last[common] {
			common++
		}
		s.buffer = append(append(s.buffer[:0], schema.StringMark), first[:common]...)
		if s.seenWith(s.buffer) < within.hi-within.lo {
			return true
		}
	}
	for i := within.lo; i < within.hi && s.spend(1); i++ {
		if s.buffer = append(append(s.buffer[:0], schema.StringMark), names.Bare(i)...); !s.hasSeen(s.buffer) {
			return true
		}
	}
	return false
}

func (s *state) takenNumbers(wary bool) decimal.Taken {
	if wary {
		return (*seenNumbers)(s)
	}
	return nil
}

type seenNumbers state

// Has ends a search that passes the limit on work, whose byte is refused all the same.
func (s *seenNumbers) Has(key []byte) bool { return (*state)(s).spend(4) && (*state)(s).hasSeen(key) }

func (s *seenNumbers) Scratch() []byte { return s.buffer[:0] }
