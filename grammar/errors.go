package grammar

import (
	"fmt"
	"unicode/utf8"

	"github.com/flangeway/flangeway/internal/machine"
)

// ErrLimit is wrapped by the error for a grammar or a text that passes one of
// the limits which keep time and memory bounded. The message names the limit.
var ErrLimit = machine.ErrLimit

// A TextError says why a text is not complete.
type TextError struct {
	Status   Status // Invalid, or Prefix if the text only stops too soon
	Offset   int    // of the first byte that was refused, or the text's length
	Pointer  string // the JSON Pointer of that place; empty at the top level
	Expected string // what could have stood there, in words

	found string // the text from Offset on
}

func (e *TextError) Error() string {
	place := fmt.Sprintf("byte %d", e.Offset)
	if e.Pointer != "" {
		place += " (" + e.Pointer + ")"
	}
	if e.Status == Prefix {
		return fmt.Sprintf("grammar: the text ends at %s, expected %s", place, e.Expected)
	}
	_, size := utf8.DecodeRuneInString(e.found)
	return fmt.Sprintf("grammar: found %q at %s, expected %s", e.found[:size], place, e.Expected)
}
