package rules

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/regex"
)

// FreeText is any text that holds none of some others, of which none is empty.
func FreeText(without ...string) *regex.Pattern {
	if len(without) == 0 {
		return regex.Anything
	}
	return regex.Not(regex.Sequence(regex.Anything, anyOf(without), regex.Anything)).Named("free text")
}

func anyOf(texts []string) *regex.Pattern {
	literals := make([]*regex.Pattern, len(texts))
	for i, text := range texts {
		literals[i] = regex.Literal(text)
	}
	return regex.Choice(literals...)
}

// A Trigger is a text that ends free text wherever it appears.
type Trigger struct {
	Text string // not empty
	Body Expr   // what stands there; all its texts start with the trigger's
}

// Dispatch is free text in which the first trigger to appear starts its body. With loop, the
// same follows again. No trigger need ever appear. The excluded texts, of which none is empty,
// appear neither in the free text nor in a trigger. The error is a passed limit.
func Dispatch(triggers []Trigger, excluded []string, loop bool, budget *machine.Budget) (Expr, error) {
	stops := slices.Clone(excluded)
	for _, t := range triggers {
		stops = append(stops, t.Text)
	}
	size := 0
	for _, stop := range stops {
		if err := CheckMarker(stop); err != nil {
			return nil, err
		}
		size += len(stop)
	}
	if err := budget.Count(size); err != nil {
		return nil, err
	}
	free := FreeText(stops...)
	if len(triggers) == 0 {
		return Pattern{Pattern: free}, nil
	}

	// Triggers that can follow the same free texts share a pattern. Mostly all do.
	var starts Choice
	sharing := map[string]*Rule{}
	for _, t := range triggers {
		const bytesPerElement = 4
		if err := budget.Count(size / bytesPerElement); err != nil {
			return nil, err
		}
		if slices.ContainsFunc(excluded, func(text string) bool { return strings.Contains(t.Text, text) }) {
			continue
		}
		barred := endingsThatPreempt(t.Text, stops)
		key := fmt.Sprintf("%q", barred)
		if sharing[key] == nil {
			if err := budget.Count(size + len(key)); err != nil {
				return nil, err
			}
			sharing[key] = &Rule{Body: Choice{}}
			starts = append(starts, Sequence{Pattern{Pattern: notEndingIn(free, barred)}, sharing[key]})
		}
		sharing[key].Body = append(sharing[key].Body.(Choice), t.Body)
	}
	if loop {
		return Sequence{Repeat{Part: starts, Max: Unbounded}, Pattern{Pattern: free}}, nil
	}
	return Choice{starts, Pattern{Pattern: free}}, nil
}

// endingsThatPreempt returns the endings of free text that make one of the stops with the
// start of a trigger. That stop would then be the first to appear.
func endingsThatPreempt(trigger string, stops []string) (endings []string) {
	for _, stop := range stops {
		for n := 1; n < len(stop); n++ {
			if utf8.RuneStart(stop[n]) && strings.HasPrefix(trigger, stop[n:]) {
				endings = append(endings, stop[:n])
			}
		}
	}
	slices.Sort(endings)
	return slices.Compact(endings)
}

func notEndingIn(free *regex.Pattern, endings []string) *regex.Pattern {
	if len(endings) == 0 {
		return free
	}
	return regex.And(free, regex.Not(regex.Sequence(regex.Anything, anyOf(endings)))).Named("free text")
}

// TokenDispatch is [Dispatch] for whole tokens. Each text of body starts with a trigger, and
// stops has the triggers and the excluded tokens.
func TokenDispatch(body Expr, stops Token, loop bool) Expr {
	stops.Except = true
	if loop {
		return Repeat{Part: Choice{stops, body}, Max: Unbounded}
	}
	return Sequence{Repeat{Part: stops, Max: Unbounded}, Repeat{Part: body, Max: 1}}
}
