package template

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// whitespace is what Python strips from a string.
const whitespace = " \t\v\f\r\\n\x1c\x1d\x1e\x1f\u0085\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005" +
	"\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000"

var (
	// A token is a string, a name, a number or a sign, with the whitespace around a dot.
	token  = regexp.MustCompile(`(?s)'(\\.|[^'\\])*'|"(\\.|[^"\\])*"|\.[lr]?strip\(\)|\.\s*\w+|\w+|\S`)
	escape = regexp.MustCompile(`\\(x[[:xdigit:]]{2}|u[[:xdigit:]]{4}|U[[:xdigit:]]{8}|.)`)
)

// reserved starts the names that rewriting brings in.
const reserved = "flangeway_"

var errReserved = errors.New("names that start with " + reserved + " are reserved")

// respell rewrites what the library would misread inside a tag.
func respell(body string) (_ string, err error) {
	count := 0
	body = token.ReplaceAllStringFunc(body, func(match string) string {
		if count++; count > maxTokens {
			err = fmt.Errorf("a tag has more than %d parts", maxTokens)
		}
		attribute := strings.TrimSpace(match[1:])
		switch {
		case match[0] == '\'' || match[0] == '"':
			return escape.ReplaceAllStringFunc(match, unescape)
		case match == "}": // It takes the end of a nested dict for the end of the tag.
			return "} "
		case match == ".":
			err = errors.New("a dot needs a name after it")
		case strings.HasSuffix(match, "strip()"): // Its lstrip and rstrip know only ASCII.
			return strings.TrimSuffix(match, ")") + "'" + whitespace + "')"
		case match[0] == '.' && methods[attribute].call != nil:
			return match[1:len(match)-len(attribute)] + "|" + methodFilter + "('" + attribute + "')"
		case strings.Contains(match, reserved):
			err = errReserved
		}
		return match
	})
	return body, err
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
