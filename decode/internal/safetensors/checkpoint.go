// Package safetensors reads the weights in a model's folder.
//
// It reads files and does not map them, so that a file that shrinks is an error
// and not a signal, and weights that were converted take no memory twice.
package safetensors

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/flangeway/flangeway/internal/plumbing/plaintext"
)

// A folder has its weights in one file, or in the shards that an index lists.
const (
	SingleFile = "model.safetensors"
	IndexFile  = "model.safetensors.index.json"
)

// A Checkpoint is a model's tensors, which can be read until it is closed.
type Checkpoint struct {
	Tensors map[string]Tensor
	files   []*os.File
}

// Open reads the headers of dir's model.safetensors, or of the shards that its index lists.
func Open(dir string) (*Checkpoint, error) {
	names, err := fileNames(dir)
	if err != nil {
		return nil, err
	}
	c := &Checkpoint{Tensors: map[string]Tensor{}}
	for _, name := range names {
		if err := c.add(filepath.Join(dir, name)); err != nil {
			c.Close()
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return c, nil
}

// Close closes the files.
func (c *Checkpoint) Close() {
	for _, f := range c.files {
		f.Close() // only read, so there is nothing to lose
	}
}

func (c *Checkpoint) add(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	c.files = append(c.files, f)
	tensors, err := readFile(f)
	for name, t := range tensors {
		if _, ok := c.Tensors[name]; ok {
			return fmt.Errorf("%s is in another shard too", name)
		}
		c.Tensors[name] = t
	}
	return err
}

func fileNames(dir string) ([]string, error) {
	if _, err := os.Stat(filepath.Join(dir, SingleFile)); err == nil {
		return []string{SingleFile}, nil
	}
	data, err := os.ReadFile(filepath.Join(dir, IndexFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("neither %s nor %s: %w", SingleFile, IndexFile, fs.ErrNotExist)
	} else if err != nil {
		return nil, err
	}
	return Shards(data)
}

// Shards returns the files that the content of an index names, sorted. They lie within the model's folder.
func Shards(data []byte) ([]string, error) {
	var index struct {
		Files map[string]string `json:"weight_map"`
	}
	if err := plaintext.UnmarshalJSON(data, &index); err != nil {
		return nil, fmt.Errorf("%s: %w", IndexFile, err)
	}
	names := slices.Compact(slices.Sorted(maps.Values(index.Files)))
	if len(names) == 0 {
		return nil, fmt.Errorf("%s: weight_map names no file", IndexFile)
	}
	for _, name := range names {
		if !filepath.IsLocal(name) {
			return nil, fmt.Errorf("%s: %q is not inside the model's folder", IndexFile, name)
		}
	}
	return names, nil
}
