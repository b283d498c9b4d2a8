package lexicon

import (
	"slices"

	"github.com/flangeway/flangeway/internal/cache"
	"github.com/flangeway/flangeway/internal/jsonvalue"
	"github.com/flangeway/flangeway/internal/regex"
	"github.com/flangeway/flangeway/internal/schema"
)

// This file finds the tokens that fit what is left of a string with a pattern.
// Automata are shared by all grammars, and so are these results.

type textKey struct {
	in   *Inside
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
func (in *Inside) AddPlain(text schema.Text, to *Tokens) {
	if text.State == nil {
		to.Add(in.Plain.UpTo(text.Max))
		return
	}
	if text.Min > 0 {
		to.Add(in.fit(text).Set)
		return
	}
	const mostDoubtful = 2000
	endless := text
	endless.Max = schema.Unbounded
	f := in.fit(endless)
	safe := text.Max - f.slack
	if safe >= in.Plain.Longest() {
		to.Add(f.Set)
		return
	}
	doubtful := in.Plain.list(text.Max)[len(in.Plain.list(safe)):]
	if f.mask == nil || safe < 1 || len(doubtful) > mostDoubtful {
		to.Add(in.fit(text).Set)
		return
	}
	if within := in.Plain.UpTo(safe).mask; within != nil {
		to.addBase(base{f.mask, within})
	}
	for _, token := range doubtful {
		if hasToken(f.mask, token) {
			to.Doubtful = append(to.Doubtful, token)
		}
	}
}

// AddRest adds the tokens that go on with a character under way, and stay in the
// string. That is rare enough not to be cached.
func (in *Inside) AddRest(text schema.Text, reader jsonvalue.CharReader, to *Tokens) {
	w := patternWalk{Inside: in, found: to.List}
	w.walk(Root, text, reader)
	to.List = w.found
}

func (in *Inside) fit(text schema.Text) *fit {
	key := textKey{in, text}
	f, ok := fits.Get(key)
	if !ok {
		tokens := scratch.Get().(*Tokens)
		w := patternWalk{Inside: in, found: tokens.List}
		w.walk(Root, text, jsonvalue.CharReader{})
		f = &fit{NewSet(w.found, in.words), w.slack}
		tokens.List = w.found[:0]
		scratch.Put(tokens)
		fits.Put(key, f, f.Size())
	}
	return f
}

type patternWalk struct {
	*Inside
	found []int32
	slack int32
}

// walk finds the plain tokens below n, where text is what is left.
func (w *patternWalk) walk(n Node, text schema.Text, reader jsonvalue.CharReader) {
	if reader.Between() && w.takesAll(n, text) {
		w.found = append(w.found, w.Below(n)[len(w.Tokens(n)):]...)
		return
	}
	first, labels := w.Children(n)
	for i, b := range labels {
		next, ok := text, false
		after, r := reader.Step(b)
		switch {
		case b == '\\' && text.Unescaped:
		case r >= 0:
			if next, ok = text.Next(r); ok {
				w.need(next)
			}
		case r == jsonvalue.Pending:
			for _, chars := range after.Spans() {
				ok = ok || text.Edges(regex.Range(chars), func(_ regex.Range, next schema.Text) bool {
					w.need(next)
					return false
				})
			}
		}
		if child := first + Node(i); ok {
			w.found = append(w.found, w.Tokens(child)...)
			if w.subtrees[child].height > 0 {
				w.walk(child, next, after)
			}
		}
	}
}

func (w *patternWalk) need(text schema.Text) {
	if text.State != nil {
		w.slack = max(w.slack, int32(text.State.Distance()))
	}
}

// takesAll reports whether text surely goes on with every token below n.
func (w *patternWalk) takesAll(n Node, text schema.Text) bool {
	sum := &w.subtrees[n]
	if sum.ascii[0]&irregularBit != 0 {
		return false
	}
	if text.State == nil {
		return sum.height <= text.Max
	}
	const worthFinding = 32 // tokens
	run := text.State.KnownRun()
	if run == nil {
		if len(w.Below(n)) < worthFinding {
			return false
		}
		run = text.State.Run()
	}
	const printable = ^uint64(1<<' ' - 1)
	allowed := run.ASCII[0] & printable
	if run.Wide {
		allowed |= wideBit
	}
	if sum.ascii[0]&^allowed != 0 || sum.ascii[1]&^run.ASCII[1] != 0 || int(sum.height) > run.Length ||
		int(sum.height)+run.Distance > int(text.Max) || text.Min > 1 && !run.Loops {
		return false
	}
	w.slack = max(w.slack, int32(run.Distance))
	return true
}

// Ending returns, sorted, the filled closers whose content a text can end with.
func (in *Inside) Ending(text schema.Text) []int32 {
	if text.Min > in.LongestContent {
		return nil
	}
	text.Max = min(text.Max, in.LongestContent)
	key := textKey{in, text}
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
