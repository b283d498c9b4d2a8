// Package hub finds a model's files: in a local folder, or on the Hugging Face
// hub by way of the cache that Python's huggingface_hub uses.
//
// It reads the environment as that library does: HF_HOME and HF_HUB_CACHE place
// the cache, HF_TOKEN or the token file signs in, HF_ENDPOINT names a mirror,
// and HF_HUB_OFFLINE forbids the network. docs/models.md has the details.
package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/flangeway/flangeway/internal/plumbing/progress"
	"github.com/flangeway/flangeway/internal/plumbing/retry"
)

// ErrNotFound means that a name is neither a folder nor a model that the hub
// shows to this user, or, offline, that the cache does not hold all of it.
var ErrNotFound = errors.New("not found")

func errRefreshOffline() error {
	return fmt.Errorf("cannot refresh while %s is set", offlineVariable())
}

// An Option changes what [Fetch] and [FetchGGUF] do.
type Option func(*options)

type options struct {
	progress io.Writer
	refresh  bool
	check    func(config []byte) error
	sleep    func(context.Context, time.Duration) // between attempts
}

func newOptions(opts []Option) options {
	o := options{sleep: retry.Sleep}
	for _, opt := range opts {
		if opt != nil {
			opt(&o)
		}
	}
	return o
}

// Progress reports downloads to w, for people to read. Nothing is written for
// a model that is already cached.
func Progress(w io.Writer) Option {
	return func(o *options) { o.progress = w }
}

// Refresh asks the hub where the revision points now, checks every cached file
// against its checksum, and downloads those that are new or damaged.
func Refresh() Option {
	return func(o *options) { o.refresh = true }
}

// CheckConfig shows check the content of the model's config.json, and ends the fetch
// with its error. Of a model that is not here yet, no other file has been downloaded then.
func CheckConfig(check func(config []byte) error) Option {
	return func(o *options) { o.check = check }
}

func (o options) checkConfig(dir string) error {
	if o.check == nil {
		return nil
	}
	config, err := os.ReadFile(filepath.Join(dir, configFile))
	if err != nil {
		return err
	}
	if err := o.check(config); err != nil {
		return fmt.Errorf("%s: %w", configFile, err)
	}
	return nil
}

// Fetch returns the folder that holds a model's configuration, tokenizer and
// safetensors weights.
//
// If name is a folder, Fetch returns it as it is. Otherwise name is a hub name,
// "org/name" or "org/name@revision", where the revision is a branch, a tag or a
// full commit hash; the folder is then in the cache, and its last element is
// the commit. A cached model is returned without using the network, so a branch
// stays at the commit that was fetched until [Refresh] moves it.
//
// Any number of goroutines and processes may fetch the same model at once. A
// download that is interrupted resumes on the next call.
func Fetch(ctx context.Context, name string, opts ...Option) (dir string, err error) {
	dir, err = locate(ctx, name, newOptions(opts))
	if err != nil {
		return "", fmt.Errorf("hub: model %q: %w", name, err)
	}
	return dir, nil
}

func locate(ctx context.Context, name string, o options) (string, error) {
	if local, err := isFolder(name); err != nil {
		return "", err
	} else if local {
		return name, o.checkConfig(name)
	}
	repo, revision, err := parseName(name)
	if err != nil {
		return "", err
	}
	root, err := cacheRoot(repo)
	if err != nil {
		return "", err
	}
	cache := newCache(root, repo)
	cached := cache.resolve(revision)
	state, missing := cached.inspect()

	switch {
	case offline() && o.refresh:
		return "", errRefreshOffline()
	case state == whole && !o.refresh, state == loadable && offline():
		return cached.dir(), o.checkConfig(cached.dir())
	case offline():
		return "", fmt.Errorf("%w: no such folder, %s is set, and the cache at %s lacks %s",
			ErrNotFound, offlineVariable(), root, missing)
	}

	client, err := newClient(repo, o)
	if err != nil {
		return "", err
	}
	defer client.close()

	if state == loadable && !o.refresh {
		if !client.reachable(ctx, cached.commit) {
			return cached.dir(), cmp.Or(ctx.Err(), o.checkConfig(cached.dir()))
		}
		revision = cached.commit
	}
	return puller{o, client, cache, progress.New(o.progress)}.pull(ctx, revision)
}
