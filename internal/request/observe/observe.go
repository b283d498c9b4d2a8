// Package observe lets this module watch the decoding loop, token by token.
package observe

import (
	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/grammar"
)

// An Observer is told how a local generation goes. It must not change or keep the
// slices that it is given.
type Observer interface {
	// Begin gives the prompt's tokens, and the grammar as it is enforced.
	Begin(prompt []int, g *grammar.Grammar)
	// Score gives the model's logits for the next token, and the tokens allowed there.
	Score(logits []float32, allowed constraint.Mask)
	// Add says that a token was appended.
	Add(token int, cause Cause)
	// TakeBack says that only the first keep generated tokens stay.
	TakeBack(keep int, cause Cause)
}

// A Cause is why a token was added or taken back.
type Cause int

// The causes.
const (
	Chosen  Cause = iota // it was drawn from the model's logits
	Forced               // the grammar left one way on
	Limit                // the text had to end within the token limit
	DeadEnd              // the text could not be completed
	Revised              // a typed answer's value was weighed as a whole, or left out
)

// Nobody is the observer of a generation that is not watched.
type Nobody struct{}

func (Nobody) Begin([]int, *grammar.Grammar)    {}
func (Nobody) Score([]float32, constraint.Mask) {}
func (Nobody) Add(int, Cause)                   {}
func (Nobody) TakeBack(int, Cause)              {}
