package jsonmachine

import (
	"slices"

	"github.com/flangeway/flangeway/internal/decimal"
	"github.com/flangeway/flangeway/internal/jsonvalue"
	"github.com/flangeway/flangeway/internal/schema"
)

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

func (s *state) hasUniqueItems() bool {
	return slices.ContainsFunc(s.liveThreads(), func(t thread) bool { return t.wish().unique })
}

// repeatsItem records a value that has just ended, if a thread needs its items to
// differ, and reports whether it was there before.
func (s *state) repeatsItem(text []byte) bool {
	if !s.hasUniqueItems() {
		return false
	}
	switch text[0] {
	case '"':
		s.buffer = s.appendString(append(s.buffer[:0], schema.StringMark), text[1:len(text)-1])
	case 't', 'f', 'n':
		s.buffer = append(s.buffer[:0], text...)
	case '[', '{':
		v, err := jsonvalue.Parse(string(text))
		if err != nil {
			return true // cannot be: the machine has taken this text
		}
		s.buffer = schema.AppendKey(s.buffer[:0], v)
	default:
		s.buffer = decimal.AppendKey(s.buffer[:0], text)
	}
	return !s.see(s.buffer)
}

// hasUnseenValue reports whether the form has a value that is not an item yet.
func (s *state) hasUnseenValue(f *schema.Form) bool {
	if f.Err != nil {
		return s.refuse(f.Err)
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
		if node := s.find(s.buffer); node == none || s.seen[node].entries < within.hi-within.lo {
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
