package main

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/internal/jsonvalue"
)

// errReported is a failure that the command's output has explained.
var errReported = errors.New("failed")

// A usageError is a fault of the command line, which the help can clear up.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// An inputError is a fault at a place in a file that the user named.
type inputError struct {
	place string // "file", "file:line" or "file:line:column", which editors can jump to
	err   error
}

func (e inputError) Error() string { return e.place + ": " + explain(e.err) }

func place(name string, line int) string { return fmt.Sprintf("%s:%d", name, line) }

// jsonError places an error about JSON that starts on the given line of a file.
func jsonError(name string, line int, err error) error {
	if e, ok := errors.AsType[*jsonvalue.SyntaxError](err); ok {
		return inputError{fmt.Sprintf("%s:%d:%d", name, line+e.Line-1, e.Column), errors.New(e.Reason)}
	}
	if e, ok := errors.AsType[*jsonvalue.ValueError](err); ok {
		return inputError{place(name, line+e.Line-1), e.Err}
	}
	return inputError{name, err}
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

var packagePrefixes = regexp.MustCompile(`^((constraint|decode|grammar|hub|remote|torch): )+`)

// explain words an error for someone who knows the flags and not the packages.
func explain(err error) string {
	text := packagePrefixes.ReplaceAllString(strings.TrimSpace(err.Error()), "")
	if errors.Is(err, decode.ErrNoRoom) || errors.Is(err, decode.ErrUnfinished) {
		text += "; " + moreRoom
	}
	return text
}

const moreRoom = "raise --max-tokens, or shorten a prompt that fills the model's context"
