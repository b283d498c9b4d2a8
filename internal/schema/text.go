package schema

import (
	"fmt"
	"slices"
	"unicode"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/regex"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
	"github.com/flangeway/flangeway/internal/schema/passage"
)

// This file turns string rules into Texts. A Text is a state of a pattern's automaton and
// the range of lengths that is left. Lengths are counted beside the automaton, so that a
// large maxLength costs no states.

// A Text is a set of strings, or of what is left of them. Once the meter that one of its methods
// is given has passed a limit, the method may refuse strings that the text has.
type Text struct {
	Content
	Min, Max int32 // in characters
	Escapes  Escapes
}

// Content is what a [Text] says of the characters themselves. It is a type of its own because
// the compiler keeps a struct in registers only if that has at most four fields.
type Content struct {
	State *regex.State   // nil for any characters, and so never for a quotation
	Place *passage.Place // where a quotation stands in the source; otherwise nil
}

// AnyText is the set of all strings.
var AnyText = Text{Max: Unbounded}

// admits reports whether one of a finite rule's values surely satisfies the rest of it.
func (s *Schema) admits(r *stringRule, text string) bool {
	if r.min == 0 && r.max == Unbounded && r.patterns == nil {
		return true
	}
	return s.judge(r, text) == yes
}

// textsOf returns the strings of some rules that are not finite. A few keep their own
// automata, which other schemas may share. Many become one for each range of lengths.
func (s *Schema) textsOf(rules []*stringRule) (texts []Text) {
	const few = 4
	add := func(text Text, ok bool) {
		s.spend(len(texts) / 16)
		if ok && !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	if len(rules) <= few {
		for _, r := range rules {
			add(s.text(r))
		}
		return texts
	}
	var ranges []Text
	choices := map[Text][]*regex.Pattern{}
	for _, r := range rules {
		lengths, within := s.split(r)
		if choices[lengths] == nil {
			ranges = append(ranges, lengths)
		}
		choices[lengths] = append(choices[lengths], regex.And(within...))
	}
	for _, lengths := range ranges {
		add(s.within(lengths, regex.Or(choices[lengths]...)))
	}
	return texts
}

// excludedCost is the work of making a pattern of the excluded strings.
func (r *stringRule) excludedCost() (cost int) {
	for _, text := range r.excluded {
		cost += 2 + regex.TextCost(text)/2
	}
	return cost
}

// split returns what a rule that is not finite says of lengths, and of characters.
func (s *Schema) split(r *stringRule) (t Text, within []*regex.Pattern) {
	if r == nil {
		return AnyText, nil
	}
	s.spend(4*len(r.patterns) + r.excludedCost())
	t.Min, t.Max = int32(r.min), int32(r.max)
	if r.quote != nil && r.quote.negated {
		panic(abort{r.quote.keyword.locate()})
	}
	if r.quote != nil {
		t.Place = unplaced
	}
	for _, p := range r.patterns {
		// Either way, only the strings that are surely valid are allowed.
		if p.negated {
			within = append(within, regex.Not(p.outer))
		} else {
			within = append(within, p.inner)
			t.Escapes = max(t.Escapes, p.escapes)
		}
	}
	if len(r.excluded) > 0 {
		within = append(within, regex.Not(regex.Literals(r.excluded)))
	}
	return t, within
}

// text returns the strings of a rule that is not finite, within further patterns.
func (s *Schema) text(r *stringRule, further ...*regex.Pattern) (Text, bool) {
	t, within := s.split(r)
	return s.within(t, append(within, further...)...)
}

// within returns the strings of t's lengths that match all patterns, or false if none does.
func (s *Schema) within(t Text, patterns ...*regex.Pattern) (Text, bool) {
	if len(patterns) == 0 && t.Place == nil {
		return t, t.Min <= t.Max
	}
	s.spend(4 * len(patterns))
	start := s.start(regex.And(patterns...))
	if start == nil {
		return t, false
	}
	if t.Place != nil {
		return s.passages(t, start)
	}
	t, ok := t.at(s.Meter, start)
	s.check()
	return t, ok
}

// start returns the first state of a pattern, or nil if nothing matches it.
func (s *Schema) start(p *regex.Pattern) *regex.State {
	start := s.automata.Start(s.Meter, p)
	s.check()
	return start
}

// at moves t to a state, and reports whether a string of its lengths can match from there.
func (t Text) at(m *machine.Meter, state *regex.State) (Text, bool) {
	t.State = state
	if state.MatchesAll() {
		t.State = nil
	}
	return t, state.Reaches(m, int(t.Min), int(t.Max))
}

// WithState returns t's lengths with a state of a pattern. It drops a least length that every
// match has anyway, so that texts which differ in nothing else are equal.
func (t Text) WithState(state *regex.State) Text {
	t.State = state
	if int(t.Min) <= state.Distance() {
		t.Min = 0
	}
	return t
}

// Skip returns what is left of the lengths after n characters.
func (t Text) Skip(n int32) Text {
	t.Min = max(t.Min-n, 0)
	if t.Max != Unbounded {
		t.Max -= n
	}
	return t
}

// Next returns what is left after r, or false if nothing is.
func (t Text) Next(m *machine.Meter, r rune) (Text, bool) {
	if t.State == nil {
		return t.Skip(1), t.Max > 0
	}
	if t.Place != nil {
		place, ok := t.Place.Next(r)
		if !ok {
			return t, false
		}
		return t.quoteOn(m, r, place)
	}
	if next := t.State.Next(m, r); next != nil {
		return t.Skip(1).at(m, next)
	}
	return t, false
}

// Ends reports whether the string may end here.
func (t Text) Ends() bool {
	return t.Min == 0 && (t.State == nil || t.State.Matches() && (t.Place == nil || t.Place.Ends()))
}

// Distance returns about how many characters finish the text. Some character leads to a
// smaller distance, unless a pattern cannot match at the least length.
func (t Text) Distance(m *machine.Meter) int {
	switch {
	case t.State == nil:
		return int(t.Min)
	case t.Place != nil:
		return int(t.Place.Distance(m, t.Demand()))
	}
	return max(int(t.Min), t.State.Distance())
}

// GrowsTo returns a length that any start of one of the text's strings can go on to. It may be too low.
func (t Text) GrowsTo() int {
	switch {
	case t.State == nil:
		return int(t.Max)
	case t.Place != nil:
		return 0
	}
	return t.State.GrowsTo(int(t.Max))
}

// AllChars is the range of all code points.
var AllChars = regex.Range{Hi: unicode.MaxRune}

// Edges calls yield for the runs of characters within span that the text can go on
// with, and what is left after each. It reports whether yield stopped it.
func (t Text) Edges(m *machine.Meter, span regex.Range, yield func(regex.Range, Text) bool) (stopped bool) {
	if span.Lo > span.Hi {
		return false
	}
	if t.State == nil {
		if t.Max <= 0 {
			return false
		}
		// The surrogates are no characters, so they split the span in two.
		const firstSurrogate, lastSurrogate = 0xD800, 0xDFFF
		before := regex.Range{Lo: span.Lo, Hi: min(span.Hi, firstSurrogate-1)}
		if before.Lo <= before.Hi && !yield(before, t.Skip(1)) {
			return true
		}
		after := regex.Range{Lo: max(span.Lo, lastSurrogate+1), Hi: span.Hi}
		return after.Lo <= after.Hi && !yield(after, t.Skip(1))
	}
	if t.Place != nil {
		return t.quoteEdges(m, span, yield)
	}
	for chars, state := range t.State.Edges(m, span) {
		if next, ok := t.Skip(1).at(m, state); ok && !yield(chars, next) {
			return true
		}
	}
	return false
}

// isEndless reports whether the text has more strings than will ever be counted.
func (s *Schema) isEndless(t Text) bool {
	const long = 100_000
	if t.State == nil {
		// One free character already has over a million values.
		return t.Max > 0
	}
	if t.Place != nil {
		return false // Quotations are counted one by one.
	}
	endless := t.State.Reaches(s.Meter, max(long, int(t.Min)), int(t.Max))
	s.check()
	return endless
}

// each calls yield with the spellings of a text that is not endless, after prefix,
// until that returns false. It reports whether it came to the end of them.
func (s *Schema) each(t Text, prefix []byte, yield func([]byte) bool) bool {
	if t.Place != nil {
		return s.eachQuotation(t, prefix, yield)
	}
	if t.Ends() && !yield(prefix) {
		return false
	}
	stopped := t.Edges(s.Meter, AllChars, func(chars regex.Range, next Text) bool {
		for r := chars.Lo; r <= chars.Hi; r++ {
			if !s.each(next, jsonvalue.AppendChar(prefix, r), yield) {
				return false
			}
		}
		return true
	})
	s.check()
	return !stopped
}

// String describes the text for an error message, as words to follow "a string".
func (t Text) String() (words string) {
	switch {
	case t.Min == t.Max:
		words = fmt.Sprintf(" of length %d", t.Min)
	case t.Max != Unbounded:
		words = fmt.Sprintf(" of length %d to %d", t.Min, t.Max)
	case t.Min > 1, t.Min == 1 && t.Place == nil:
		words = fmt.Sprintf(" of length %d or more", t.Min)
	}
	if t.Place != nil {
		words += " quoted from the source"
	}
	if t.State != nil && t.State.String() != "" {
		words += " that fits " + t.State.String()
	}
	return words
}
