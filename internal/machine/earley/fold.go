package earley

import (
	"github.com/flangeway/flangeway/internal/machine/rules"
	"github.com/flangeway/flangeway/internal/regex"
)

// An expression is regular if it has no recursion, submachine or token. A small regular rule
// is inlined, which saves a call. A regular repeat becomes one pattern, whose counts are
// counters and whose automaton knows the runs of characters that make masks quick. A
// large one is left alone, since a pattern's states cost more to build than sets do.
const (
	inlinedSize = 24
	foldedSize  = 200
	irregular   = foldedSize + 1
)

// A sizer measures expressions, and remembers the sizes of rules.
type sizer struct {
	sizes        map[*rules.Rule]int
	keepsIgnored bool
}

// keeps reports whether a rule must stay one, for captures to be found.
func (f *sizer) keeps(r *rules.Rule) bool { return r.Capture != nil || r.Ignored && f.keepsIgnored }

// size counts the nodes of a regular expression, with its rules written out, and
// returns irregular for a large one or any other. The depth is how many lie above it.
func (f *sizer) size(e rules.Expr, depth int) int {
	if depth > foldedSize {
		return irregular
	}
	var parts []rules.Expr
	switch e := e.(type) {
	case *rules.Rule:
		if e.Called || f.keeps(e) {
			return irregular
		}
		if _, ok := f.sizes[e]; !ok {
			f.sizes[e] = irregular // which is what a recursive rule finds when it meets itself
			f.sizes[e] = min(1+f.size(e.Body, depth+1), irregular)
		}
		return f.sizes[e]
	case rules.Literal:
		return min(max(len(e), 1), irregular)
	case rules.Pattern:
		// Only a plain pattern can be a part of another, and a budget or a word needs its own terminal.
		if !e.IsPlain() || e.Budget != 0 || e.Word != nil {
			return irregular
		}
		return min(e.Size(), irregular)
	case rules.Repeat:
		return min(1+f.size(e.Part, depth+1), irregular)
	case rules.Sequence:
		parts = e
	case rules.Choice:
		parts = e
	default:
		return irregular
	}
	total := 1
	for i := 0; i < len(parts) && total < irregular; i++ {
		total += f.size(parts[i], depth+1)
	}
	return min(total, irregular)
}

// fold returns the pattern of a regular expression.
func fold(e rules.Expr) *regex.Pattern {
	switch e := e.(type) {
	case *rules.Rule:
		return fold(e.Body)
	case rules.Literal:
		return regex.Literal(string(e))
	case rules.Repeat:
		return regex.Repeat(fold(e.Part), e.Min, e.Max)
	case rules.Sequence:
		return regex.Sequence(foldAll(e)...)
	case rules.Choice:
		return regex.Choice(foldAll(e)...)
	}
	return e.(rules.Pattern).Pattern
}

func foldAll(parts []rules.Expr) []*regex.Pattern {
	patterns := make([]*regex.Pattern, len(parts))
	for i, part := range parts {
		patterns[i] = fold(part)
	}
	return patterns
}
