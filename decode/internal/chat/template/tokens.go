package template

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

var (
	// A token is a string, a name, a number or a sign. Digits after a dot, as in a.0.1, are no float.
	tokenPattern = regexp.MustCompile(`(?s)'(\\.|[^'\\])*'|"(\\.|[^"\\])*"|[A-Za-z_]\w*|\.\d+|` +
		`0[box][\da-fA-F_]+|\d[\d_]*(\.\d[\d_]*)?([eE][-+]?\d+)?|\*\*|//|[=!<>]=|[^\s\v\p{Z}]`)
	escapePattern = regexp.MustCompile(`(?s)\\(x[[:xdigit:]]{2}|u[[:xdigit:]]{4}|U[[:xdigit:]]{8}|[0-7]{1,3}|.)`)
)

// tokens are what is left to read of a tag.
type tokens []string

func tokenize(body string) (all tokens) {
	nesting := 0
	for _, token := range tokenPattern.FindAllString(body, -1) {
		// Any other token may nest the expression deeper. These only make a table longer.
		if !isQuoted(token) && token != "," && token != ":" {
			if nesting++; nesting > maxTokens {
				panic(faultf("a tag has more than %d parts", maxTokens))
			}
		}
		if token[0] == '.' && len(token) > 1 {
			all, token = append(all, "."), token[1:]
		}
		all = append(all, token)
	}
	return all
}

// peek returns the token n places ahead, or "" past the end.
func (t tokens) peek(n int) string {
	if n >= len(t) {
		return ""
	}
	return t[n]
}

func (t tokens) at(wanted ...string) bool { return slices.Contains(wanted, t.peek(0)) }

func (t *tokens) next() string {
	if len(*t) == 0 {
		panic(fault("the tag ends too early"))
	}
	token := (*t)[0]
	*t = (*t)[1:]
	return token
}

// take passes the next token if it is the wanted one.
func (t *tokens) take(wanted string) bool {
	if !t.at(wanted) {
		return false
	}
	t.next()
	return true
}

func (t *tokens) expect(wanted string) {
	if !t.take(wanted) {
		panic(faultf("expected %q, found %q", wanted, t.next()))
	}
}

func (t *tokens) name() string {
	token := t.next()
	if !isName(token) {
		panic(faultf("expected a name, found %q", token))
	}
	return token
}

// each calls read for every item of a list with commas, and passes its closing bracket.
func (t *tokens) each(closer string, read func()) {
	for !t.take(closer) {
		read()
		if !t.at(closer) {
			t.expect(",")
		}
	}
}

func isName(token string) bool {
	return keyword.FindString(token) != "" && !isNumeral(token)
}

func isNumeral(token string) bool { return token != "" && '0' <= token[0] && token[0] <= '9' }

func isQuoted(token string) bool { return len(token) > 1 && (token[0] == '\'' || token[0] == '"') }

// unquote resolves a string's escapes. One that Python does not know stays as it is.
func unquote(token string) string {
	return escapePattern.ReplaceAllStringFunc(token[1:len(token)-1], func(escape string) string {
		if code, err := strconv.ParseUint(escape[1:], 8, 16); err == nil {
			return string(rune(code))
		}
		if escape == "\\\n" {
			return ""
		}
		r, _, _, err := strconv.UnquoteChar(escape, escape[1])
		if err == nil && utf8.ValidRune(r) {
			return string(r)
		}
		if strings.Contains("xuUN", escape[1:2]) {
			panic(faultf("the escape %s is malformed or not supported", escape))
		}
		return escape
	})
}
