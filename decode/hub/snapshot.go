package hub

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/flangeway/flangeway/decode/internal/safetensors"
)

const (
	configFile          = "config.json"
	tokenizerFile       = "tokenizer.json"
	tokenizerConfigFile = "tokenizer_config.json"
	weightsFile         = safetensors.SingleFile
	indexFile           = safetensors.IndexFile
)

// optionalFiles are fetched when the model has them.
var optionalFiles = []string{
	"generation_config.json",
	tokenizerConfigFile,
	"special_tokens_map.json",
	"chat_template.jinja",
}

// A snapshot is what the cache holds of one commit.
type snapshot struct {
	cache  cache
	commit string
}

// A completeness says how far a snapshot can be trusted without asking the hub.
type completeness int

const (
	// partial: a file that the model needs is missing.
	partial completeness = iota

	// loadable: nothing is known to be missing, but some optional file is
	// neither there nor marked absent. Python's snapshot_download leaves this,
	// and so does a bare 404. An interruption does not, because the weights are linked last.
	loadable

	// whole: every file is there or marked absent.
	whole
)

func (s snapshot) dir() string {
	return filepath.Join(s.cache.dir, "snapshots", s.commit)
}

func (s snapshot) path(name string) string {
	return filepath.Join(s.dir(), name)
}

func (s snapshot) absentMark(name string) string {
	return filepath.Join(s.cache.dir, ".no_exist", s.commit, name)
}

func (s snapshot) has(name string) bool {
	return isFile(s.path(name))
}

// inspect judges the snapshot and, if it is partial, names what is missing.
func (s snapshot) inspect() (state completeness, missing string) {
	if s.commit == "" {
		return partial, "this revision"
	}
	weights := []string{weightsFile}
	if !s.has(weightsFile) && s.has(indexFile) {
		var err error
		if weights, err = s.shards(); err != nil {
			return partial, "a valid " + indexFile
		}
	}
	for _, name := range append([]string{configFile, tokenizerFile}, weights...) {
		if !s.has(name) {
			return partial, name
		}
	}

	state = whole
	for _, name := range optionalFiles {
		if s.has(name) || isFile(s.absentMark(name)) {
			continue
		}
		// A link without its blob shows that the file exists, and hardly a
		// model comes without a tokenizer configuration.
		if exists(s.path(name)) || name == tokenizerConfigFile {
			return partial, name
		}
		state = loadable
	}
	return state, ""
}

// shards lists the files that the snapshot's index spreads the weights over.
func (s snapshot) shards() ([]string, error) {
	data, err := os.ReadFile(s.path(indexFile))
	if err != nil {
		return nil, err
	}
	names, err := safetensors.Shards(data)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		if !staysInside(name) || !strings.HasSuffix(name, ".safetensors") {
			return nil, fmt.Errorf("%s: %q is not a safetensors file inside the model's folder", indexFile, name)
		}
	}
	return names, nil
}

// link puts a blob into the snapshot. The link is relative, so that the cache
// can be moved or mounted elsewhere.
func (s snapshot) link(name string, sum checksum) error {
	path, blob := s.path(name), s.cache.blob(sum)
	target, err := filepath.Rel(filepath.Dir(path), blob)
	if err != nil {
		return err
	}
	return s.cache.publish(path, func(temp string) error {
		if os.Symlink(target, temp) == nil {
			return nil
		}
		return os.Link(blob, temp) // Windows reserves symbolic links for some users.
	})
}

func (s snapshot) markAbsent(name string) error {
	if err := makeParents(s.absentMark(name)); err != nil {
		return err
	}
	return os.WriteFile(s.absentMark(name), nil, 0o666)
}

// exists is also true of a link that leads nowhere.
func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
