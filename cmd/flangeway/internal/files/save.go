package files

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// ProbeSave returns the error that [Save] is likely to, and leaves nothing behind.
func ProbeSave(path string) error { return cannotWrite(probe(path)) }

// Save gives a file all of data or leaves it as it was. A file that has the data already
// keeps its time, so that nothing is rebuilt for it.
func Save(path string, data []byte) error { return cannotWrite(save(path, data)) }

// cannotWrite drops a draft's name, which means nothing to the user, from any error.
func cannotWrite(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write the file: %w", cmp.Or(errors.Unwrap(err), err))
}

func probe(path string) error {
	if IsStream(path) {
		return nil // to open a pipe and close it would end its reader
	}
	draft, err := newDraft(path)
	if err != nil {
		return err
	}
	return cmp.Or(draft.Close(), os.Remove(draft.Name()))
}

func save(path string, data []byte) error {
	if IsStream(path) {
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

// IsStream reports whether path is a device or a pipe, which is written and not replaced.
func IsStream(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular() && !info.IsDir()
}

// Same reports whether two paths mean one file. Those that are not there yet are compared
// by their folders and names.
func Same(a, b string) bool {
	isSame := func(a, b string) bool {
		infoA, errA := os.Stat(a)
		infoB, errB := os.Stat(b)
		return errA == nil && errB == nil && os.SameFile(infoA, infoB)
	}
	dirA, nameA := filepath.Split(followLinks(a))
	dirB, nameB := filepath.Split(followLinks(b))
	return isSame(a, b) || nameA == nameB && isSame(dirA+".", dirB+".")
}
