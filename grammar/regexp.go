package grammar

import (
	"errors"
	"fmt"
	"strings"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/rules"
	"github.com/flangeway/flangeway/internal/regex"
)

// Regexp returns the grammar of the texts that a regular expression matches from end to
// end. It takes the syntax of package regexp, with the same meaning, and also what Python,
// JavaScript and Rust add to that, such as lookarounds, \uXXXX, {,n} and counts of any size.
// Texts are valid UTF-8. As a part of another grammar, its anchors and lookarounds see only
// its own text.
//
// The error for a malformed pattern is a [*SyntaxError]. It wraps
// [errors.ErrUnsupported] for what no automaton can enforce, such as a backreference.
func Regexp(pattern string, opts ...Option) (*Grammar, error) {
	budget, err := openBudget(newOptions(opts).Limits, len(pattern))
	if err != nil {
		return nil, err
	}
	source := machine.Source{Language: machine.Regexp, Text: pattern}
	whole, err := regex.Whole(pattern, budget)
	if e, ok := errors.AsType[*regex.Error](err); ok {
		return nil, locate(source, &rules.Error{Offset: e.Offset, Err: e.Err})
	}
	g, err := compileRules(rules.Pattern{Pattern: whole}, source, budget)
	if errors.Is(err, ErrUnsatisfiable) {
		var fix string
		if strings.HasPrefix(pattern, "/^") {
			fix = "; leave out the slashes around it"
		}
		return nil, fmt.Errorf("grammar: %w the pattern from end to end%s", ErrUnsatisfiable, fix)
	}
	return g, err
}
