package grammar

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/rules"
	"github.com/flangeway/flangeway/internal/regex"
)

// Regexp returns the grammar of the texts that a regular expression matches from end to
// end. The syntax is that of package regexp, with its flags and Unicode classes. Texts
// are valid UTF-8.
//
// The error for a malformed pattern is a [*SyntaxError]. It wraps
// [errors.ErrUnsupported] for a feature of other dialects, such as a lookahead.
func Regexp(pattern string, opts ...Option) (*Grammar, error) {
	budget, err := openBudget(newOptions(opts).Limits, len(pattern))
	if err != nil {
		return nil, err
	}
	source := machine.Source{Language: machine.Regexp, Text: pattern}
	re, err := regex.ParseGo(pattern, syntax.Perl, budget)
	if e, ok := errors.AsType[*syntax.Error](err); ok {
		return nil, locate(source, regexpError(pattern, e))
	} else if err != nil {
		return nil, locate(source, &rules.Error{Err: err})
	}
	g, err := compileRules(rules.Pattern{Pattern: regex.FromSyntax(re, "/"+pattern+"/")}, source, budget)
	if errors.Is(err, ErrUnsatisfiable) {
		return nil, fmt.Errorf("grammar: %w the pattern from end to end", ErrUnsatisfiable)
	}
	return g, err
}

// regexpError words and places an error, of which package syntax gives only the text.
func regexpError(pattern string, e *syntax.Error) *rules.Error {
	switch e.Code {
	case syntax.ErrMissingParen, syntax.ErrTrailingBackslash:
		return &rules.Error{Offset: len(pattern), Err: errors.New(e.Code.String())}
	case syntax.ErrUnexpectedParen:
		e.Expr = ")"
	case syntax.ErrInvalidPerlOp:
		if e.Expr == "(?P" && strings.Contains(pattern, "(?P=") {
			e.Expr = "(?P=" // or it would be found in a named group
		}
	}
	at := placeOf(pattern, e)
	if e.Code == regex.ErrLargeCount {
		return &rules.Error{Offset: at, Err: machine.Fixed(regex.GoCount, e.Code.String())}
	}
	if what := foreignFeature(pattern[at:], e); what != "" {
		return &rules.Error{Offset: at, Err: fmt.Errorf("%w: %s", errors.ErrUnsupported, what)}
	}
	return &rules.Error{Offset: at, Err: fmt.Errorf("%s: %#q", e.Code, e.Expr)}
}

var (
	backreference = regexp.MustCompile(`^\\[1-9gk]`)
	property      = regexp.MustCompile(`^\\[pP]([^{]|\{.*\})$`)
)

// foreignFeature names what other dialects mean by the text at an error, or returns "".
// Package syntax takes such things for slips in something else.
func foreignFeature(text string, e *syntax.Error) string {
	switch {
	case e.Code == syntax.ErrInvalidPerlOp, e.Code == syntax.ErrInvalidNamedCapture:
		return regex.ForeignGroup(text)
	case e.Code == syntax.ErrInvalidEscape && backreference.MatchString(e.Expr):
		return "a backreference"
	case e.Code == syntax.ErrInvalidRepeatOp && strings.HasSuffix(e.Expr, "+"):
		return "a possessive quantifier"
	case e.Code == syntax.ErrInvalidCharRange && property.MatchString(e.Expr):
		return "the Unicode property " + e.Expr
	}
	return ""
}

// placeOf finds the text of an error, which may also stand harmlessly earlier on. The
// fault is the first at which the pattern, cut off there, fails in the same way.
func placeOf(pattern string, e *syntax.Error) int {
	const mostTries = 100
	budget := machine.DefaultBudget() // for all tries together
	first := max(strings.Index(pattern, e.Expr), 0)
	for at, tries := first, 0; tries < mostTries && at+len(e.Expr) <= len(pattern); tries++ {
		_, err := regex.ParseGo(pattern[:at+len(e.Expr)], syntax.Perl, budget)
		if same, ok := errors.AsType[*syntax.Error](err); ok && same.Code == e.Code {
			return at
		}
		_, rest, ok := strings.Cut(pattern[min(at+1, len(pattern)):], e.Expr)
		if !ok || errors.Is(err, ErrLimit) {
			break
		}
		at = len(pattern) - len(rest) - len(e.Expr)
	}
	return first
}
