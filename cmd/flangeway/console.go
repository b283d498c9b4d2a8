package main

import (
	"fmt"
	"io"
	"os"

	"golang.org/x/term"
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

func isTerminal(stream any) bool {
	f, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}
