package files

import (
	"iter"
	"strings"

	"github.com/flangeway/flangeway/internal/plumbing/plaintext"
)

// UnixNewlines returns text with "\n" at the end of each line. A lone "\r" ends a line only
// in a text that has no "\n".
func UnixNewlines(text string) string {
	if !strings.Contains(text, "\n") {
		return strings.ReplaceAll(text, "\r", "\n")
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines[:len(lines)-1] {
		lines[i] = strings.TrimRight(line, "\r") // converting twice gives "\r\r\n"
	}
	return strings.Join(lines, "\n")
}

// A Record is a line of a file, without its end.
type Record struct {
	Number int // from 1
	Text   string
}

// Records yields the lines that are not blank. One that is not text comes with an [*Error],
// and does not spoil the rest.
func (f File) Records() iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		for i, line := range strings.Split(UnixNewlines(f.Text), "\n") {
			// Files that were joined with cat have byte-order marks in the middle.
			line = strings.TrimLeft(line, "\uFEFF")
			if strings.TrimSpace(line) == "" {
				continue
			}
			if !yield(Record{i + 1, line}, Locate(f.Name, i+1, plaintext.Check(line))) {
				return
			}
		}
	}
}
