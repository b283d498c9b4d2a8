package vocab

import (
	"slices"

	"github.com/flangeway/flangeway/internal/cache"
	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
	"github.com/flangeway/flangeway/internal/vocab/bitmask"
)

// This file finds the tokens that fit what is left of a string with a pattern.
// Grammars that share an automaton share these results too.

type textKey struct {
	in   TrieID
	text schema.Text
}

// A fit is the plain tokens that a text can go on with.
type fit struct {
	Set
	slack int32 // after any of them, at most so many characters finish the text
}

var (
	fits    = cache.New[textKey, *fit]()
	closers = cache.New[textKey, []int32]()
)

// AddPlain adds the plain tokens that a text can go on with.
//
// A text's greatest length falls with every token, which would make every step a
// cache miss. So it looks up the text without that bound, and cuts by length.
func (in *StringTable) AddPlain(text schema.Text, to *Tokens) {
	if text.State == nil {
		to.Add(in.Plain.UpTo(text.Max))
		return
	}
	if text.Min > 0 {
		to.Add(in.fit(text, to).Set)
		return
	}
	const mostDoubtful = 400
	endless := text
	endless.Max = schema.Unbounded
	f := in.fit(endless, to)
	safe := text.Max - f.slack
	if safe >= in.Plain.Longest() {
		to.Add(f.Set)
		return
	}
	doubtful := in.Plain.list(text.Max)[len(in.Plain.list(safe)):]
	if f.mask == nil || safe < 1 || len(doubtful) > mostDoubtful {
		to.Add(in.fit(text, to).Set)
		return
	}
	if within := in.Plain.UpTo(safe).mask; within != nil {
		to.addBase(base{f.mask, within})
	}
	for _, token := range doubtful {
		if bitmask.Has(f.mask, int(token)) {
			to.Recheck = append(to.Recheck, token)
		}
	}
}

// AddRest adds the tokens that go on with a character under way, and stay in the
// string. That is rare enough not to be cached.
func (in *StringTable) AddRest(text schema.Text, reader jsonvalue.CharReader, to *Tokens) {
	w := in.walkPattern(text, reader)
	defer w.Release()
	to.List, to.Walked = w.appendTo(to.List), to.Walked+w.walked
}

func (in *StringTable) fit(text schema.Text, to *Tokens) *fit {
	key := textKey{in.id, text}
	f, ok := fits.Get(key)
	if ok {
		return f
	}
	if run := text.State.Run(); run.All && run.Loops && text.Max == schema.Unbounded && !text.Unescaped {
		f = &fit{in.Plain.UpTo(text.Max), int32(run.Distance)}
	} else {
		w := in.walkPattern(text, jsonvalue.CharReader{})
		defer w.Release()
		f = &fit{w.Set(), w.slack}
		to.Walked += w.walked
	}
	fits.Put(key, f, f.OwnSize())
	return f
}

// Ending returns, sorted, the filled closers whose content a text can end with.
func (in *StringTable) Ending(text schema.Text) []int32 {
	if text.Min > in.LongestContent {
		return nil
	}
	text.Max = min(text.Max, in.LongestContent)
	key := textKey{in.id, text}
	tokens, ok := closers.Get(key)
	if ok {
		return tokens
	}
	for _, c := range in.contents {
		left, ok := text, true
		for i := 0; ok && i < len(c.chars); i++ {
			left, ok = left.Next(c.chars[i])
		}
		if ok && left.Ends() {
			tokens = append(tokens, c.tokens...)
		}
	}
	slices.Sort(tokens)
	closers.Put(key, tokens, 4*len(tokens))
	return tokens
}
