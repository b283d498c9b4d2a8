package schema

import (
	"slices"

	"github.com/flangeway/flangeway/internal/regex"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// Escapes says which escapes a string may be spelt with. A greater value allows fewer.
type Escapes uint8

// The ways to spell a string.
const (
	AnyEscapes     Escapes = iota
	MinimalEscapes         // only those of [jsonvalue.Spell]
	NoEscapes              // for strings that need none
)

// escapesUnder returns those of the strings that a pattern or a format holds.
func (o Options) escapesUnder(keyword *jsonvalue.Value) Escapes {
	switch {
	case o.GoSpelling && keyword.Key == "format" && keyword.Text == "date-time":
		return NoEscapes // time.Time does not undo escapes
	case slices.Contains(o.Unescaped, keyword.Text):
		return MinimalEscapes
	}
	return AnyEscapes
}

// The characters that the usual spelling escapes, and those of them that it writes with \u.
var (
	escaped    = []regex.Range{{Hi: 0x1F}, {Lo: '"', Hi: '"'}, {Lo: '\\', Hi: '\\'}}
	hexEscaped = []regex.Range{{Hi: 0x07}, {Lo: 0x0B, Hi: 0x0B}, {Lo: 0x0E, Hi: 0x1F}}
)

// Step is [jsonvalue.CharReader.Step], but refuses a byte that only other escapes go on with.
func (e Escapes) Step(c jsonvalue.CharReader, b byte) (jsonvalue.CharReader, rune) {
	after, r := c.Step(b)
	if e != AnyEscapes && r != jsonvalue.Refused && !e.allows(c, b, after, r) {
		return c, jsonvalue.Refused
	}
	return after, r
}

// allows judges a byte that takes a reader from before to after, and gives r.
func (e Escapes) allows(before jsonvalue.CharReader, b byte, after jsonvalue.CharReader, r rune) bool {
	switch {
	case before.Between() || before.InUTF8():
		return b != '\\' || e != NoEscapes
	case before.AfterBackslash():
		return b != '/'
	case 'A' <= b && b <= 'F':
		return false
	case r == jsonvalue.Pending:
		return e.AnyPending(after, func(regex.Range) bool { return true })
	}
	return anyWithin(hexEscaped, jsonvalue.Span{Lo: r, Hi: r}, func(regex.Range) bool { return true })
}

// AnyPending reports whether test holds for one of the ranges of characters that the one under
// way can still turn out to be. A range may be empty.
func (e Escapes) AnyPending(c jsonvalue.CharReader, test func(regex.Range) bool) bool {
	spans := c.Spans()
	switch {
	case e == AnyEscapes || c.InUTF8():
		return test(regex.Range(spans[0])) || test(regex.Range(spans[1]))
	case c.AfterBackslash():
		return anyWithin(escaped, spans[0], test)
	}
	return anyWithin(hexEscaped, spans[0], test)
}

// anyWithin reports whether test holds for a part that one of the ranges shares with span.
func anyWithin(ranges []regex.Range, span jsonvalue.Span, test func(regex.Range) bool) bool {
	for _, chars := range ranges {
		shared := regex.Range{Lo: max(chars.Lo, span.Lo), Hi: min(chars.Hi, span.Hi)}
		if shared.Lo <= shared.Hi && test(shared) {
			return true
		}
	}
	return false
}
