// Package guess says how a text will probably go on, without asking the model.
//
// A guess is made of pieces. In JSON, punctuation, spacing and keys follow from the schema and from
// what has been written (json.go). Anything else is guessed to be a copy of earlier text (copy.go).
// Each piece has a reason, and each reason a chance of being right, which a [Guesser] corrects as it
// sees how its own text goes on.
package guess

import (
	"cmp"
	"slices"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/jsonmachine"
)

// A Reason is why a piece was guessed.
type Reason int

const (
	syntax     Reason = iota // the grammar leaves little choice, and the spacing is as before
	newSpacing               // the text has not shown its spacing yet
	nextKey                  // the next key that is declared, of several
	another                  // a member or an item follows, and need not
	restOfWord               // a copy goes on within a word
	shortCopy                // a copy of one word goes on
	longCopy                 // a copy of several goes on
	endOfCopy                // a string ends where the line or the clause that it copies does
	reasons
)

// firstChances are rounded from what small models write for extraction.
var firstChances = [reasons]float64{
	syntax: 0.98, newSpacing: 0.6, nextKey: 0.9, another: 0.8, restOfWord: 0.95, shortCopy: 0.5, longCopy: 0.9, endOfCopy: 0.7,
}

// trust is how many outcomes a first chance counts for.
const trust = 8

// A Guesser guesses at one text.
type Guesser struct {
	prompt      []byte
	json        *jsonState // nil under another kind of grammar
	right, made [reasons]float64
}

// New returns the guesser of a text under a machine, after a prompt.
func New(m machine.Machine, prompt []byte) *Guesser {
	g := &Guesser{prompt: prompt}
	if _, ok := m.(*jsonmachine.Machine); ok {
		g.json = &jsonState{machine: m}
	}
	return g
}

// A Guess is some more text, which the grammar may refuse.
type Guess struct {
	Text    []byte
	reasons []Reason // for each byte
}

// reach is how many bytes are guessed if they can be. That is more than most tokens have.
const reach = 16

// Next guesses what follows a text.
func (g *Guesser) Next(text []byte) (guess Guess) {
	longer := slices.Clip(text)
	for len(guess.Text) < reach {
		piece, reason := g.piece(longer)
		if piece == "" {
			break
		}
		longer = append(longer, piece...)
		guess = Guess{longer[len(text):], append(guess.reasons, slices.Repeat([]Reason{reason}, len(piece))...)}
	}
	return guess
}

func (g *Guesser) piece(text []byte) (string, Reason) {
	if g.json == nil {
		return g.copyOn(text, 0)
	}
	return g.jsonPiece(text)
}

// Weakest returns the least certain reason among the first bytes of a guess, and its chance.
func (g *Guesser) Weakest(guess Guess, bytes int) (Reason, float64) {
	reason := slices.MinFunc(guess.reasons[:bytes], func(a, b Reason) int { return cmp.Compare(g.chance(a), g.chance(b)) })
	return reason, g.chance(reason)
}

func (g *Guesser) chance(r Reason) float64 {
	return (firstChances[r]*trust + g.right[r]) / (trust + g.made[r])
}

// Learn notes how a guess turned out.
func (g *Guesser) Learn(r Reason, wasRight bool) {
	g.made[r]++
	if wasRight {
		g.right[r]++
	}
}
