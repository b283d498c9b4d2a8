package trace

import (
	"slices"
	"strings"

	"github.com/flangeway/flangeway/internal/request/observe"
)

// A tokenView is a step as the page shows it.
type tokenView struct {
	Number  int // from 1
	ID      int
	Classes []string
	Text    string // in the running text
	Label   string // alone
	Why     string

	Attempts     []string
	MoreAttempts int

	*Odds
	Choices         string
	Wanted, Allowed []candidateView
}

// A candidateView is a row of a token's tables.
type candidateView struct {
	Label                   string
	Probability             float64
	Allowed, Taken, Special bool
}

// causes has the class and the words for each way to come into the text.
var causes = map[observe.Cause]struct{ class, why string }{
	observe.Chosen:  {"chosen", "The model chose it."},
	observe.Forced:  {"forced", "Forced: the grammar left one way on."},
	observe.Limit:   {"limit", "Taken to end the text within the token limit."},
	observe.DeadEnd: {"dead-end", "Taken to get out of a dead end."},
	observe.Revised: {"revised", "Written once whole values had been weighed."},
}

func newTokenView(s speller, number int, step Step, text string) tokenView {
	v := newPlaceView(s, number, step)
	v.Text, v.Label, v.Why = text, s.label(step.Token), causes[step.Cause].why
	v.Classes = append(v.Classes, causes[step.Cause].class)
	if text == "" {
		v.Text, v.Why = "…", v.Why+" It holds only part of a character."
	}
	if text == "" || s.isSpecial(step.Token) {
		v.Classes = append(v.Classes, "special")
	}
	return v
}

func newLastView(s speller, number int, step Step, failed bool) tokenView {
	v := newPlaceView(s, number, step)
	v.Text, v.Why = "⟨stop⟩", "The text ended here, without an end token."
	if failed {
		v.Text, v.Why = "⟨failed⟩", "The generation failed here."
	}
	v.Label, v.Classes = v.Text, append(v.Classes, "special")
	return v
}

// mostAttempts is how many attempts are spelled out. Near the limit there are dozens.
const mostAttempts = 3

// newPlaceView fills in what does not depend on there being a token.
func newPlaceView(s speller, number int, step Step) tokenView {
	v := tokenView{Number: number, ID: step.Token, Odds: step.Odds, Classes: []string{"unscored"}}
	for _, a := range step.Attempts[:min(len(step.Attempts), mostAttempts)] {
		v.Attempts = append(v.Attempts, s.label(a.Tokens...))
	}
	v.MoreAttempts = len(step.Attempts) - len(v.Attempts)
	if step.Odds == nil {
		return v
	}
	v.Classes, v.Choices = []string{shadeOf(step.Odds.Removed).Class}, count(step.Odds.Choices, "token")
	row := func(c Candidate, of float64) candidateView {
		share := 0.0
		if of > 0 {
			share = c.Probability / of
		}
		return candidateView{s.label(c.Token), share, c.Allowed, c.Token == step.Token, s.isSpecial(c.Token)}
	}
	for _, c := range step.Odds.Wanted {
		v.Wanted = append(v.Wanted, row(c, 1))
	}
	for _, c := range allowedWithTaken(step) {
		v.Allowed = append(v.Allowed, row(c, step.Odds.Kept))
	}
	return v
}

// allowedWithTaken returns the likeliest allowed tokens, and the step's own if it is not one.
func allowedWithTaken(step Step) []Candidate {
	allowed := step.Odds.Allowed
	if step.Token == NoToken || slices.ContainsFunc(allowed, func(c Candidate) bool { return c.Token == step.Token }) {
		return allowed
	}
	return append(slices.Clip(allowed), Candidate{step.Token, step.Odds.Taken, true})
}

// Class is the value of the token's class attribute.
func (v tokenView) Class() string { return strings.Join(v.Classes, " ") }
