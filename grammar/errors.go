package grammar

import (
	"cmp"
	"fmt"
	"unicode"
	"unicode/utf8"

	"github.com/flangeway/flangeway/internal/machine"
)

// ErrUnsatisfiable is wrapped by the error for a grammar that nothing can match, and
// for a rule that can never end.
var ErrUnsatisfiable = machine.ErrEmpty

// A SchemaError is something wrong at one place of a JSON Schema. For a valid
// schema that cannot be enforced, it wraps [errors.ErrUnsupported] or a [*LimitError].
type SchemaError struct {
	Document string // the URI of a loaded document, or empty for the schema itself
	Pointer  string // the JSON Pointer of the keyword, or of a value inside it
	Keyword  string // empty if the fault is the whole schema's
	Err      error
}

func (e *SchemaError) Error() string {
	if e.Keyword == "" && e.Document == "" {
		return "grammar: schema: " + clip(e.Err)
	}
	return fmt.Sprintf("grammar: schema: %s at %s#%s: %s", clip(cmp.Or(e.Keyword, "the value")), clip(e.Document), clip(e.Pointer), clip(e.Err))
}

// Unwrap returns e.Err.
func (e *SchemaError) Unwrap() error { return e.Err }

// A SyntaxError is something wrong at one place of a regular expression, of a grammar in
// GBNF or Lark, or of a structural tag. For what is well formed but not supported, it wraps [errors.ErrUnsupported].
type SyntaxError struct {
	Line, Column int    // from 1; a column counts characters
	Text         string // of the line
	Err          error
}

// Error gives the place and the cause, and then the line with a caret under the place.
func (e *SyntaxError) Error() string {
	const reach = 60 // characters shown on each side
	line := []rune(e.Text)
	for i, r := range line { // a stranger's source must not reach a log or a terminal as control characters
		if r == '\t' {
			line[i] = ' '
		} else if unicode.IsControl(r) {
			line[i] = unicode.ReplacementChar
		}
	}
	at := max(0, min(e.Column-1, len(line)))
	before, after := string(line[:at]), string(line[at:])
	if at > reach {
		before = "…" + string(line[at-reach:at])
	}
	if len(line)-at > reach {
		after = string(line[at:at+reach]) + "…"
	}
	return fmt.Sprintf("grammar: line %d, column %d: %v\n\t%s%s\n\t%*s^",
		e.Line, e.Column, clip(e.Err), before, after, utf8.RuneCountInString(before), "")
}

// Unwrap returns e.Err.
func (e *SyntaxError) Unwrap() error { return e.Err }

// A TextError says why a text is not complete.
type TextError struct {
	Status   Status // Invalid, or Prefix if the text only stops too soon
	Offset   int    // of the first byte that was refused, or the text's length
	Pointer  string // the JSON Pointer of that place; empty at the top level
	Expected string // what could have stood there, in words

	found string // the text from the character at Offset on
}

func (e *TextError) Error() string {
	place := fmt.Sprintf("byte %d", e.Offset)
	if e.Pointer != "" {
		place += " (" + clip(e.Pointer) + ")"
	}
	if e.Status == Prefix {
		return fmt.Sprintf("grammar: the text ends at %s, expected %s", place, clip(e.Expected))
	}
	_, size := utf8.DecodeRuneInString(e.found)
	return fmt.Sprintf("grammar: found %q at %s, expected %s", e.found[:size], place, clip(e.Expected))
}

// clip writes a part of a message. The fields of an error keep theirs whole.
func clip(part any) string { return machine.Clip(fmt.Sprint(part), machine.LongestPart) }
