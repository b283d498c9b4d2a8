package remote

import (
	"errors"
	"fmt"
	"strings"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/plumbing/retry"
)

// A mistake is a text that is not valid, and why.
type mistake struct {
	text  string
	cause error
}

func (c *candidate) mistake() *mistake {
	text := c.written.String()
	if err := c.loose.Check(text); err != nil {
		return &mistake{text, err}
	}
	return &mistake{text, c.exact.Check(text)}
}

func (m *mistake) reason() string { return strings.Replace(m.cause.Error(), "grammar: ", "", 1) }

// String gives the reason, and the end of the text.
func (m *mistake) String() string {
	return fmt.Sprintf("in %#q, %s", machine.Ending(m.text), m.reason())
}

// An invalidError is [ErrInvalid] with its cause.
type invalidError struct {
	mistake string
	cause   error
}

// invalid returns the error for a mistake, after which the next attempt follows at once. Its cause
// quotes the text too, so both lose the key.
func (s *Server) invalid(m *mistake) error {
	shown := mistake{s.withoutKey(m.text), s.conceal(m.cause)}
	words := shown.String()
	if e, ok := errors.AsType[*grammar.TextError](m.cause); ok && shown != *m {
		shown.cause = &grammar.TextError{Status: e.Status, Offset: e.Offset, Pointer: s.withoutKey(e.Pointer), Expected: s.withoutKey(e.Expected)}
	}
	return retry.Transient{Err: &invalidError{words, shown.cause}, NoPause: true}
}

func (e *invalidError) Error() string   { return ErrInvalid.Error() + ": " + e.mistake }
func (e *invalidError) Unwrap() []error { return []error{ErrInvalid, e.cause} }
