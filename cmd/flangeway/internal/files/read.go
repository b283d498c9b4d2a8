package files

import (
	"bufio"
	"io"
	"iter"
	"os"
	"strings"

	"github.com/flangeway/flangeway/internal/plumbing/plaintext"
)

// A File is an input's text, without a byte-order mark. It is known to be UTF-8 only after
// [File.Checked] or [File.Records]: what a bad byte spoils depends on what the file is for.
type File struct {
	Name string // as messages give it
	Text string
}

// Open reads the file at a path, with its line ends as they were saved.
func Open(path string) (File, error) {
	r, err := os.Open(path)
	if err != nil {
		return File{}, Locate(path, 1, err)
	}
	defer r.Close()
	return Read(path, r)
}

// Read is [Open] for a stream.
func Read(name string, r io.Reader) (File, error) {
	var text strings.Builder
	for line, err := range Lines(r) {
		if err != nil {
			return File{}, Locate(name, 1, err)
		}
		text.WriteString(line)
	}
	return File{name, text.String()}, nil
}

// Lines yields a stream's lines as they arrive, with their ends as they were saved. The
// first waits for three bytes, which is the length of the longest byte-order mark.
func Lines(r io.Reader) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		in := bufio.NewReader(plaintext.NewReader(r))
		for {
			line, err := in.ReadString('\n')
			if err != nil && err != io.EOF {
				yield("", err)
				return
			}
			if line != "" && !yield(line, nil) {
				return
			}
			if err == io.EOF {
				return
			}
		}
	}
}

// Checked returns the file with "\n" at the end of each line, or an error if it is not text.
func (f File) Checked() (File, error) {
	f.Text = UnixNewlines(f.Text) // first, so that a fault's line is counted as an editor would
	return f, CheckText(f.Name, f.Text)
}

// CheckText refuses a text with a NUL or a byte that is not UTF-8, and gives the place.
func CheckText(name, text string) error { return Locate(name, 1, plaintext.Check(text)) }
