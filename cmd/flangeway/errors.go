package main

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/flangeway/flangeway/decode"
)

// errReported is a failure that the command's output has explained.
var errReported = errors.New("failed")

// A usageError is a fault of the command line, which the help can clear up.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

var packagePrefixes = regexp.MustCompile(`^((constraint|decode|grammar|hub|remote|tool|torch): )+`)

// explain words an error for someone who knows the flags and not the packages.
func explain(err error) string {
	text := packagePrefixes.ReplaceAllString(strings.TrimSpace(err.Error()), "")
	if errors.Is(err, decode.ErrNoRoom) || errors.Is(err, decode.ErrUnfinished) {
		text += "; " + moreRoom
	}
	return text
}

const moreRoom = "raise --max-tokens, or shorten a prompt that fills the model's context"
