package main

import (
	"fmt"
	"io"
	"os"

	"golang.org/x/term"

	"github.com/flangeway/flangeway/cmd/flangeway/internal/files"
)

// A console is the standard streams, and the way to files. Only results go to stdout.
type console struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	stdinTaken     bool
	inputs         []string // the paths of the files that were read, which no output may replace
}

// notef writes a line for people. If that fails, there is nowhere left to say so.
func (c *console) notef(format string, args ...any) {
	fmt.Fprintf(c.stderr, "flangeway: "+format+"\n", args...)
}

func (c *console) warn(warnings []error) {
	for _, warning := range warnings {
		c.notef("warning: %v", warning)
	}
}

// read reads a file, or standard input for "-". It must be text, and its lines end in "\n".
func (c *console) read(path string) (files.File, error) {
	f, err := c.readAsSaved(path)
	if err != nil {
		return files.File{}, err
	}
	return f.Checked()
}

// readAsSaved leaves the line ends and the check for text to the caller. It is for a batch,
// whose lines fail alone, and for a text to judge, which a bad byte makes invalid.
func (c *console) readAsSaved(path string) (files.File, error) {
	switch {
	case path == "":
		return files.File{}, usagef("the file's name is empty")
	case path != "-":
		c.inputs = append(c.inputs, path)
		return files.Open(path)
	case c.stdinTaken:
		return files.File{}, usagef("standard input can supply only one of the inputs")
	}
	c.stdinTaken = true
	return files.Read("<stdin>", c.stdin)
}

func isTerminal(stream any) bool {
	f, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}
