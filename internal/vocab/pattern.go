package vocab

import (
	"slices"

	"github.com/flangeway/flangeway/internal/cache"
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/regex"
	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
	"github.com/flangeway/flangeway/internal/vocab/bitmask"
)

// This file finds the tokens that fit what is left of a string's lengths and pattern. The
// answer depends only on the table and the text, so it is cached, and grammars that have the
// same pattern share it. No text here is a quotation: see quotation.go.

type textKey struct {
	table    TrieID
	state    regex.Key // zero for no pattern
	min, max int32
	escapes  uint64
}

func (st *StringTable) keyOf(text schema.Text) textKey {
	key := textKey{table: st.id, min: text.Min, max: text.Max, escapes: uint64(text.Escapes)}
	if text.State != nil {
		key.state = text.State.Key()
	}
	return key
}

// A fit is the plain tokens that a text can go on with.
type fit struct {
	Set
	slack int32 // after any of them, at most so many characters finish the text
}

type cachedFit struct {
	CachedSet
	slack int32
}

var (
	fits           cache.Map[textKey, cachedFit]
	fittingClosers cache.Map[textKey, []int32]
)

// AddPlain adds the plain tokens that a text can go on with.
func (st *StringTable) AddPlain(text schema.Text, to *Tokens) {
	if text.State == nil {
		// Without a pattern only the greatest length counts: later tokens can make up the least.
		to.Add(st.plainWith(text.Escapes).UpTo(text.Max))
		return
	}
	for part := range text.State.Split(to.Meter) {
		st.addFit(text.WithState(part), to)
	}
}

// addFit is AddPlain for one part of a pattern's state.
func (st *StringTable) addFit(text schema.Text, to *Tokens) {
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
	w := st.walkPattern(to.Meter, text, reader)
	defer w.Release()
	to.List = w.appendTo(to.List)
	to.Walked += w.walked
}

// fit returns the fit of a text with a pattern. It adds no tokens to to, only the cost of a walk.
func (st *StringTable) fit(text schema.Text, to *Tokens) fit {
	key := st.keyOf(text)
	if cached := fits.Get(key); cached != nil {
		if set, ok := cached.Load(); ok {
			return fit{set, cached.slack}
		}
	}
	f := st.findFit(text, to)
	if to.Meter.Err() == nil {
		cached := &cachedFit{f.Cache(to.Meter.Owner), f.slack}
		fits.Put(to.Meter.Owner, key, cached, cached.Size())
	}
	return f
}

func (st *StringTable) findFit(text schema.Text, to *Tokens) fit {
	if st.IsWhole() && text.Min == 0 {
		if relaxed := text.State.Relaxed(to.Meter); relaxed != text.State {
			return st.fitThrough(relaxed, text, to)
		}
	}
	run := text.State.Run(to.Meter)
	takesAnyCharacters := run.All && run.Loops && text.Max == schema.Unbounded
	if takesAnyCharacters && text.Escapes != schema.NoEscapes { // some plain tokens have escapes
		return fit{st.plainWith(text.Escapes).UpTo(text.Max), int32(run.Distance)}
	}
	w := st.walkPattern(to.Meter, text, jsonvalue.CharReader{})
	defer w.Release()
	to.Walked += w.walked
	return fit{w.Set(), w.slack}
}

// fitThrough finds the fit of a text from that of its relaxed state.
func (st *StringTable) fitThrough(relaxed *regex.State, text schema.Text, to *Tokens) fit {
	// The characters that the relaxed state does not count still need their room.
	uncounted := int32(text.State.Distance() - relaxed.Distance())
	loose := text.Skip(uncounted)
	loose.State = relaxed
	f := st.fit(loose, to)
	w := patternWalk{Picker: st.NewPicker(), meter: to.Meter}
	defer w.Release()
	w.OnlyLong = true
	w.walk(Root, text, jsonvalue.CharReader{})
	to.Walked += w.walked
	return fit{w.Tighten(f.Set), max(min(f.slack, schema.Unbounded-uncounted)+uncounted, w.slack)}
}

// FittingClosers returns, sorted, the content closers whose content a text can end with.
// It looks at neither their tails nor how their content is spelled.
func (st *StringTable) FittingClosers(m *machine.Meter, text schema.Text) (tokens []int32) {
	if text.Min > st.LongestContent {
		return nil
	}
	// All greater bounds give the same answer, so they share one entry.
	text.Max = min(text.Max, st.LongestContent)
	text.Escapes = schema.AnyEscapes
	if text.State == nil {
		return st.closersOf(m, text)
	}
	for part := range text.State.Split(m) {
		if part.Distance() <= int(text.Max) {
			tokens = union(tokens, st.closersOf(m, text.WithState(part)))
		}
	}
	return tokens
}

// closersOf is FittingClosers for one part of a pattern's state, or for no pattern.
func (st *StringTable) closersOf(m *machine.Meter, text schema.Text) []int32 {
	key := st.keyOf(text)
	if known := fittingClosers.Get(key); known != nil {
		return *known
	}
	var tokens []int32
	for _, c := range st.contents {
		left, ok := text, true
		for i := 0; ok && i < len(c.chars); i++ {
			left, ok = left.Next(m, c.chars[i])
		}
		if ok && left.Ends() {
			tokens = append(tokens, c.tokens...)
		}
	}
	slices.Sort(tokens)
	if m.Err() == nil {
		fittingClosers.Put(m.Owner, key, &tokens, int32Size*len(tokens))
	}
	return tokens
}

// union merges two sorted lists, and changes neither.
func union(a, b []int32) []int32 {
	if len(a) == 0 || slices.Equal(a, b) {
		return b
	}
	merged := make([]int32, 0, len(a)+len(b))
	for len(a) > 0 && len(b) > 0 {
		least := min(a[0], b[0])
		merged = append(merged, least)
		if a[0] == least {
			a = a[1:]
		}
		if b[0] == least {
			b = b[1:]
		}
	}
	return append(append(merged, a...), b...)
}
