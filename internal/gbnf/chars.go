package gbnf

import (
	"strings"
	"unicode/utf8"

	"github.com/flangeway/flangeway/internal/regex"
	"github.com/flangeway/flangeway/internal/rules"
)

// literal reads a string, which may span lines.
func (p parser) literal() rules.Expr {
	start := p.Offset()
	var text strings.Builder
	for p.Next(); !p.Take(`"`); {
		if p.AtEnd() {
			p.Failf(start, `this string is never closed, expected '"'`)
			break
		}
		at := p.Offset()
		r := p.char()
		if !utf8.ValidRune(r) {
			p.Failf(at, "found %s, expected a Unicode character", p.Since(at))
		}
		text.WriteRune(r)
	}
	return rules.Literal(text.String())
}

// class follows llama.cpp in its corners: a backward range holds no character, and
// brackets with nothing in them stand for the empty text.
func (p parser) class() rules.Expr {
	start := p.Offset()
	p.Next()
	negated := p.Take("^")
	if p.Take("]") {
		return rules.Sequence{}
	}
	var ranges []regex.Range
	for !p.Take("]") {
		if p.AtEnd() {
			p.Failf(start, "this class is never closed, expected ']'")
			break
		}
		lo := p.char()
		hi := lo
		if !p.Sees("-]") && p.Take("-") {
			hi = p.char()
		}
		if hi = min(hi, utf8.MaxRune); lo <= hi {
			ranges = append(ranges, regex.Range{Lo: lo, Hi: hi})
		}
	}
	return rules.Pattern{Pattern: regex.Class(ranges, negated)}
}

// punctuation is what stands for itself after a backslash.
const punctuation = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"

func (p parser) char() rune {
	if !p.Take(`\`) || p.SeesAny(punctuation) {
		return p.Next()
	}
	if r, ok := p.CodePoint(); ok {
		return r
	}
	if p.SeesAny("tnr") {
		return rune("\t\n\r"[strings.IndexRune("tnr", p.Next())])
	}
	p.Expected("t, n, r, x, u, U or punctuation after the backslash")
	return 0
}
