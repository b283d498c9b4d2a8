package template

import (
	"regexp"
	"strconv"
	"strings"
)

// whitespace is what Python strips from a string.
const whitespace = " \t\v\f\r\\n\x1c\x1d\x1e\x1f\u0085\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005" +
	"\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000"

var (
	// Strings are matched whole, so that nothing in one is taken for code.
	misread = regexp.MustCompile(`(?s)'(\\.|[^'\\])*'|"(\\.|[^"\\])*"|\}|\.[lr]?strip\(\)`)
	escape  = regexp.MustCompile(`\\(x[[:xdigit:]]{2}|u[[:xdigit:]]{4}|U[[:xdigit:]]{8}|.)`)
)

// respell rewrites what the library would misread inside a tag.
func respell(body string) string {
	return misread.ReplaceAllStringFunc(body, func(match string) string {
		switch match[0] {
		case '}': // It takes the end of a nested dict for the end of the tag.
			return "} "
		case '.': // Its lstrip and rstrip know only ASCII.
			return strings.TrimSuffix(match, ")") + "'" + whitespace + "')"
		}
		return escape.ReplaceAllStringFunc(match, unescape)
	})
}

// unescape resolves an escape in a string, since the library knows only a few.
// Newlines stay escaped, to keep the line numbers.
func unescape(sequence string) string {
	r, _, _, err := strconv.UnquoteChar(sequence, 0)
	switch {
	case err != nil:
		return sequence
	case r == '\n':
		return `\n`
	case strings.ContainsRune(`'"\`, r):
		return `\` + string(r)
	}
	return string(r)
}
