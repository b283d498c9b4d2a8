package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// A pageFile is the path of a file that is replaced whole or not at all: a draft is
// written beside it, and then takes its name.
type pageFile string

func (p pageFile) isSameAs(path string) bool {
	a, errA := os.Stat(string(p))
	b, errB := os.Stat(path)
	return errA == nil && errB == nil && os.SameFile(a, b)
}

// check finds out whether write can work, and leaves nothing behind.
func (p pageFile) check() error {
	draft, err := p.draft()
	if err != nil {
		return unwritablePage(err)
	}
	return errors.Join(draft.Close(), os.Remove(draft.Name()))
}

func (p pageFile) write(data []byte) error {
	draft, err := p.draft()
	if err != nil {
		return unwritablePage(err)
	}
	defer os.Remove(draft.Name())
	if old, err := os.Stat(string(p)); err == nil {
		_ = draft.Chmod(old.Mode()) // some file systems have no modes
	}
	_, err = draft.Write(data)
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return unwritablePage(err)
	}
	return unwritablePage(os.Rename(draft.Name(), p.target()))
}

// draft makes a new file beside the target, if the target may be replaced.
func (p pageFile) draft() (*os.File, error) {
	switch info, err := os.Stat(string(p)); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("not a regular file")
	default:
		old, err := os.OpenFile(string(p), os.O_WRONLY, 0)
		if err != nil {
			return nil, err
		}
		old.Close()
	}
	// Unlike os.CreateTemp, this leaves the mode to the umask.
	name := filepath.Join(filepath.Dir(p.target()), ".trace-"+rand.Text())
	return os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

// target follows links, so that they stay links.
func (p pageFile) target() string {
	if path, err := filepath.EvalSymlinks(string(p)); err == nil {
		return path
	}
	return string(p)
}

// unwritablePage drops the draft's name, which means nothing to the user, from an error.
func unwritablePage(err error) error {
	if err == nil {
		return nil
	}
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	}
	return fmt.Errorf("cannot write the page: %w", err)
}
