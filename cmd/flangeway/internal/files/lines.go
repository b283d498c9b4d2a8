package files

import (
	"fmt"
	"iter"
	"strings"
	"unicode/utf8"
)

// CodePageAdvice is what to tell the author of a text that is not UTF-8.
const CodePageAdvice = "if it is in a code page such as Windows-1252, save it as UTF-8"

// CheckText returns a [*TextError] for the first byte that is NUL or not UTF-8. It does not
// guess a code page, since a wrong guess would change the text unseen.
func CheckText(text string) error {
	for i, r := range text {
		if r == 0 {
			return &TextError{PositionOf(text, i), "this is not UTF-8 text: it holds a NUL byte"}
		} else if r == utf8.RuneError && !strings.HasPrefix(text[i:], string(utf8.RuneError)) {
			return &TextError{PositionOf(text, i), fmt.Sprintf("this is not UTF-8 text: found the byte %#x; %s", text[i], CodePageAdvice)}
		}
	}
	return nil
}

// Unix returns text with "\n" at the end of each line. A lone "\r" ends a line only
// in a text that has no "\n".
func Unix(text string) string {
	if !strings.Contains(text, "\n") {
		return strings.ReplaceAll(text, "\r", "\n")
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines[:len(lines)-1] {
		lines[i] = strings.TrimRight(line, "\r") // converting twice gives "\r\r\n"
	}
	return strings.Join(lines, "\n")
}

// Records yields the lines of a text that are not blank, with their numbers from 1.
func Records(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for i, line := range strings.Split(Unix(text), "\n") {
			// Files that were joined with cat have byte-order marks in the middle.
			if line = strings.TrimLeft(line, byteOrderMark); strings.TrimSpace(line) != "" && !yield(i+1, line) {
				return
			}
		}
	}
}
