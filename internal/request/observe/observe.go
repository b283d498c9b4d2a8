// Package observe lets this module watch the decoding loop, token by token.
package observe

import "github.com/flangeway/flangeway/constraint"

// An Observer is told how a local generation goes. It must not change or keep the
// slices that it is given.
type Observer interface {
	// Begin gives the prompt's tokens.
	Begin(prompt []int)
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
)

// Nobody is the observer of a generation that is not watched.
type Nobody struct{}

func (Nobody) Begin([]int)                      {}
func (Nobody) Score([]float32, constraint.Mask) {}
func (Nobody) Add(int, Cause)                   {}
func (Nobody) TakeBack(int, Cause)              {}
