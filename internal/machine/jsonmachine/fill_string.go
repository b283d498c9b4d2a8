package jsonmachine

import (
	"cmp"
	"slices"

	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/vocab"
)

// cursorCost is the least work of finding the tokens of one cursor.
const cursorCost = 2

// payForText accounts for finding those of a text, with the walks that its pattern took.
func (f filler) payForText() {
	const textCost, nodesPerStep = 256, 2
	f.spend(textCost + f.Walked/nodesPerStep)
	f.Walked = 0
}

// inside finds the tokens of a table in a string, between two characters. The
// state takes a token if any cursor does, so each cursor adds its own.
func (f filler) inside(in *vocab.StringTable) {
	if in.SlowPath != nil {
		f.List = in.SlowPath.Walk(vocab.Root, f.state, f.List)
	}
	if c := f.cursors[f.scalar.lo]; f.scalar.hi-f.scalar.lo == 1 && c.isFree() && !f.isKey && !f.top().watched {
		// The usual string: it can end with any content, or none.
		if left := c.text.Skip(f.run); left.Min == 0 && left.Max >= in.LongestContent {
			in.AddPlain(left, f.Tokens)
			f.close(&in.Closers)
			return
		}
	}
	for i := f.scalar.lo; i < f.scalar.hi; i++ {
		c := f.cursors[i]
		if !f.spend(cursorCost) {
			return
		}
		if c.names != nil {
			f.names(in.Trie, &c, in.IsWhole())
			continue
		}
		left := c.text.Skip(f.run)
		in.AddPlain(left, f.Tokens)
		f.payForText()
		f.closeFilled(in, &c, left)
		if c.wary {
			doubter{f, in.Trie, true}.doubtTaken(&c)
		}
		if f.isKey && in.Filled.Exist() {
			doubter{f, in.Contents, false}.doubtTaken(&c)
		}
	}
	f.close(&in.Bare)
}

// midCharacter finds the tokens in the middle of an escape or a UTF-8 sequence.
func (f filler) midCharacter(l *vocab.Lexicon) {
	if slices.ContainsFunc(f.liveCursors(), func(c cursor) bool { return c.names == nil && c.wary }) {
		f.List = l.All.Walk(vocab.Root, f.state, f.List)
		return
	}
	for _, c := range f.liveCursors() {
		if !f.spend(cursorCost) {
			return
		} else if c.names != nil {
			f.names(l.All, &c, false)
		} else {
			l.StringTable.AddRest(c.text.Skip(f.run), f.chars, f.Tokens)
			f.payForText()
		}
	}
	f.List = l.Quoted.Walk(vocab.Root, f.state, f.List)
}

// close ends the string here, and finds the tails that can follow.
func (f filler) close(tails *vocab.Tails) {
	before := f.place
	if tails.Exist() && f.step('"') {
		f.tails(tails)
	}
	f.restore(&before)
}

func (f filler) tails(tails *vocab.Tails) {
	f.List = append(f.List, tails.Tokens...)
	f.outside(tails.Next)
}

// closeFilled finds the closers with content that a cursor takes. What may follow
// a string seldom depends on what it says, so it ends the string as it stands and
// keeps those of the tails' tokens whose content would have fitted. The tails
// that reach a point where the content does matter, it doubts.
func (f filler) closeFilled(in *vocab.StringTable, c *cursor, left schema.Text) {
	if !in.Filled.Exist() {
		return
	}
	var fitting []int32 // nil for all
	if left.State != nil || left.Min > 1 || left.Max < in.LongestContent {
		if fitting = in.Ending(left); len(fitting) == 0 {
			return
		}
	}
	found, doubted := len(f.List), len(f.Recheck)
	owner, tails := f.keyOwner(c), &in.Filled
	switch watched := f.top().watched; {
	case left.Unescaped, owner != nil && owner.object.Inexact, owner == nil && watched && f.hasUniqueItems():
		tails, f.Recheck = nil, append(f.Recheck, in.Contents.Below(vocab.Root)...)
	case owner != nil && (watched || owner.object.Uniform() == nil):
		tails, f.Recheck = &in.ToValue.Short, append(f.Recheck, in.ToValue.Beyond...)
	case watched:
		tails, f.Recheck = &in.ToBracket.Short, append(f.Recheck, in.ToBracket.Beyond...)
	}
	before := f.place
	if tails != nil && f.pretendEnd(c, owner) {
		f.tails(tails)
	}
	if f.restore(&before); fitting != nil && len(fitting) < len(in.Contents.Below(vocab.Root)) {
		f.List, f.Recheck = keepFrom(f.List, found, fitting), keepFrom(f.Recheck, doubted, fitting)
	}
}

// keepFrom drops the tokens from an index on that are not among the sorted ones.
func keepFrom(tokens []int32, from int, sorted []int32) []int32 {
	kept := slices.DeleteFunc(tokens[from:], func(token int32) bool {
		_, ok := slices.BinarySearch(sorted, token)
		return !ok
	})
	return tokens[:from+len(kept)]
}

// pretendEnd ends a string as if only c took it, and a key as one of the others.
func (s *state) pretendEnd(c *cursor, owner *thread) bool {
	if owner == nil {
		s.spend(int(s.live.hi - s.live.lo))
		s.serve(s.live.hi - s.live.lo)[c.owner] = true
		return s.endValue(s.nText)
	}
	// Where the value depends on the key, no tail gets that far, and any term will do.
	t, lo := *owner, s.nThreads
	s.useOther(&t, cmp.Or(t.object.Uniform(), s.threads[0].item))
	push(&s.threads, &s.nThreads, t)
	return s.afterKey(lo)
}
