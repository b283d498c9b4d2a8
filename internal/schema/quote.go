package schema

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/regex"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
	"github.com/flangeway/flangeway/internal/schema/passage"
)

// This file has the keyword x-quote, which makes a string a quotation: it must quote a
// passage of the source. Package passage does the searching.
//
// A single string can be judged either way, so an enum and a check are exact under a
// negation too. But no Text stands for the strings that are not quotations, and a schema
// that needs one is refused.

// ErrNoSource is the warning for a quotation in a schema that has no source.
var ErrNoSource = errors.New("not enforced, because the grammar was compiled without a source to quote from")

var (
	errNoPassage    = fmt.Errorf("%w the schema, since the source has no such passage", ErrEmpty)
	errNegatedQuote = fmt.Errorf("%w: not, if, oneOf or maxContains asks for a string that is no quotation", errors.ErrUnsupported)
)

// A quote is a string rule's demand for a quotation, or for anything else if it is negated.
type quote struct {
	source  *passage.Source
	keyword problem // where it is written
	negated bool
}

func (k *keywords) readQuote(m *jsonvalue.Value) {
	if !k.want(m, jsonvalue.Bool).IsTrue() || k.unused || k.withoutQuotes {
		return
	}
	k.hasQuotations = true
	if k.options.Source == nil {
		k.warn(k.scope, m, ErrNoSource)
		return
	}
	if !k.isSourceCounted {
		k.isSourceCounted = true
		if err := k.budget.Read(len(k.options.Source.Text())); err != nil {
			k.refuse(m, k.budget.Passed(machine.Size, "the source to quote from is too long"))
		}
	}
	k.stringRule().quote = &quote{source: k.options.Source, keyword: problem{k.doc, m, m.Key, errNegatedQuote}}
}

// HasQuotations reports whether the schema marks a string as a quotation, with or without a source.
func (s *Schema) HasQuotations() bool { return s.hasQuotations }

// Source returns the text to quote from, or false if the schema was compiled without one.
func (s *Schema) Source() (text string, ok bool) {
	if s.options.Source == nil {
		return "", false
	}
	return s.options.Source.Text(), true
}

// WithSource compiles the schema again with a text to quote from, under the same options and
// limits. It loads nothing. Its errors are of type [*Error].
func (s *Schema) WithSource(text string) (*Schema, error) {
	return s.compileAgain(passage.NewSource(text))
}

// refuseNegatedQuotes returns the error for a quotation under a negation. Forms are otherwise
// built when a text reaches them, which would be too late to refuse the schema.
func (s *Schema) refuseNegatedQuotes() error {
	if s.options.Source == nil || !s.hasQuotations || !s.hasNegations {
		return nil
	}
	err := s.visitForms(func(f *Form, visit func(*Conjunction)) (stop bool) {
		for _, a := range f.Arrays {
			s.arrayMayDeadEnd(a, visit)
		}
		for _, o := range f.Objects {
			s.objectMayDeadEnd(o, visit)
			visit(o.other)
		}
		return false
	})
	// A limit is left for the text that comes to it, as in any other schema.
	if errors.Is(err, errNegatedQuote) {
		return err
	}
	return nil
}

// unplaced marks a Text as a quotation until its pattern is known, and with that its passages.
var unplaced = new(passage.Place)

// passages returns the quotations of t's lengths that lead from start to a match, or false if
// there are none.
func (s *Schema) passages(t Text, start *regex.State) (Text, bool) {
	t.State = start
	t.Min = max(t.Min, 1)
	demand := t.Demand()
	t.Place = s.places[demand]
	if t.Place == nil {
		t.Place = new(passage.NewSet(s.Meter, s.options.Source, demand, s.budget).Start())
		s.check() // A set that has passed a limit may lack passages.
		put(&s.places, demand, t.Place)
	}
	ok := t.Place.Occurrences() > 0 && t.Place.Meets(s.Meter, demand)
	s.check()
	return t, ok
}

// Demand returns what a quotation must meet.
func (t Text) Demand() passage.Demand { return passage.Demand{State: t.State, Min: t.Min, Max: t.Max} }

// quoteOn returns what is left of a quotation after a character that leads to a place.
func (t Text) quoteOn(m *machine.Meter, r rune, place passage.Place) (Text, bool) {
	demand, ok := t.Demand().Next(m, r)
	if !ok || !place.Meets(m, demand) {
		return t, false
	}
	t.State, t.Min, t.Max = demand.State, demand.Min, demand.Max
	t.Place = new(place)
	return t, true
}

// quoteEdges is [Text.Edges] for a quotation.
func (t Text) quoteEdges(m *machine.Meter, span regex.Range, yield func(regex.Range, Text) bool) (stopped bool) {
	for r, place := range t.Place.Chars(span) {
		if next, ok := t.quoteOn(m, r, place); ok && !yield(regex.Range{Lo: r, Hi: r}, next) {
			return true
		}
	}
	return false
}

// eachQuotation is [Schema.each] for a quotation. Whitespace can be stretched for ever, so a
// search in depth might never come to an end. This one takes the shortest way to an end each
// time, and queues the branches that it passes.
func (s *Schema) eachQuotation(t Text, prefix []byte, yield func([]byte) bool) bool {
	type branch struct {
		before []byte // never appended to in place, since branches share it
		char   rune
		left   Text
	}
	var queue []branch
	enqueue := func(from Text) {
		from.Edges(s.Meter, AllChars, func(chars regex.Range, next Text) bool {
			s.spend(4)
			queue = append(queue, branch{slices.Clip(prefix), chars.Lo, next})
			return true
		})
	}
	for enqueue(t); len(queue) > 0; {
		b := queue[0]
		queue = queue[1:]
		prefix = b.before
		for {
			prefix = jsonvalue.AppendChar(prefix, b.char)
			passed := len(queue)
			enqueue(b.left)
			if b.left.Ends() {
				break
			}
			s.check() // Only a limit can leave it without a branch.
			nearest := slices.MinFunc(queue[passed:], func(x, y branch) int { return cmp.Compare(x.left.Distance(s.Meter), y.left.Distance(s.Meter)) })
			b = nearest
			others := slices.DeleteFunc(queue[passed:], func(x branch) bool { return x.char == nearest.char })
			queue = queue[:passed+len(others)]
		}
		if !yield(prefix) {
			return false
		}
	}
	return true
}
