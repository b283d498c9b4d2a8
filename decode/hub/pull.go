package hub

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"

	"github.com/flangeway/flangeway/internal/plumbing/progress"
)

// A puller copies a model from the hub into the cache.
type puller struct {
	options  options
	client   *client
	cache    cache
	progress progress.Display
}

// pull makes the revision's snapshot whole and returns its folder.
//
// The order is what makes an interruption safe: the weights come last, so a
// snapshot that has them has everything, and the ref moves after that, so it
// never leaves a whole snapshot for a partial one.
func (p puller) pull(ctx context.Context, revision string) (string, error) {
	config, err := p.client.stat(ctx, revision, configFile)
	if err != nil {
		return "", explainRefusal(err)
	}
	// From here on every request names the commit, in case the branch moves.
	s := snapshot{p.cache, config.commit}
	if err := p.store(ctx, s, config); err != nil {
		return "", err
	}
	if err := p.options.checkConfig(s.dir()); err != nil {
		return "", err
	}
	if err := p.require(ctx, s, tokenizerFile); err != nil {
		return "", err
	}
	for _, name := range optionalFiles {
		if err := p.fetchOptional(ctx, s, name); err != nil {
			return "", err
		}
	}
	if err := p.fetchWeights(ctx, s); err != nil {
		return "", err
	}
	return s.dir(), p.cache.setRef(revision, s.commit)
}

// explainRefusal says what a refusal of the first request means. The hub gives
// a stranger the same answer for a private model as for none.
func explainRefusal(err error) error {
	switch status(err) {
	case http.StatusNotFound:
		return fmt.Errorf("%w: no such folder, and no such model or revision on the hub: %w", ErrNotFound, err)
	case http.StatusUnauthorized, http.StatusForbidden:
		if isOn(noTokenVariable) {
			err = fmt.Errorf("%w; no token was sent, because %s is set", err, noTokenVariable)
		}
		return fmt.Errorf("%w: no such folder, and on the hub the name is wrong, "+
			"or the model is private or gated and needs an HF_TOKEN with access: %w", ErrNotFound, err)
	}
	return err
}

func (p puller) fetchWeights(ctx context.Context, s snapshot) error {
	if found, err := p.fetch(ctx, s, weightsFile); found || err != nil {
		return err
	}
	found, err := p.fetch(ctx, s, indexFile)
	if err != nil {
		return err
	}
	if !found {
		return fmt.Errorf("the hub has neither %s nor %s for it; only safetensors weights are supported", weightsFile, indexFile)
	}
	shards, err := s.shards()
	if err != nil {
		return err
	}
	for _, name := range shards {
		if err := p.require(ctx, s, name); err != nil {
			return err
		}
	}
	return nil
}

func (p puller) require(ctx context.Context, s snapshot, name string) error {
	found, err := p.fetch(ctx, s, name)
	if err == nil && !found {
		return fmt.Errorf("the hub has no %s for it", name)
	}
	return err
}

// fetchOptional goes on without a file even after a bare 404, which is all that some mirrors say.
func (p puller) fetchOptional(ctx context.Context, s snapshot, name string) error {
	found, err := p.fetch(ctx, s, name)
	if found || err != nil || isFile(s.absentMark(name)) {
		return err
	}
	// Only a snapshot that is being filled is worth a word: such a mirror says the same at every load.
	if state, _ := s.inspect(); state == partial {
		p.progress.Linef("%s: %s answered 404 without the hub's reason; going on without the file", name, p.client.endpoint.Host)
	}
	return nil
}

// fetch puts a file into the snapshot. If the hub says that the commit lacks it, that is recorded for good.
func (p puller) fetch(ctx context.Context, s snapshot, name string) (found bool, err error) {
	if s.has(name) && !p.options.refresh {
		return true, nil
	}
	file, err := p.client.stat(ctx, s.commit, name)
	switch {
	case isNoSuchFile(err):
		return false, s.markAbsent(name)
	case status(err) == http.StatusNotFound && !exists(s.path(name)): // A link shows that the commit has the file.
		return false, nil
	case err != nil:
		return false, err
	}
	return true, p.store(ctx, s, file)
}

func (p puller) store(ctx context.Context, s snapshot, file remoteFile) error {
	if err := p.storeBlob(ctx, file); err != nil {
		return fmt.Errorf("%s: %w", file.name, err)
	}
	os.Remove(s.absentMark(file.name)) // Python would believe a wrong mark over the file.
	return s.link(file.name, file.sum)
}

func (p puller) storeBlob(ctx context.Context, file remoteFile) error {
	lock, err := p.cache.lock(ctx, file.sum, func() {
		p.progress.Linef("%s: waiting for another download of this file", file.name)
	})
	if err != nil {
		return err
	}
	defer lock.Close()

	// The blob may be there from another commit, or from whoever held the lock.
	blob := p.cache.blob(file.sum)
	err = file.sum.check(ctx, blob)
	if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, errDamaged) {
		return err
	}
	if file.size == unknownSize {
		p.progress.Linef("%s: downloading, of unknown size", file.name)
		return p.client.download(ctx, file, blob, func(int64) {})
	}
	report := p.progress.Download(file.name, file.size)
	defer report.Close()
	return p.client.download(ctx, file, blob, report.Set)
}
