package lark

import (
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/flangeway/flangeway/internal/regex"
)

// stringOrRange reads "text", "text"i or "a".."z".
func (p *parser) stringOrRange() piece {
	start := p.Offset()
	text := p.quoted()
	end := p.Offset()
	if p.Spend(start, 2+regex.TextCost(text)/2); p.Err() != nil {
		return literal("")
	}
	if p.seesName() && p.name("a flag") == "i" {
		if p.Spend(start, 4*len(text)); p.Err() != nil {
			return literal("")
		}
		return piece{pattern: regex.AnyCase(text)}
	}
	p.Seek(end)
	if p.Skip(); !p.Take("..") {
		p.Seek(end)
		return literal(text)
	}
	p.Skip()
	lo, hi := []rune(text), []rune(p.quoted())
	if len(lo) != 1 || len(hi) != 1 || lo[0] > hi[0] {
		p.Failf(start, "found %s, expected a range from one character up to another", p.Since(start))
		return literal("")
	}
	return piece{pattern: regex.Class([]regex.Range{{Lo: lo[0], Hi: hi[0]}}, false)}
}

func (p *parser) quoted() string {
	start := p.Offset()
	var text strings.Builder
	for p.Need(`"`); !p.Take(`"`); {
		if p.AtLineEnd() {
			p.Failf(start, `this string is never closed, expected '"'`)
			break
		}
		text.WriteRune(p.char())
	}
	return text.String()
}

// char reads a character of a string. The escapes are those of Lark and those of JSON,
// which llguidance uses. As in Lark, a backslash that starts none stands for itself.
func (p *parser) char() rune {
	start := p.Offset()
	if !p.Take(`\`) || p.SeesAny(`\"/`) {
		return p.Next()
	}
	if p.SeesAny("btnfr") {
		return rune("\b\t\n\f\r"[strings.IndexRune("btnfr", p.Next())])
	}
	r, ok := p.CodePoint()
	if !ok {
		return '\\'
	}
	if utf16.IsSurrogate(r) && p.Take(`\`) { // a string that was written as JSON
		low, _ := p.CodePoint()
		if pair := utf16.DecodeRune(r, low); pair != utf8.RuneError {
			r = pair
		}
	}
	if !utf8.ValidRune(r) {
		p.Failf(start, "found %s, expected a Unicode character", p.Since(start))
	}
	return r
}
