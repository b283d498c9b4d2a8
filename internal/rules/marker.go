package rules

import (
	"strings"
	"unicode/utf8"

	"github.com/flangeway/flangeway/internal/regex"
)

// Marker is a text such as "</think>", which one vocabulary has as a special token
// and another spells with ordinary ones. Both ways are allowed.
func Marker(marker string) Expr {
	return Choice{Literal(marker), Token{Names: []string{marker}, Optional: true}}
}

// Without is any text that does not hold a marker, which is not empty.
func Without(marker string) Expr {
	return Pattern{Pattern: regex.Not(holding(marker)).Named("free text")}
}

// Until is free text and then the first [Marker] in it. A budget other than 0 is the
// most tokens that the free text may take.
func Until(marker string, budget int) Expr {
	// A marker such as ``` overlaps itself, so a text that ends in its start would
	// make it appear too early.
	barred := []*regex.Pattern{holding(marker)}
	for n := 1; n < len(marker); n++ {
		if utf8.RuneStart(marker[n]) && strings.HasPrefix(marker, marker[n:]) {
			barred = append(barred, regex.Sequence(regex.Anything, regex.Literal(marker[:n])))
		}
	}
	return Sequence{Pattern{regex.Not(regex.Or(barred...)).Named("free text"), budget}, Marker(marker)}
}

func holding(marker string) *regex.Pattern {
	return regex.Sequence(regex.Anything, regex.Literal(marker), regex.Anything)
}
