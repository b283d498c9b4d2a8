package gbnf

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/flangeway/flangeway/grammar/internal/notation"
	"github.com/flangeway/flangeway/internal/machine/rules"
	"github.com/flangeway/flangeway/internal/regex"
)

// literal reads a string, which may span lines.
func (p *parser) literal() rules.Literal {
	start := opening{"string", p.Offset()}
	var text strings.Builder
	for p.Next(); !p.Take(`"`); {
		if p.AtEnd() {
			p.Failf(start.offset, `this string is never closed, expected '"'`)
			break
		}
		at := p.Offset()
		r := p.char(start)
		if !utf8.ValidRune(r) {
			p.Failf(at, "found %s, expected a Unicode character", p.Since(at))
		}
		text.WriteRune(r)
	}
	return rules.Literal(text.String())
}

// class follows llama.cpp in its corners: a backward range holds no character, and
// [] is the empty text. But [^] is any character, as in XGrammar.
func (p *parser) class() rules.Expr {
	start := opening{"class", p.Offset()}
	p.Next()
	p.Spend(start.offset, notation.PartCost)
	negated := p.Take("^")
	if !negated && p.Take("]") {
		return rules.Sequence{}
	}
	var ranges []regex.Range
	for !p.Take("]") {
		if p.AtEnd() {
			p.Failf(start.offset, "this class is never closed, expected ']'")
			break
		}
		p.Spend(start.offset, 1)
		lo := p.char(start)
		hi := lo
		if !p.Sees("-]") && p.Take("-") {
			hi = p.char(start)
		}
		if hi = min(hi, utf8.MaxRune); lo <= hi {
			ranges = append(ranges, regex.Range{Lo: lo, Hi: hi})
		}
	}
	return rules.Pattern{Pattern: regex.Class(ranges, negated)}
}

// punctuation is what stands for itself after a backslash.
const punctuation = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"

const (
	escapeLetters, escapedChars = "0abefnrtv", "\x00\a\b\x1b\f\n\r\t\v"
	hexDigits                   = notation.Digits + "abcdefABCDEF"
)

// char reads a character of a string or a class.
func (p *parser) char(in opening) rune {
	if p.spill == nil && p.Sees("\n") {
		p.spill = new(in)
	}
	if !p.Take(`\`) || p.SeesAny(punctuation) {
		return p.Next()
	}
	if rest := p.Rest(); p.Sees("x") && len(rest) > 2 && !strings.Contains(hexDigits, rest[2:3]) {
		// XGrammar takes a single digit too.
		if digit, err := strconv.ParseUint(rest[1:2], 16, 8); err == nil {
			p.Take(rest[:2])
			return rune(digit)
		}
	}
	if r, ok := p.CodePoint(); ok {
		return r
	}
	if p.SeesAny(escapeLetters) {
		return rune(escapedChars[strings.IndexRune(escapeLetters, p.Next())])
	}
	p.Expected("one of " + escapeLetters + "xuU or punctuation after the backslash")
	return 0
}

// An opening is the start of a string or a class.
type opening struct {
	what   string
	offset int
}

// withHint points from an error to the first string or class that spans lines. One that
// lacks its end swallows the rules after it, so the fault shows somewhere else.
func (p *parser) withHint(err error) error {
	e, ok := errors.AsType[*rules.Error](err)
	if !ok || p.spill == nil || p.spill.offset == e.Offset {
		return err
	}
	return &rules.Error{Offset: e.Offset, Err: fmt.Errorf(
		"%w (the %s that starts on line %d spans lines, and may lack its end)", e.Err, p.spill.what, p.Line(p.spill.offset))}
}
