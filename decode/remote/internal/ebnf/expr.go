// Package ebnf writes grammars and regular expressions in the little that all engines read alike:
// characters, classes, sequences, choices, repeats and rules.
//
// expr.go has the expressions, pattern.go makes them from our patterns, and json.go spells them for JSON.
// regexp.go and
// grammar.go write them, with the classes of class.go. analysis.go finds which rules have a
// text or the empty one, and leftmost.go removes left recursion.
package ebnf

import (
	"slices"

	"github.com/flangeway/flangeway/internal/regex"
)

// Unbounded is the greatest count of a repeat that has none.
const Unbounded = regex.Unbounded

// An Expr is a set of texts. Only a [Rule] may be deep, or refer to itself.
type Expr interface{ isExpr() }

// A Rule is an expression that is written once, however often it is used.
type Rule struct{ Body Expr }

type (
	literal  string        // not empty
	class    []regex.Range // sorted, not empty, and without surrogates at its ends
	sequence []Expr
	choice   []Expr
	repeat   struct {
		part     Expr
		min, max int
	}
)

func (*Rule) isExpr()    {}
func (literal) isExpr()  {}
func (class) isExpr()    {}
func (sequence) isExpr() {}
func (choice) isExpr()   {}
func (repeat) isExpr()   {}

// Empty is the empty text, and Nothing matches no text.
var Empty, Nothing Expr = sequence{}, choice{}

func isEmpty(e Expr) bool {
	s, ok := e.(sequence)
	return ok && len(s) == 0
}

// IsNothing reports whether e is plainly [Nothing].
func IsNothing(e Expr) bool {
	c, ok := e.(choice)
	return ok && len(c) == 0
}

// Literal is exactly a text.
func Literal(text string) Expr {
	if text == "" {
		return Empty
	}
	return literal(text)
}

// Class is one character in some ranges.
func Class(ranges ...regex.Range) Expr {
	// No text has a surrogate, and no engine takes one as the end of a range.
	chars := regex.Outside(append(regex.Outside(ranges), surrogates))
	if i := slices.IndexFunc(chars, func(r regex.Range) bool { return r.Lo == surrogates.Hi+1 }); i > 0 && chars[i-1].Hi == surrogates.Lo-1 {
		chars[i-1].Hi = chars[i].Hi
		chars = slices.Delete(chars, i, i+1)
	}
	switch {
	case len(chars) == 0:
		return Nothing
	case len(chars) == 1 && chars[0].Lo == chars[0].Hi:
		return literal(chars[0].Lo)
	}
	return class(chars)
}

var surrogates = regex.Range{Lo: 0xD800, Hi: 0xDFFF}

// OneOf is one of the characters of a text.
func OneOf(chars string) Expr {
	var ranges []regex.Range
	for _, r := range chars {
		ranges = append(ranges, regex.Range{Lo: r, Hi: r})
	}
	return Class(ranges...)
}

// Sequence is its parts one after the other.
func Sequence(parts ...Expr) Expr {
	all := sequence{}
	for _, part := range parts {
		if inner, ok := part.(sequence); ok {
			all = append(all, inner...)
		} else if IsNothing(part) {
			return Nothing
		} else {
			all = append(all, part)
		}
	}
	if len(all) == 1 {
		return all[0]
	}
	return all
}

// Choice is any one of its parts. No engine is given an empty alternative, which some misread.
func Choice(parts ...Expr) Expr {
	all, isOptional := choice{}, false
	for _, part := range parts {
		if inner, ok := part.(choice); ok {
			all = append(all, inner...)
		} else if isEmpty(part) {
			isOptional = true
		} else {
			all = append(all, part)
		}
	}
	var e Expr = all
	if len(all) == 1 {
		e = all[0]
	}
	if isOptional {
		return Optional(e)
	}
	return e
}

// Repeat is its part, from lo to hi times.
func Repeat(part Expr, lo, hi int) Expr {
	switch {
	case hi == 0, isEmpty(part), IsNothing(part) && lo == 0:
		return Empty
	case IsNothing(part), lo == 1 && hi == 1:
		return part
	}
	return repeat{part, lo, hi}
}

// Optional is its part, or the empty text.
func Optional(part Expr) Expr { return Repeat(part, 0, 1) }

// Shared returns e in a form that can be used often without being written out each time.
func Shared(e Expr) Expr {
	if _, isRule := e.(*Rule); isRule || isEmpty(e) || IsNothing(e) {
		return e
	}
	return &Rule{e}
}

// partsOf returns the expressions right within e. It does not look into a rule.
func partsOf(e Expr) []Expr {
	switch e := e.(type) {
	case sequence:
		return e
	case choice:
		return e
	case repeat:
		return []Expr{e.part}
	}
	return nil
}

// rewrite returns e with f applied to each expression, the inner ones first. It does not look into a rule.
func rewrite(e Expr, f func(Expr) Expr) Expr {
	parts := slices.Clone(partsOf(e))
	for i, part := range parts {
		parts[i] = rewrite(part, f)
	}
	switch e := e.(type) {
	case sequence:
		return f(Sequence(parts...))
	case choice:
		return f(Choice(parts...))
	case repeat:
		return f(Repeat(parts[0], e.min, e.max))
	}
	return f(e)
}

// walk calls visit for e and each expression within it. It does not look into a rule.
func walk(e Expr, visit func(Expr)) {
	visit(e)
	for _, part := range partsOf(e) {
		walk(part, visit)
	}
}

// inRuns writes ([a-z] | x)* as [a-z]* (x [a-z]*)*, and leaves any other expression as it is.
// XGrammar makes the mask for a repeated class once, but tries each token under a repeated choice.
func inRuns(e Expr) Expr {
	r, _ := e.(repeat)
	ways, _ := r.part.(choice)
	i := slices.IndexFunc(ways, func(way Expr) bool { _, ok := way.(class); return ok })
	if i < 0 || r.max != Unbounded || r.min > 1 {
		return e
	}
	run, others := Repeat(ways[i], 0, Unbounded), Choice(slices.Delete(slices.Clone(ways), i, i+1)...)
	if Size(others) > 20 { // it is written twice, and may hold a repeat like this one
		return e
	}
	return Sequence(Repeat(ways, r.min, r.min), run, Repeat(Sequence(others, run), 0, Unbounded))
}

// capped widens the repeats whose counts pass most.
func capped(e Expr, most int) Expr {
	return rewrite(e, func(e Expr) Expr {
		if r, ok := e.(repeat); ok && r.max > most {
			return repeat{r.part, min(r.min, most), Unbounded}
		}
		return e
	})
}
