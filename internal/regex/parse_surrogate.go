package regex

import (
	"strings"
	"unicode/utf16"
)

// JavaScript without the flag u matches the halves of a surrogate pair one by one, so its patterns
// for emoji look like \uD83D[\uDE00-\uDE4F]. Taken as code points, those would match nothing.

var highSurrogates, lowSurrogates = charSet{{0xD800, 0xDBFF}}, charSet{{0xDC00, 0xDFFF}}

// paired joins the atom that was read from start with the next one, if they are the two halves of
// some characters. Otherwise it returns the atom.
func (p *parser) paired(start int, high *node, depth int) *node {
	if high.kind != isChar || len(high.chars) == 0 || !highSurrogates.covers(high.chars) {
		return high
	}
	// Other escapes, such as \x{D83D}, are from languages that have no halves.
	if !startsWithCodeUnit(p.source[start:]) || !startsWithCodeUnit(p.rest()) {
		return high
	}
	ahead := *p
	lows := ahead.atom(depth).chars.within(lowSurrogates)
	if len(lows) == 0 {
		return high
	}
	*p = ahead
	var ranges []Range
	for _, highs := range high.chars {
		for first := highs.Lo; first <= highs.Hi && p.err == nil; first++ {
			p.spend(len(lows))
			for _, second := range lows {
				ranges = append(ranges, Range{utf16.DecodeRune(first, second.Lo), utf16.DecodeRune(first, second.Hi)})
			}
		}
	}
	return p.oneOf(p.cased(normalize(ranges)))
}

// startsWithCodeUnit reports whether a text starts with \uXXXX, or with a class that does.
func startsWithCodeUnit(text string) bool {
	text = strings.TrimPrefix(text, "[")
	return strings.HasPrefix(text, `\u`) && !strings.HasPrefix(text, `\u{`)
}
