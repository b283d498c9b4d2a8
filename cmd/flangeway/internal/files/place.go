package files

import (
	"errors"
	"fmt"
	"io/fs"
	"strconv"
	"strings"

	"github.com/flangeway/flangeway/internal/plumbing/plaintext"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// A Place is "file", "file:line" or "file:line:column".
type Place string

// At returns the place of a file, or of a line and perhaps a column in it.
func At(name string, lineAndColumn ...int) Place {
	for _, n := range lineAndColumn {
		name += ":" + strconv.Itoa(n)
	}
	return Place(name)
}

// Wrap returns an [*Error] at p.
func (p Place) Wrap(err error) error { return &Error{p, err} }

// Errorf is [Place.Wrap] for a formatted error.
func (p Place) Errorf(format string, args ...any) error { return p.Wrap(fmt.Errorf(format, args...)) }

// An Error is a fault at a place in an input.
type Error struct {
	Place Place
	Err   error
}

// Error leaves out the name of package grammar, which means nothing to a file's author.
func (e *Error) Error() string {
	return string(e.Place) + ": " + strings.TrimPrefix(e.Err.Error(), "grammar: ")
}

// Locate places an error, which may be nil, as closely as it allows. It is about a text
// that starts on the given line of a file.
func Locate(name string, line int, err error) error {
	if err == nil {
		return nil
	}
	if e, ok := errors.AsType[*plaintext.Error](err); ok {
		return At(name, line+e.Line-1, e.Column).Errorf("%s", e.Reason)
	}
	if e, ok := errors.AsType[*jsonvalue.SyntaxError](err); ok {
		return At(name, line+e.Line-1, e.Column).Errorf("%s", e.Reason)
	}
	if e, ok := errors.AsType[*jsonvalue.ValueError](err); ok {
		return At(name, line+e.Line-1).Wrap(e.Err)
	}
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err // the place names the file already
	}
	return At(name).Wrap(err)
}
