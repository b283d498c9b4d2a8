package decode

import (
	"errors"
	"fmt"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/decode/internal/typed"
	"github.com/flangeway/flangeway/internal/machine"
)

// The errors of [Generate], for use with [errors.Is].
var (
	// ErrDeadEnd means that no token can continue the text.
	ErrDeadEnd = constraint.ErrDeadEnd
	// ErrUnfinished means that the tokens ran out first. See [UnfinishedError].
	ErrUnfinished = errors.New("decode: the text is unfinished")
	// ErrNoRoom means that no complete text fits in the token limit. See [FinishWithinLimit].
	ErrNoRoom = constraint.ErrNoRoom
	// ErrRejected means that [Validate] has refused every attempt. The error wraps the last reason too.
	ErrRejected = typed.ErrRejected
	// ErrCutShort comes with a value from [Ask] that is valid, but not all the model's.
	ErrCutShort = errors.New("decode: the value was cut short")
	// ErrPromptTooLong means that the prompt does not fit the model's context.
	ErrPromptTooLong = errors.New("decode: the prompt is too long")
	// ErrRestart takes back all that a stream has yielded, since a server's next attempt differs.
	// Drop the text so far and go on, or stop as for any other error.
	ErrRestart = errors.New("decode: the text starts again")
)

// errLeft ends the work for a stream whose loop has ended.
var errLeft = errors.New("the caller has left")

// An UnfinishedError carries the text so far of a generation that ran out of
// tokens. It is [ErrUnfinished].
type UnfinishedError struct {
	Text  string // a start of a valid text
	Limit int    // the token limit, or what the model's context left if that is less
}

// Error quotes the end of the text.
func (e *UnfinishedError) Error() string {
	return fmt.Sprintf("%v after the %d tokens that the limit and the context allow: %q", ErrUnfinished, e.Limit, machine.Ending(e.Text))
}

// Unwrap returns [ErrUnfinished].
func (e *UnfinishedError) Unwrap() error { return ErrUnfinished }
