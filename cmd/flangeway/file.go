package main

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
)

// A file is an input's text, without a byte-order mark and with "\n" for CRLF.
type file struct {
	name string // as messages give it
	text string
}

const stdinName = "<stdin>"

// read reads a file, or standard input for "-".
func (c *console) read(path string) (file, error) {
	if path != "-" {
		return readFile(path)
	}
	if c.stdinTaken {
		return file{}, usagef("standard input can supply only one of the grammar and the prompts")
	}
	c.stdinTaken = true
	data, err := io.ReadAll(c.stdin)
	return newFile(stdinName, data, err)
}

func readFile(path string) (file, error) {
	data, err := os.ReadFile(path)
	return newFile(path, data, err)
}

func newFile(name string, data []byte, err error) (file, error) {
	text := string(data)
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err // the place names the file already
	} else if strings.HasPrefix(text, "\xff\xfe") || strings.HasPrefix(text, "\xfe\xff") {
		err = errors.New("the text is UTF-16; save it as UTF-8")
	}
	if err != nil {
		return file{}, inputError{name, err}
	}
	return file{name, strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n")}, nil
}
