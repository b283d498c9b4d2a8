package ebnf

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/flangeway/flangeway/internal/regex"
)

// spell writes a class so that GBNF and the regular expressions of all engines read it alike. What lies
// beyond ASCII stands for itself unless asciiOnly is set, since llguidance misreads \u in GBNF.
func (c class) spell(asciiOnly bool) string {
	var text strings.Builder
	text.WriteString("[")
	// A negation is kept to ASCII, where an engine on bytes and one on characters agree.
	if others := regex.Outside(c); len(others) > 0 && others[len(others)-1].Hi <= unicode.MaxASCII {
		text.WriteString("^")
		c = others
	}
	afterEscape := false
	write := func(r rune) {
		switch {
		case r > unicode.MaxASCII && asciiOnly:
			fmt.Fprintf(&text, `\u{%X}`, r)
		// XGrammar takes all the hexadecimal digits after \x.
		case isEscaped(r), afterEscape && unicode.Is(unicode.ASCII_Hex_Digit, r):
			fmt.Fprintf(&text, `\x%02X`, r)
			afterEscape = true
			return
		default:
			text.WriteRune(r)
		}
		afterEscape = false
	}
	for _, r := range c.inSafeOrder() {
		write(r.Lo)
		if r.Hi > r.Lo {
			text.WriteString("-")
			afterEscape = false
			write(r.Hi)
		}
	}
	return text.String() + "]"
}

func isEscaped(r rune) bool {
	return r < ' ' || r == unicode.MaxASCII || strings.ContainsRune(`\[]^-`, r)
}

// inSafeOrder serves XGrammar, which rewrites a regular expression's escapes before it reads them. A
// caret must then not come first, and no digit may follow a character that it writes with \x.
func (c class) inSafeOrder() []regex.Range {
	ranges := slices.Clone(c)
	if i := slices.IndexFunc(ranges, func(r regex.Range) bool { return r.Lo == '^' && r.Hi > r.Lo }); i >= 0 {
		ranges[i].Lo++
		ranges = append(ranges, regex.Range{Lo: '^', Hi: '^'})
	}
	rank := func(r regex.Range) int {
		switch {
		case r.Lo == '^':
			return 4
		case r.Hi < ' ':
			return 3
		case r.Hi >= unicode.MaxASCII:
			return 2
		case isEscaped(r.Hi):
			return 1
		}
		return 0
	}
	slices.SortStableFunc(ranges, func(a, b regex.Range) int { return rank(a) - rank(b) })
	return ranges
}

func quantifier(r repeat) string {
	switch {
	case r.min == 0 && r.max == 1:
		return "?"
	case r.min == r.max:
		return fmt.Sprintf("{%d}", r.min)
	case r.max != Unbounded:
		return fmt.Sprintf("{%d,%d}", r.min, r.max)
	case r.min <= 1:
		return "*+"[r.min : r.min+1]
	}
	return fmt.Sprintf("{%d,}", r.min)
}
