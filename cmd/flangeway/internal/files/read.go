package files

import (
	"encoding/json"
	"io"
	"os"
	"strings"

	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// A File is an input's text in UTF-8, without a byte-order mark.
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
	text, err := ReadText(r)
	return File{name, text}, Locate(name, 1, err)
}

// Unix returns the file with "\n" at the end of each line.
func (f File) Unix() File { return File{f.Name, Unix(f.Text)} }

// Check refuses a text that no grammar or tokenizer takes.
func Check(name, text string) error { return Locate(name, 1, CheckText(text)) }

// Spelling returns a value as it is written in the source that it was parsed from.
func Spelling(source string, v *jsonvalue.Value) string {
	var raw json.RawMessage                                                // the tree does not say where a value ends
	_ = json.NewDecoder(strings.NewReader(source[v.Offset:])).Decode(&raw) // it has been parsed once
	return string(raw)
}
