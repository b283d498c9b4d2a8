package hub

import (
	"context"
	"crypto/rand"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/flangeway/flangeway/internal/plumbing/filelock"
)

// A cache is one model's part of the folder that we share with huggingface_hub:
//
//	models--org--name/blobs/<checksum>             a file's content, verified
//	models--org--name/blobs/<checksum>.incomplete  a download that can resume
//	models--org--name/snapshots/<commit>/<file>    a link to a blob
//	models--org--name/.no_exist/<commit>/<file>    empty: the commit has no such file
//	models--org--name/refs/<revision>              the commit of a branch or tag
//	.locks/models--org--name/<checksum>.lock       held while a blob is written
//
// Blobs, links and refs appear by renaming, so readers take no lock.
type cache struct {
	dir, locks string
}

func newCache(root, repo string) cache {
	folder := "models--" + strings.ReplaceAll(repo, "/", "--")
	return cache{dir: filepath.Join(root, folder), locks: filepath.Join(root, ".locks", folder)}
}

func (c cache) blob(sum checksum) string {
	return filepath.Join(c.dir, "blobs", string(sum))
}

// resolve returns the snapshot that a revision last pointed to. Its commit is
// empty if the cache does not know the revision.
func (c cache) resolve(revision string) snapshot {
	if commitPattern.MatchString(revision) {
		return snapshot{c, revision}
	}
	data, err := os.ReadFile(filepath.Join(c.dir, "refs", revision))
	if commit := strings.TrimSpace(string(data)); err == nil && commitPattern.MatchString(commit) {
		return snapshot{c, commit}
	}
	return snapshot{cache: c}
}

// setRef records that a revision points to a commit.
func (c cache) setRef(revision, commit string) error {
	if c.resolve(revision).commit == commit {
		return nil
	}
	return c.publish(filepath.Join(c.dir, "refs", revision), func(temp string) error {
		return os.WriteFile(temp, []byte(commit), 0o666)
	})
}

// publish replaces path, in one step, with what create makes. The temporary
// name is beside the blobs, where huggingface_hub does not mind a leftover.
func (c cache) publish(path string, create func(temp string) error) error {
	temp := filepath.Join(c.dir, "blobs", rand.Text()+".incomplete")
	if err := makeParents(temp, path); err != nil {
		return err
	}
	defer os.Remove(temp)
	if err := create(temp); err != nil {
		return err
	}
	return os.Rename(temp, path)
}

// lock takes the right to write a blob, calling waiting first if another has
// it.
func (c cache) lock(ctx context.Context, sum checksum, waiting func()) (io.Closer, error) {
	path := filepath.Join(c.locks, string(sum)+".lock")
	if err := makeParents(path, c.blob(sum)); err != nil {
		return nil, err
	}
	return filelock.Acquire(ctx, path, waiting)
}

func makeParents(paths ...string) error {
	for _, path := range paths {
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
	}
	return nil
}
