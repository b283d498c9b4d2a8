package main

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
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
			if o.path == other.path || other.isFile() && o.isFile() && isSameFile(o.path, other.path) {
				return usagef("--%s and --%s would both write to %s", other.flag, o.flag, o.path)
			}
		}
		if !o.isFile() {
			continue
		}
		for _, input := range c.inputs {
			if isSameFile(o.path, input) && !isStream(input) {
				return usagef("--%s would replace %s, which is an input", o.flag, input)
			}
		}
		if err := probe(o.path); err != nil {
			return inputError{o.path, cannotWrite(err)}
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
	if err := save(o.path, data); err != nil {
		return fmt.Errorf("%s: %w", o.path, cannotWrite(err))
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

// cannotWrite drops a draft's name, which means nothing to the user, from an error.
func cannotWrite(err error) error {
	return fmt.Errorf("cannot write the file: %w", cmp.Or(errors.Unwrap(err), err))
}

// probe returns the error that save is likely to.
func probe(path string) error {
	if isStream(path) {
		return nil // to open a pipe and close it would end its reader
	}
	draft, err := newDraft(path)
	if err != nil {
		return err
	}
	return cmp.Or(draft.Close(), os.Remove(draft.Name()))
}

// save gives a file all of data or leaves it as it was: a draft is written beside it, and
// then takes its name. A file that has the data already keeps its time, so that nothing
// is rebuilt for it.
func save(path string, data []byte) error {
	if isStream(path) {
		return os.WriteFile(path, data, 0o666)
	}
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, data) {
		return nil
	}
	draft, err := newDraft(path)
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	if old, err := os.Stat(path); err == nil {
		_ = draft.Chmod(old.Mode()) // some file systems have no modes
	}
	_, err = draft.Write(data)
	if err := cmp.Or(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), followLinks(path))
}

// newDraft makes a new file beside one that may be replaced. A rename alone would also
// replace a file that is read-only.
func newDraft(path string) (*os.File, error) {
	if old, err := os.OpenFile(path, os.O_WRONLY, 0); err == nil {
		old.Close()
	} else if !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	// Unlike os.CreateTemp, this leaves the mode to the umask.
	dir, _ := filepath.Split(followLinks(path))
	return os.OpenFile(dir+".flangeway-"+rand.Text(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

// followLinks returns the path that a link leads to, even if no file is there yet, so
// that the link stays one. It cleans nothing, since ".." after a link is not lexical.
func followLinks(path string) string {
	for range mostLinks {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if dir, _ := filepath.Split(path); !filepath.IsAbs(target) {
			target = dir + target
		}
		path = target
	}
	return path
}

// mostLinks ends a loop of links, which the system then reports.
const mostLinks = 40

// isStream reports whether path is a device or a pipe, which is written and not replaced.
func isStream(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular() && !info.IsDir()
}

// isSameFile also compares files that are not there yet, by their folders and names.
func isSameFile(a, b string) bool {
	isSame := func(a, b string) bool {
		infoA, errA := os.Stat(a)
		infoB, errB := os.Stat(b)
		return errA == nil && errB == nil && os.SameFile(infoA, infoB)
	}
	dirA, nameA := filepath.Split(followLinks(a))
	dirB, nameB := filepath.Split(followLinks(b))
	return isSame(a, b) || nameA == nameB && isSame(dirA+".", dirB+".")
}
