package main

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"os"
	"path/filepath"
)

// saveWhole gives a file all of data or leaves it as it was. A file that has the
// data already keeps its time, so that nothing is rebuilt for it.
func saveWhole(name string, data []byte) error {
	if target, err := filepath.EvalSymlinks(name); err == nil {
		name = target
	}
	old, err := os.Stat(name)
	exists := err == nil
	if exists && !old.Mode().IsRegular() {
		return os.WriteFile(name, data, 0o666) // a device or a pipe must not be replaced
	}
	if content, err := os.ReadFile(name); err == nil && bytes.Equal(content, data) {
		return nil
	}
	draft := filepath.Join(filepath.Dir(name), "."+rand.Text())
	defer os.Remove(draft)
	err = os.WriteFile(draft, data, 0o666)
	if exists {
		err = cmp.Or(err, os.Chmod(draft, old.Mode()))
	}
	if err != nil {
		return err
	}
	return os.Rename(draft, name)
}
