package regex

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

// class reads what follows a '['.
func (p *parser) class() charSet {
	negated := p.take("^")
	var ranges []Range
	for !p.take("]") {
		if !p.more() {
			p.fail("missing ']'")
			return nil
		}
		chars, single := p.char()
		// A dash makes a range only between two single characters. Last in the class, or next
		// to a class such as \w, it is only a dash.
		if single && p.sees("-") && !p.sees("-]") {
			p.take("-")
			end, endIsSingle := p.char()
			if endIsSingle {
				chars[0].Hi = end[0].Lo
				if chars[0].Hi < chars[0].Lo {
					p.fail("a range is out of order")
				}
			} else {
				ranges = append(append(ranges, end...), Range{'-', '-'})
			}
		}
		ranges = append(ranges, chars...)
		p.spend(len(chars))
	}
	// Cases are added before negating, so that (?i)[^c] refuses C too.
	chars := p.cased(normalize(ranges))
	if negated {
		return chars.negate()
	}
	return chars
}

// char reads one character, or an escape that stands for a class of them.
func (p *parser) char() (chars charSet, single bool) {
	r := p.next()
	if r == '\\' {
		if !p.more() {
			p.fail("the pattern ends in a backslash")
		}
		r = p.next()
		if chars, ok := p.classEscape(r); ok {
			return chars, false
		}
		r = p.charEscape(r)
	}
	return charSet{{r, r}}, true
}

func (p *parser) classEscape(letter rune) (chars charSet, ok bool) {
	switch letter {
	case 'd', 'D':
		chars = digits
	case 'w', 'W':
		chars = wordChars
	case 's', 'S':
		chars = spaces
	case 'p', 'P':
		if !p.take("{") {
			p.fail("missing '{'")
		}
		name := p.until("}")
		p.spend(propertyCost)
		chars, ok = Property(name)
		if !ok {
			p.refuse("the Unicode property " + strconv.Quote(name))
		}
	default:
		return nil, false
	}
	if unicode.IsUpper(letter) {
		chars = chars.negate()
	}
	return chars, true
}

func (p *parser) charEscape(letter rune) rune {
	if i := strings.IndexRune("tnvfrb", letter); i >= 0 {
		return rune("\t\n\v\f\r\b"[i])
	}
	switch {
	case letter == '0' && !(p.more() && digits.has(rune(p.source[p.at]))):
		return 0
	case digits.has(letter) || letter == 'k':
		p.refuse("a backreference or an octal escape")
	case letter == 'c':
		const lowerCaseBit, controls = 0x20, 32
		r := p.next()
		if lower := r | lowerCaseBit; 'a' <= lower && lower <= 'z' {
			return r % controls
		}
		p.fail(`\c needs a letter`)
	case letter == 'x':
		return p.hex(2)
	case letter == 'u':
		return p.unicodeEscape()
	case letter != '_' && wordChars.has(letter):
		// Other dialects give these a meaning, so the letter itself is a bad guess.
		p.fail(`unknown escape \%c`, letter)
	}
	return letter
}

func (p *parser) unicodeEscape() rune {
	if p.take("{") {
		return p.codePoint(p.until("}"))
	}
	r := p.hex(4)
	// Two escapes that form a surrogate pair are one character. The second is read with a
	// copy of the parser, which is dropped, errors and all, if they do not.
	ahead := *p
	if ahead.take(`\u`) {
		low := ahead.hex(4)
		if pair := utf16.DecodeRune(r, low); pair != unicode.ReplacementChar {
			*p = ahead
			return pair
		}
	}
	return r
}

func (p *parser) hex(n int) rune {
	if p.at+n > len(p.source) {
		p.fail("an escape needs %d hexadecimal digits", n)
		return 0
	}
	p.at += n
	return p.codePoint(p.source[p.at-n : p.at])
}

func (p *parser) codePoint(hex string) rune {
	n, err := strconv.ParseUint(hex, 16, 32)
	if err != nil || n > unicode.MaxRune {
		p.fail("%q is not a code point", hex)
		return 0
	}
	return rune(n)
}
