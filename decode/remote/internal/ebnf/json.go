package ebnf

import (
	"slices"

	"github.com/flangeway/flangeway/internal/regex"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// This file spells characters as a JSON string has them.

// escaped are the characters that a JSON string cannot hold as they are.
var escaped = []regex.Range{{Hi: ' ' - 1}, {Lo: '"', Hi: '"'}, {Lo: '\\', Hi: '\\'}}

// NeedsEscapes reports whether [InJSON] changes an expression without rules.
func NeedsEscapes(e Expr) (needs bool) {
	walk(e, func(e Expr) {
		switch e := e.(type) {
		case literal:
			needs = needs || jsonvalue.Spell(string(e)) != string(e)
		case class:
			needs = needs || e[0].Lo < ' ' || e.has('"') || e.has('\\')
		}
	})
	return needs
}

// InJSON returns the texts of an expression without rules as a JSON string usually spells them, less its quotes.
func InJSON(e Expr) Expr {
	return rewrite(e, func(e Expr) Expr {
		switch e := e.(type) {
		case literal:
			return literal(jsonvalue.Spell(string(e)))
		case class:
			return e.inJSON()
		}
		return inRuns(e)
	})
}

// InJSONUncounted is [InJSON], but a counted run of characters is counted only up to its first escape.
// XGrammar takes tens of milliseconds for each token under a count of anything but a class.
func InJSONUncounted(e Expr) Expr {
	return InJSON(rewrite(e, func(e Expr) Expr {
		r, _ := e.(repeat)
		chars, ok := r.part.(class)
		if !ok || !NeedsEscapes(chars) || r.max == 1 || r.max == Unbounded && r.min <= 1 {
			return e
		}
		plain, before := chars.without(escaped), r.max
		if before != Unbounded {
			before--
		}
		return Choice(Repeat(plain, r.min, r.max), Sequence(Repeat(plain, 0, before), chars.without(regex.Outside(escaped)), Repeat(chars, 0, Unbounded)))
	}))
}

func (c class) without(ranges []regex.Range) Expr {
	return Class(regex.Outside(append(regex.Outside(c), ranges...))...)
}

func (c class) inJSON() Expr {
	letters, hex := "", Nothing
	for r := range rune('\\' + 1) {
		switch spelled := jsonvalue.Spell(string(r)); {
		case !c.has(r) || len(spelled) == 1:
		case len(spelled) == len(`\n`):
			letters += spelled[1:]
		default:
			hex = controlEscape
		}
	}
	return Choice(c.without(escaped), Sequence(literal(`\`), Choice(OneOf(letters), hex)))
}

var controlEscape = Sequence(literal("u00"), OneOf("01"), OneOf("0123456789abcdef"))

func (c class) has(r rune) bool {
	return slices.ContainsFunc(c, func(chars regex.Range) bool { return chars.Lo <= r && r <= chars.Hi })
}
