// Package trace records what a grammar did to a generation, token by token, and
// shows it as a page.
//
// [Record] runs package decode's own loop and only watches it, so the text is the one
// that [decode.Generate] gives. [Trace.WriteHTML] writes the page.
package trace

import (
	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/internal/request"
	"github.com/flangeway/flangeway/internal/request/observe"
)

// A Trace is a generation as far as it went.
type Trace struct {
	Result decode.Result // zero if Err is set
	Err    error         // why the generation failed

	// Those of [decode.Answer], after [RecordAnswer].
	Confidence map[string]float64
	Quotes     map[string]decode.Span

	Prompt []int  // as the model read it
	Steps  []Step // one for each token that stayed in the text

	// Last is the place after the text, if the generation failed there, or the model
	// was asked there and no token stayed. Its token is [NoToken].
	Last *Step

	options    request.Options
	vocabulary *constraint.Vocabulary
}

// NoToken is the token of [Trace.Last].
const NoToken = -1

// A Step is a token of the text, with how it came there.
type Step struct {
	Token    int
	Cause    observe.Cause // Limit or DeadEnd also if the model chose it after an attempt
	Attempts []Attempt     // what was written at this place before
	Odds     *Odds         // nil if the model gave none
}

// An Attempt is some tokens that were written and taken back.
type Attempt struct {
	Tokens []int
	Cause  observe.Cause
}

// Odds are the model's probabilities at one place: the softmax of all its logits, at
// temperature 1 and before any top-k.
type Odds struct {
	Taken   float64 // of the step's token
	Removed float64 // of all the tokens that the grammar refused
	Kept    float64 // of all the others; 1-Removed would round a tiny share to 0

	Choices int         // how many tokens the grammar allowed
	Wanted  []Candidate // the likeliest tokens, best first
	Allowed []Candidate // and the likeliest of those allowed
}

// A Candidate is a token that could have come next.
type Candidate struct {
	Token       int
	Probability float64
	Allowed     bool
}
