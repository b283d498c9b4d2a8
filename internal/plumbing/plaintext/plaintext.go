// Package plaintext turns a file's bytes into text, and refuses what is not text.
//
// A byte-order mark is the only sign of an encoding that counts. Nothing is guessed,
// since a wrong guess would change the text unseen.
package plaintext

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// NewReader drops a byte-order mark, and converts to UTF-8 what the mark declares to be
// UTF-16, with U+FFFD for half a character. All other bytes pass as they are, so that
// [Check] can find those that are not UTF-8.
func NewReader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// UnmarshalJSON is [json.Unmarshal] for the content of a file.
func UnmarshalJSON(file []byte, v any) error {
	text, err := io.ReadAll(NewReader(bytes.NewReader(file)))
	if err != nil {
		return err
	}
	return json.Unmarshal(text, v)
}

// An Error is a place where a file is not text.
type Error struct {
	Line, Column int // from 1; the column counts characters
	Reason       string
}

func (e *Error) Error() string {
	return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Reason)
}

// Check returns an [*Error] for the first byte that is NUL or not UTF-8. A NUL is valid
// UTF-8, but UTF-16 and UTF-32 have one in every ASCII character, so it gives them away.
func Check(text string) error {
	for offset, r := range text {
		switch {
		case r == 0:
			return errorAt(text, offset, "it holds a NUL byte; if it is in UTF-32, or in UTF-16 without a byte-order mark, save it as UTF-8")
		case r == utf8.RuneError && !strings.HasPrefix(text[offset:], string(utf8.RuneError)):
			return errorAt(text, offset, fmt.Sprintf("found the byte %#x; if it is in a code page such as Windows-1252, save it as UTF-8", text[offset]))
		}
	}
	return nil
}

func errorAt(text string, offset int, why string) error {
	line, column := jsonvalue.Position(text, offset)
	return &Error{line, column, "this is not UTF-8 text: " + why}
}
