package grammar

import (
	"errors"
	"fmt"
	"regexp/syntax"
	"strings"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/regex"
	"github.com/flangeway/flangeway/internal/rules"
)

// Regexp returns the grammar of the texts that a regular expression matches from end to
// end. The syntax is that of package regexp, with its flags and Unicode classes. Texts
// are valid UTF-8.
//
// The error for a malformed pattern is a [*SyntaxError].
func Regexp(pattern string, opts ...Option) (*Grammar, error) {
	source := machine.Source{Language: machine.Regexp, Text: pattern}
	re, err := syntax.Parse(pattern, syntax.Perl)
	if e, ok := errors.AsType[*syntax.Error](err); ok {
		return nil, locate(source, regexpError(pattern, e))
	}
	g, err := compileRules(rules.Pattern{Pattern: regex.FromSyntax(re, "/"+pattern+"/")}, source)
	if errors.Is(err, ErrUnsatisfiable) {
		return nil, fmt.Errorf("grammar: %w the pattern from end to end", ErrUnsatisfiable)
	}
	return g, err
}

// regexpError finds the place of an error, of which package syntax gives only the text.
func regexpError(pattern string, e *syntax.Error) *rules.Error {
	switch e.Code {
	case syntax.ErrLarge, syntax.ErrNestingDepth:
		return &rules.Error{Err: fmt.Errorf("%w: %s", ErrLimit, e.Code)}
	case syntax.ErrMissingParen, syntax.ErrTrailingBackslash:
		return &rules.Error{Offset: len(pattern), Err: errors.New(e.Code.String())}
	case syntax.ErrUnexpectedParen:
		e.Expr = ")"
	}
	// The same text may stand harmlessly earlier on. The fault is the first at which
	// the pattern, cut off there, fails in the same way.
	const mostTries = 100
	first := max(strings.Index(pattern, e.Expr), 0)
	for at, tries := first, 0; tries < mostTries && at+len(e.Expr) <= len(pattern); tries++ {
		_, err := syntax.Parse(pattern[:at+len(e.Expr)], syntax.Perl)
		if same, ok := errors.AsType[*syntax.Error](err); ok && same.Code == e.Code {
			first = at
			break
		}
		_, rest, ok := strings.Cut(pattern[min(at+1, len(pattern)):], e.Expr)
		if !ok {
			break
		}
		at = len(pattern) - len(rest) - len(e.Expr)
	}
	return &rules.Error{Offset: first, Err: fmt.Errorf("%s: %#q", e.Code, e.Expr)}
}
