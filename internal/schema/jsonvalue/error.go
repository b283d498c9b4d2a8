package jsonvalue

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// A SyntaxError says where and why a text is not JSON.
type SyntaxError struct {
	Line, Column int
	Reason       string
	Repeated     []string // the keys and indexes that lead to a repeated key, if that is the fault

	limit error
}

// Unwrap returns the limit that was passed, if any.
func (e *SyntaxError) Unwrap() error { return e.limit }

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Reason)
}

// A ValueError is a fault in well-formed JSON, on the line where a value starts.
type ValueError struct {
	Line int
	Err  error
}

// ErrorAt places err at v, which was parsed from source.
func (v *Value) ErrorAt(source string, err error) *ValueError {
	line, _ := Position(source, int(v.Offset))
	return &ValueError{line, err}
}

func (e *ValueError) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }

// Unwrap returns e.Err.
func (e *ValueError) Unwrap() error { return e.Err }

// Position turns a byte offset into a line and a column in characters, both
// counted from 1.
func Position(source string, offset int) (line, column int) {
	before := source[:offset]
	start := strings.LastIndexByte(before, '\n') + 1
	return strings.Count(before, "\n") + 1, utf8.RuneCountInString(before[start:]) + 1
}
