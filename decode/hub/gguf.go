package hub

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/internal/plumbing/modelname"
	"github.com/flangeway/flangeway/internal/plumbing/progress"
	"github.com/flangeway/flangeway/internal/plumbing/retry"
)

// defaultQuantisation is llama.cpp's own default.
const defaultQuantisation = "Q4_K_M"

// FetchGGUF returns the path of a GGUF model's file, or of the first if it is split. The
// others then lie beside it.
//
// The name is a file, a folder with one model in it, or a hub name with a quantisation or a
// file after a colon: "org/name:Q8_0", "org/name:model.gguf" or "org/name:Q8_0@revision".
// Without one it is Q4_K_M, or the only model there is. The cache works as for [Fetch].
func FetchGGUF(ctx context.Context, name string, opts ...Option) (file string, err error) {
	file, err = locateGGUF(ctx, name, newOptions(opts))
	if err != nil {
		return "", fmt.Errorf("hub: model %q: %w", name, err)
	}
	return file, nil
}

func locateGGUF(ctx context.Context, name string, o options) (string, error) {
	if file, isLocal, err := localGGUF(name); isLocal {
		return file, err
	}
	name, wanted := cutQuantisation(name)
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
	first, isCached := cached.findGGUF(wanted)
	switch {
	case offline() && o.refresh:
		return "", errRefreshOffline()
	case isCached && !o.refresh:
		return cached.path(first), nil
	case offline():
		return "", fmt.Errorf("%w: %s is set, and the cache at %s lacks this file", ErrNotFound, offlineVariable(), root)
	case cached.commit != "" && !o.refresh:
		revision = cached.commit // moving the branch would hide the files that are cached for it
	}

	client, err := newClient(repo, o)
	if err != nil {
		return "", err
	}
	defer client.close()
	return puller{o, client, cache, progress.New(o.progress)}.pullGGUF(ctx, revision, wanted)
}

// localGGUF finds the model that a name stands for on this machine, if it can only be a path.
func localGGUF(name string) (file string, isLocal bool, err error) {
	info, err := os.Stat(name)
	switch {
	case errors.Is(err, os.ErrPermission):
		return "", true, err
	case err != nil:
		before, _, hasColon := strings.Cut(name, ":")
		isHubFile := hasColon && len(before) > 1 // and no Windows drive
		return "", modelname.IsFile(name) && !isHubFile, fmt.Errorf("%w: no such file", ErrNotFound)
	case info.IsDir():
		first, err := choose(modelname.ModelsIn(os.DirFS(name)), "")
		if err != nil {
			return "", true, err
		}
		name = filepath.Join(name, first)
	}
	parts := modelname.Parts(name)
	if i := slices.IndexFunc(parts, func(part string) bool { return !isFile(part) }); i >= 0 {
		return "", true, fmt.Errorf("%w: part %d of %d, %s, is missing", ErrNotFound, i+1, len(parts), parts[i])
	}
	return parts[0], true, nil
}

// cutQuantisation takes it out of a name, where it may stand before or after the revision.
func cutQuantisation(name string) (rest, quantisation string) {
	rest, quantisation, _ = strings.Cut(name, ":")
	if i := strings.Index(quantisation, "@"); i >= 0 {
		return rest + quantisation[i:], quantisation[:i]
	}
	return rest, quantisation
}

// choose returns the one model that is wanted.
func choose(models []string, wanted string) (string, error) {
	if len(models) == 1 && wanted == "" {
		return models[0], nil
	}
	wanted = cmp.Or(wanted, defaultQuantisation)
	switch found := modelname.Matching(models, wanted); {
	case len(models) == 0:
		return "", fmt.Errorf("%w: it has no GGUF file", ErrNotFound)
	case len(found) == 0:
		return "", fmt.Errorf("%w: it has no %s, but %s", ErrNotFound, wanted, strings.Join(models, ", "))
	case len(found) > 1:
		return "", fmt.Errorf("%s could be %s; name the file", wanted, strings.Join(found, " or "))
	default:
		return found[0], nil
	}
}

// listFile has a line for each GGUF model that the hub has at the commit. A snapshot holds only some, so
// without it a name could stand for another file once that is cached.
func (s snapshot) listFile() string { return filepath.Join(s.cache.dir, ".gguf_models", s.commit) }

// findGGUF returns the first file of a model that the snapshot holds whole.
func (s snapshot) findGGUF(wanted string) (first string, ok bool) {
	list, err := os.ReadFile(s.listFile())
	models := strings.Split(string(list), "\n")
	if err != nil { // another program has made the snapshot
		models, wanted = modelname.ModelsIn(os.DirFS(s.dir())), cmp.Or(wanted, defaultQuantisation)
	}
	first, err = choose(models, wanted)
	isMissing := func(part string) bool { return !s.has(part) }
	return first, s.commit != "" && err == nil && !slices.ContainsFunc(modelname.Parts(first), isMissing)
}

func (p puller) pullGGUF(ctx context.Context, revision, wanted string) (string, error) {
	commit, files, err := p.client.list(ctx, revision)
	if err != nil {
		return "", explainRefusal(err)
	}
	models := modelname.Models(files)
	first, err := choose(models, wanted)
	if err != nil && revision == commit {
		return "", fmt.Errorf("at commit %.7s: %w; a cached branch moves on only with flangeway pull or hub.Refresh", commit, err)
	} else if err != nil {
		return "", err
	}
	s := snapshot{p.cache, commit}
	for _, part := range modelname.Parts(first) {
		if err := p.require(ctx, s, part); err != nil {
			return "", err
		}
	}
	err = p.cache.publish(s.listFile(), func(temp string) error { return os.WriteFile(temp, []byte(strings.Join(models, "\n")), 0o666) })
	if err != nil {
		return "", err
	}
	return s.path(first), p.cache.setRef(revision, commit)
}

// list returns the commit of a revision, and the names of its files.
func (c *client) list(ctx context.Context, revision string) (commit string, files []string, err error) {
	const mostBytes = 64 << 20
	var answer struct {
		SHA      string
		Siblings []struct{ RFilename string }
	}
	err = c.retry(ctx, func() error {
		ctx, cancel := c.withStatTimeout(ctx)
		defer cancel()
		resp, err := c.send(ctx, http.MethodGet, "api/models/"+c.repo+"/revision/"+url.PathEscape(revision), 0)
		if err != nil {
			return err
		}
		defer resp.Body.Close()
		if err := json.NewDecoder(io.LimitReader(resp.Body, mostBytes)).Decode(&answer); err != nil {
			return retry.Transient{Err: fmt.Errorf("reading the list of files from %s: %w", c.endpoint.Host, err)}
		}
		return nil
	})
	if err != nil {
		return "", nil, err
	}
	if err := c.checkCommit(answer.SHA); err != nil {
		return "", nil, err
	}
	for _, file := range answer.Siblings {
		if staysInside(file.RFilename) { // it becomes a path in the cache
			files = append(files, file.RFilename)
		}
	}
	return answer.SHA, files, nil
}
