package setup

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/flangeway/flangeway/internal/plumbing/installed"
	"github.com/flangeway/flangeway/internal/plumbing/retry"
)

// A release is the published builds of one version of llama.cpp. yzma's makers list their
// checksums in a manifest, so the manifest's own checksum pins them all.
type release struct {
	site, manifestSum string
	firstPause        time.Duration
}

var pinnedRelease = release{"https://github.com", "7a0e37e1955c33346ada1885beda2cebe419f7e34ebc37aa5861c789b4e36b6b", retry.FirstPause}

const (
	llamaRepo = "ggml-org/llama.cpp"
	yzmaRepo  = "hybridgroup/llama-cpp-builder" // has the manifest, and the builds that llama.cpp does not make
)

// A published build is some archives of one repository. Their names are patterns.
type published struct {
	repo     string
	archives []string
}

// The builds for macOS on Arm have Metal.
var publishedBuilds = map[string]published{
	"darwin/amd64 cpu":     {llamaRepo, []string{"llama-*-bin-macos-x64.tar.gz"}},
	"darwin/arm64 cpu":     {llamaRepo, []string{"llama-*-bin-macos-arm64.tar.gz"}},
	"linux/amd64 cpu":      {llamaRepo, []string{"llama-*-bin-ubuntu-x64.tar.gz"}},
	"linux/amd64 vulkan":   {llamaRepo, []string{"llama-*-bin-ubuntu-vulkan-x64.tar.gz"}},
	"linux/amd64 cuda":     {yzmaRepo, []string{"llama-*-bin-ubuntu-cuda-13-x64.tar.gz"}},
	"linux/arm64 cpu":      {yzmaRepo, []string{"llama-*-bin-ubuntu-cpu-arm64.tar.gz"}},
	"linux/arm64 vulkan":   {yzmaRepo, []string{"llama-*-bin-ubuntu-vulkan-arm64.tar.gz"}},
	"linux/arm64 cuda":     {yzmaRepo, []string{"llama-*-bin-ubuntu-cuda-arm64.tar.gz"}},
	"windows/amd64 cpu":    {llamaRepo, []string{"llama-*-bin-win-cpu-x64.zip"}},
	"windows/amd64 vulkan": {llamaRepo, []string{"llama-*-bin-win-vulkan-x64.zip"}},
	"windows/amd64 cuda":   {llamaRepo, []string{"llama-*-bin-win-cuda-13.*-x64.zip", "cudart-llama-bin-win-cuda-13.*-x64.zip"}},
	"windows/arm64 cpu":    {llamaRepo, []string{"llama-*-bin-win-cpu-arm64.zip"}},
}

const sourceHint = `"flangeway-setup llama source" builds one on this machine`

func (r release) recipe(c cache, platform, build string) (recipe, error) {
	p, ok := publishedBuilds[platform+" "+build]
	if !ok {
		return recipe{}, fmt.Errorf("llama.cpp has no published %s build for %s; %s", build, platform, sourceHint)
	}
	return recipe{
		name: "llama-" + installed.LlamaVersion + "-" + build,
		pins: r.manifestSum + platform,
		cost: "a download",
		build: func(dir, work string) error {
			if err := r.install(p, dir, work); err != nil {
				return fmt.Errorf("%w\n%s", err, sourceHint)
			}
			return nil
		},
	}, nil
}

func (r release) install(p published, dir, work string) error {
	const tag = "v" + installed.LlamaVersion
	file, err := r.download(yzmaRepo, tag, tag+".json", r.manifestSum, work)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	var manifest struct {
		Sources map[string]struct {
			Tag    string
			Assets map[string]struct{ SHA256 string }
		}
	}
	if err := json.Unmarshal(data, &manifest); err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	source := manifest.Sources[p.repo]
	names := slices.Sorted(maps.Keys(source.Assets))
	for _, pattern := range p.archives {
		i := slices.IndexFunc(names, func(name string) bool { ok, _ := path.Match(pattern, name); return ok })
		if i < 0 {
			return fmt.Errorf("the release has no %s, but only %s", pattern, strings.Join(names, ", "))
		}
		archive, err := r.download(p.repo, source.Tag, names[i], source.Assets[names[i]].SHA256, work)
		if err != nil {
			return err
		}
		err = unpack(archive, dir, func(member string) (string, bool) {
			return path.Base(member), llamaFiles.MatchString(path.Base(member))
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// download saves a release's file in dir, and returns its path if it has the right checksum.
func (r release) download(repo, tag, name, sum, dir string) (string, error) {
	address, file := r.site+"/"+path.Join(repo, "releases/download", tag, name), filepath.Join(dir, name)
	err := retry.Policy{Attempts: 3, FirstPause: r.firstPause}.Do(context.Background(), func() error { return save(address, file, sum) })
	if err != nil {
		return "", fmt.Errorf("downloading %s: %w", address, err)
	}
	return file, nil
}

func save(address, file, sum string) error {
	client := http.Client{Timeout: 30 * time.Minute} // so that a connection that has died is tried again
	resp, err := client.Get(address)
	if err != nil {
		return retry.Transient{Err: errors.Unwrap(err)}
	}
	defer resp.Body.Close()
	if resp.StatusCode >= http.StatusInternalServerError || resp.StatusCode == http.StatusTooManyRequests {
		return retry.Transient{Err: errors.New(resp.Status), After: retry.After(resp.Header)}
	} else if resp.StatusCode != http.StatusOK {
		return errors.New(resp.Status)
	}
	f, err := os.Create(file)
	if err != nil {
		return err
	}
	hash := sha256.New()
	_, err = io.Copy(io.MultiWriter(f, hash), resp.Body)
	if err := errors.Join(err, f.Close()); err != nil {
		return retry.Transient{Err: err}
	}
	if got := fmt.Sprintf("%x", hash.Sum(nil)); !strings.EqualFold(got, sum) {
		return fmt.Errorf("its SHA-256 is %s, and the pinned one is %s", got, sum)
	}
	return nil
}
