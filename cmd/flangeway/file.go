package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/flangeway/flangeway/internal/textfile"
)

// A file is an input's text in UTF-8, without a byte-order mark.
type file struct {
	name string // as messages give it
	text string
}

const stdinName = "<stdin>"

// read reads a file, or standard input for "-". Its lines end in "\n".
func (c *console) read(path string) (file, error) {
	f, err := c.readAsSaved(path)
	return f.unix(), err
}

// readAsSaved is read for a text whose line ends may matter.
func (c *console) readAsSaved(path string) (file, error) {
	if path == "" {
		return file{}, usagef("the file's name is empty")
	}
	if path != "-" {
		c.inputs = append(c.inputs, path)
		return openFile(path)
	}
	if c.stdinTaken {
		return file{}, usagef("standard input can supply only one of the inputs")
	}
	c.stdinTaken = true
	return decodeFile(stdinName, c.stdin)
}

// readFile is read for a path that cannot mean standard input.
func readFile(path string) (file, error) {
	f, err := openFile(path)
	return f.unix(), err
}

func openFile(path string) (file, error) {
	r, err := os.Open(path)
	if err != nil {
		return file{}, readError(path, err)
	}
	defer r.Close()
	return decodeFile(path, r)
}

func decodeFile(name string, r io.Reader) (file, error) {
	text, err := textfile.Read(r)
	return file{name, text}, readError(name, err)
}

func (f file) unix() file { return file{f.name, textfile.Unix(f.text)} }

// checkText refuses what no grammar or tokenizer takes.
func checkText(f file) error { return readError(f.name, textfile.Check(f.text)) }

// readError places an error, which may be nil, in a file.
func readError(name string, err error) error {
	if err == nil {
		return nil
	}
	if e, ok := errors.AsType[*textfile.Error](err); ok {
		return inputError{fmt.Sprintf("%s:%d:%d", name, e.Line, e.Column), errors.New(e.Reason)}
	}
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err // the place names the file already
	}
	return inputError{name, err}
}
