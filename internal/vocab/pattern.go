package vocab

import (
	"slices"

	"github.com/flangeway/flangeway/internal/cache"
	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
	"github.com/flangeway/flangeway/internal/vocab/bitmask"
)

// This file finds the tokens that fit what is left of a string's lengths and pattern. The
// answer depends only on the table and the text, so it is cached, and grammars that share
// an automaton share these results too. No text here is a quotation: see quotation.go.

type textKey struct {
	table TrieID
	text  schema.Text
}

// A fit is the plain tokens that a text can go on with.
type fit struct {
	Set
	slack int32 // after any of them, at most so many characters finish the text
}

var (
	fits           = cache.New[textKey, *fit]()
	fittingClosers = cache.New[textKey, []int32]()
)

// AddPlain adds the plain tokens that a text can go on with.
func (st *StringTable) AddPlain(text schema.Text, to *Tokens) {
	if text.State == nil {
		// Without a pattern only the greatest length counts: later tokens can make up the least.
		to.Add(st.plainWith(text.Escapes).UpTo(text.Max))
		return
	}
	if text.Min > 0 {
		// The slack below measures the way to the nearest match, which may be too short here.
		to.Add(st.fit(text, to).Set)
		return
	}

	// The greatest length falls with every token, which would make every step a cache miss.
	// So look up the text without that bound, and cut the result by length. A token of up to
	// safeLength characters surely leaves room to reach a match.
	unbounded := text
	unbounded.Max = schema.Unbounded
	f := st.fit(unbounded, to)
	safeLength := text.Max - f.slack
	if safeLength >= st.Plain.Longest() {
		to.Add(f.Set)
		return
	}

	// The tokens that are longer than that, but within the bound, may or may not leave room.
	const maxRechecks = 400
	borderline := st.Plain.list(text.Max)[len(st.Plain.list(safeLength)):]
	canCut := f.mask != nil && safeLength >= 1 // only masks can be intersected
	if !canCut || len(borderline) > maxRechecks {
		to.Add(st.fit(text, to).Set)
		return
	}
	if within := st.Plain.UpTo(safeLength).mask; within != nil {
		to.addBase(base{f.mask, within})
	}
	for _, token := range borderline {
		if bitmask.Has(f.mask, int(token)) {
			to.Recheck = append(to.Recheck, token)
		}
	}
}

// AddMidCharacter adds the tokens that go on with a character under way, and stay in the
// string. That is rare enough not to be cached.
func (st *StringTable) AddMidCharacter(text schema.Text, reader jsonvalue.CharReader, to *Tokens) {
	if text.Place != nil {
		w := quotationWalk{Trie: st.Trie, Tokens: to, escapes: text.Escapes}
		w.walkPending(Root, *text.Place, text.Demand(), reader)
		return
	}
	w := st.walkPattern(text, reader)
	defer w.Release()
	to.List = w.appendTo(to.List)
	to.Walked += w.walked
}

// fit returns the fit of a text with a pattern. It adds no tokens to to, only the cost of a walk.
func (st *StringTable) fit(text schema.Text, to *Tokens) *fit {
	key := textKey{st.id, text}
	f, ok := fits.Get(key)
	if ok {
		return f
	}
	run := text.State.Run()
	takesAnyCharacters := run.All && run.Loops && text.Max == schema.Unbounded
	if takesAnyCharacters && text.Escapes != schema.NoEscapes { // some plain tokens have escapes
		f = &fit{st.plainWith(text.Escapes).UpTo(text.Max), int32(run.Distance)}
	} else {
		w := st.walkPattern(text, jsonvalue.CharReader{})
		defer w.Release()
		f = &fit{w.Set(), w.slack}
		to.Walked += w.walked
	}
	fits.Put(key, f, f.OwnSize())
	return f
}

// FittingClosers returns, sorted, the content closers whose content a text can end with.
// It looks at neither their tails nor how their content is spelled.
func (st *StringTable) FittingClosers(text schema.Text) []int32 {
	if text.Min > st.LongestContent {
		return nil
	}
	// All greater bounds give the same answer, so they share one entry.
	text.Max = min(text.Max, st.LongestContent)
	text.Escapes = schema.AnyEscapes
	key := textKey{st.id, text}
	tokens, ok := fittingClosers.Get(key)
	if ok {
		return tokens
	}
	for _, c := range st.contents {
		left, ok := text, true
		for i := 0; ok && i < len(c.chars); i++ {
			left, ok = left.Next(c.chars[i])
		}
		if ok && left.Ends() {
			tokens = append(tokens, c.tokens...)
		}
	}
	slices.Sort(tokens)
	fittingClosers.Put(key, tokens, int32Size*len(tokens))
	return tokens
}
