package regex

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

func (p *parser) seesClassEscape() bool {
	ahead := p.scanner
	return ahead.take(`\`) && ahead.seesAny("dDsSwWpP")
}

// classEscape reads an escape that stands for a class, such as \d or \p{Greek}, if one comes next.
func (p *parser) classEscape() (chars charSet, ok bool) {
	if !p.seesClassEscape() {
		return nil, false
	}
	start := p.at
	p.take(`\`)
	letter := p.next()
	negated := unicode.IsUpper(letter)
	switch unicode.ToLower(letter) {
	case 'd':
		chars = p.flags.shorthands().digit
	case 's':
		chars = p.flags.shorthands().space
	case 'w':
		chars = p.flags.shorthands().word
	case 'p':
		name := p.atMost(1, asciiLetters)
		if name == "" && p.take("{") {
			negated = negated != p.take("^")
			name = p.until("}")
		}
		if p.spend(propertyCost); name == "" {
			p.invalid(start, "expected the name of a Unicode property")
		} else if chars, ok = Property(name); !ok {
			p.refuse(start, fmt.Sprintf("the Unicode property %.100q", name))
		}
	}
	return p.signed(chars, negated), true
}

// signed returns a named class or its opposite. Cases come first, or (?i)\W would take the k of
// the Kelvin sign.
func (p *parser) signed(chars charSet, negated bool) charSet {
	if chars = p.cased(chars); negated {
		return chars.negate()
	}
	return chars
}

// The values of char's argument inClass.
const insideClass, outsideClass = true, false

// char reads one character, which may be escaped.
func (p *parser) char(inClass bool) rune {
	start := p.at
	if !p.take(`\`) {
		return p.next()
	}
	switch {
	case !p.more():
		p.fail(p.at, "trailing backslash at end of expression")
	case p.seesAny("abefnrtv"): // outside a class, \b was taken as an anchor
		return rune("\a\b\x1B\f\n\r\t\v"[strings.IndexRune("abefnrtv", p.next())])
	case p.seesAny(decimalDigits):
		return p.octal(start, inClass)
	case p.seesAny("xuU"):
		return p.codePoint(start)
	case p.take("c"):
		const controls = 32
		if !p.seesAny(asciiLetters) {
			p.invalid(start, "expected a letter after it")
		}
		return p.next() % controls
	case p.seesAny("gk"):
		p.refuse(start, "a backreference")
	case p.sees("N{"):
		p.refuse(start, `a character by its name, \N`)
	case p.atMost(1, asciiLetters) != "":
		// Some language gives each of these a meaning, so the letter itself is a bad guess.
		p.invalid(start, "invalid escape sequence")
	}
	return p.next()
}

// octal reads the digits of the escape at start, which may be a backreference instead.
func (p *parser) octal(start int, inClass bool) rune {
	number := p.atMost(3, octalDigits)
	enough := 3
	switch {
	case inClass, strings.HasPrefix(number, "0"):
		enough = 1
	case p.dialect.shortOctal:
		enough = 2
	}
	if len(number) < enough {
		p.refuse(start, "a backreference")
	}
	n, _ := strconv.ParseUint(number, 8, 16)
	return rune(n)
}

// codePoint reads the rest of the \x, \u or \U at start.
func (p *parser) codePoint(start int) rune {
	r := p.hex(start)
	// Two escapes that form a surrogate pair are one character. The second is read with a
	// copy of the parser, which is dropped, errors and all, if they do not.
	if ahead := *p; utf16.IsSurrogate(r) && p.source[p.at-1] != '}' && ahead.sees(`\u`) && !ahead.sees(`\u{`) {
		ahead.take(`\`)
		if pair := utf16.DecodeRune(r, ahead.hex(start)); pair != unicode.ReplacementChar {
			*p = ahead
			return pair
		}
	}
	return r
}

// hex reads an x, a u or a U, and then 2, 4 or 8 digits, or any number of them in braces.
func (p *parser) hex(start int) rune {
	size := 2 << strings.IndexRune("xuU", p.next())
	var number string
	if p.take("{") {
		number = p.until("}")
	} else if number = p.atMost(size, hexDigits); len(number) < size {
		p.invalid(start, fmt.Sprintf("expected %d hexadecimal digits", size))
	}
	n, err := strconv.ParseUint(number, 16, 32)
	if err != nil || n > unicode.MaxRune {
		p.invalid(start, "not a code point")
		return 0
	}
	return rune(n)
}
