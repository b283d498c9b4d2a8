package rules

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/regex"
)

// Marker is a text such as "</think>", which one vocabulary has as a special token
// and another spells with ordinary ones. Both ways are allowed.
func Marker(marker string) Expr {
	return Choice{Literal(marker), Token{Names: []string{marker}, Optional: true}}
}

// Until is free text and then the first [Marker] in it.
func Until(marker string) Expr { return until(marker, 0) }

// Thought is [Until] with at most budget tokens of free text, or any number for -1.
// If the marker is a closing tag, the opening one may come first.
func Thought(marker string, budget int) (Expr, error) {
	if budget < -1 {
		return nil, fmt.Errorf("the budget is %d, and must be Unbounded or not negative", budget)
	}
	if err := CheckMarker(marker); err != nil {
		return nil, err
	}
	thought := Marker(marker)
	if budget != 0 {
		thought = until(marker, max(budget, 0))
	}
	if opener := Opener(marker); opener != "" {
		thought = Sequence{Repeat{Part: Marker(opener), Max: 1}, thought}
	}
	return thought, nil
}

// Opener returns the tag that a marker closes, or "" if it is no closing tag.
func Opener(marker string) string {
	if len(marker) > 3 && marker[1] == '/' && (marker[0] == '<' || marker[0] == '[') {
		return marker[:1] + marker[2:]
	}
	return ""
}

// LongestMarker is the most bytes that a marker may have.
const LongestMarker = 256

// CheckMarker says what is wrong with a text as a marker.
func CheckMarker(marker string) error {
	switch {
	case marker == "" || !utf8.ValidString(marker):
		return fmt.Errorf("the marker %q is empty or not valid UTF-8", marker)
	case len(marker) > LongestMarker:
		return machine.Fixed(LongestMarker, "the marker has too many bytes")
	}
	return nil
}

func until(marker string, budget int) Expr {
	// A marker such as ``` overlaps itself, so a text that ends in its start would
	// make it appear too early.
	barred := []*regex.Pattern{holding(marker)}
	var starts []string
	for n := 1; n < len(marker); n++ {
		known := slices.ContainsFunc(starts, func(start string) bool { return strings.HasSuffix(marker[:n], start) })
		if !known && utf8.RuneStart(marker[n]) && strings.HasPrefix(marker, marker[n:]) {
			starts = append(starts, marker[:n])
			barred = append(barred, regex.Sequence(regex.Anything, regex.Literal(marker[:n])))
		}
	}
	return Sequence{Pattern{Pattern: regex.Not(regex.Or(barred...)).Named("free text"), Budget: budget}, Marker(marker)}
}

func holding(marker string) *regex.Pattern {
	return regex.Sequence(regex.Anything, regex.Literal(marker), regex.Anything)
}
