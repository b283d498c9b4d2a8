package main

import (
	"fmt"
	"io"
	"os"

	"github.com/flangeway/flangeway/cmd/flangeway/internal/files"
)

// An output is a flag that names a file to write, or standard output with "-".
type output struct {
	flag, path string // the path is empty if nothing is to be written
}

// checkOutputs finds out, before the work is done, that its results can be saved and
// will replace neither a file that was read nor each other. It leaves nothing behind.
func (c *console) checkOutputs(outputs ...output) error {
	for i, o := range outputs {
		if o.path == "" {
			continue
		}
		for _, other := range outputs[:i] {
			if o.path == other.path || other.isFile() && o.isFile() && files.Same(o.path, other.path) {
				return usagef("--%s and --%s would both write to %s", other.flag, o.flag, o.path)
			}
		}
		if !o.isFile() {
			continue
		}
		for _, read := range c.inputs {
			if files.Same(o.path, read) && !files.IsStream(read) {
				return usagef("--%s would replace %s, which is an input", o.flag, read)
			}
		}
		if err := files.ProbeSave(o.path); err != nil {
			return files.At(o.path).Wrap(err)
		}
	}
	return nil
}

func (o output) isFile() bool { return o.path != "" && o.path != "-" }

// write sends data to an output.
func (c *console) write(o output, data []byte) error {
	if o.path == "" {
		return nil
	}
	if stream := c.standardStream(o.path); stream != nil {
		_, err := stream.Write(data)
		return err
	}
	if err := files.Save(o.path, data); err != nil {
		return fmt.Errorf("%s: %w", o.path, err)
	}
	return nil
}

// standardStream returns the stream that a path means, or nil. To save /dev/stdout would
// replace the log that it is appended to.
func (c *console) standardStream(path string) io.Writer {
	if path == "-" {
		return c.stdout
	}
	named, _ := os.Stat(path) // what is not there is the same as nothing
	for _, stream := range []io.Writer{c.stdout, c.stderr} {
		if f, ok := stream.(*os.File); ok {
			if info, err := f.Stat(); err == nil && os.SameFile(named, info) {
				return stream
			}
		}
	}
	return nil
}
