package hub

import (
	"errors"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFetchWritesTheSharedLayout(t *testing.T) {
	h := newFakeHub(t)
	dir := requireFetches(t, testRepo, neededFiles())

	assert.Equal(t, h.path("snapshots", firstCommit), dir)
	for name, content := range neededFiles() {
		target, err := os.Readlink(filepath.Join(dir, name))
		require.NoError(t, err)
		assert.Equal(t, filepath.Join("..", "..", "blobs", sumOf(name, content)), target)
	}
	ref, err := os.ReadFile(h.path("refs", "main"))
	require.NoError(t, err)
	assert.Equal(t, firstCommit, string(ref))
	assert.FileExists(t, h.path(".no_exist", firstCommit, "chat_template.jinja"))
	assert.FileExists(t, filepath.Join(h.root, ".locks", "models--org--tiny", sumOf(weightsFile, testWeights)+".lock"))
	blobs, err := os.ReadDir(h.path("blobs"))
	require.NoError(t, err)
	assert.Len(t, blobs, len(neededFiles()))
}

func TestCachedModelNeedsNoNetwork(t *testing.T) {
	h := newFakeHub(t)
	requireFetches(t, testRepo, neededFiles())
	before := h.seen("")

	var report strings.Builder
	requireFetches(t, testRepo, neededFiles(), Progress(&report))
	requireFetches(t, testRepo+"@"+firstCommit, neededFiles(), Progress(&report))
	assert.Equal(t, before, h.seen(""))
	assert.Empty(t, report.String())
}

func TestRevisions(t *testing.T) {
	h := newFakeHub(t)
	newer := neededFiles()
	newer["chat_template.jinja"] = "{{ messages }}"
	h.commits[secondCommit] = newer

	requireFetches(t, testRepo+"@"+secondCommit, newer)
	assert.NoDirExists(t, h.path("refs"), "a commit needs no ref")
	requireFetches(t, testRepo+"@refs/pr/1", neededFiles())
	assert.FileExists(t, h.path("refs", "refs", "pr", "1"))
	assert.Empty(t, h.seen(getWeights), "the commits share their weights")

	requireFetches(t, testRepo, neededFiles())
	h.refs["main"] = secondCommit
	requireFetches(t, testRepo, neededFiles())
	requireFetches(t, testRepo, newer, Refresh())
	requireFetches(t, testRepo, newer)
}

func TestFailedRefreshKeepsTheOldCommit(t *testing.T) {
	h := newFakeHub(t)
	requireFetches(t, testRepo, neededFiles())
	h.commits[secondCommit] = files{configFile: "{}"}
	h.refs["main"] = secondCommit

	_, err := fetch(t, testRepo, Refresh())
	require.ErrorContains(t, err, "no tokenizer.json")
	requireFetches(t, testRepo, neededFiles())
}

func TestRefreshRepairsDamage(t *testing.T) {
	h := newFakeHub(t)
	requireFetches(t, testRepo, neededFiles())
	writeFile(t, h.weightsBlob(), "damaged")
	requireFetches(t, testRepo, neededFiles(), Refresh())
}

func shardedFiles(index string) files {
	model := neededFiles()
	delete(model, weightsFile)
	maps.Copy(model, files{indexFile: index, "a.safetensors": "first", "more/b c.safetensors": "second"})
	return model
}

func TestShards(t *testing.T) {
	h := newFakeHub(t)
	model := shardedFiles(`{"weight_map": {"x": "a.safetensors", "y": "more/b c.safetensors", "z": "a.safetensors"}}`)
	h.commits[firstCommit] = model
	dir := requireFetches(t, testRepo, model)

	require.NoError(t, os.Remove(filepath.Join(dir, "a.safetensors")))
	t.Setenv("HF_HUB_OFFLINE", "1")
	_, err := fetch(t, testRepo)
	assert.ErrorContains(t, err, "lacks a.safetensors")
}

func TestBadIndex(t *testing.T) {
	for index, want := range map[string]string{
		`{"weight_map": {"x": "../../../x.safetensors"}}`: "inside the model's folder",
		`{"weight_map": {"x": "/x.safetensors"}}`:         "inside the model's folder",
		`{"weight_map": {"x": "..\\x.safetensors"}}`:      "inside the model's folder",
		`{"weight_map": {"x": "pytorch_model.bin"}}`:      "not a safetensors file",
		`{"weight_map": {"x": "gone.safetensors"}}`:       "no gone.safetensors",
		`{"weight_map": {}}`:                              "names no file",
		`{"weight_map"`:                                   indexFile + ": unexpected end",
	} {
		t.Run(index, func(t *testing.T) {
			newFakeHub(t).commits[firstCommit] = shardedFiles(index)
			_, err := fetch(t, testRepo)
			assert.ErrorContains(t, err, want)
		})
	}
}

func TestModelWithoutSafetensors(t *testing.T) {
	delete(newFakeHub(t).commits[firstCommit], weightsFile)
	_, err := fetch(t, testRepo)
	assert.ErrorContains(t, err, "only safetensors weights are supported")
}

func TestARefusedConfigEndsTheFetch(t *testing.T) {
	h := newFakeHub(t)
	refusal := errors.New("not for us")
	_, err := fetch(t, testRepo, nil, CheckConfig(func(config []byte) error {
		assert.Equal(t, neededFiles()[configFile], string(config))
		return refusal
	}))
	require.ErrorIs(t, err, refusal)
	require.NotEmpty(t, h.seen(""))
	for _, request := range h.seen("") {
		assert.Contains(t, request, configFile)
	}
	dir := requireFetches(t, testRepo, neededFiles(), CheckConfig(func([]byte) error { return nil }))
	for _, present := range []string{testRepo, dir} {
		_, err = fetch(t, present, CheckConfig(func([]byte) error { return refusal }))
		assert.ErrorIs(t, err, refusal, present)
	}
}

func TestHeadersCannotNamePaths(t *testing.T) {
	for header, want := range map[string]string{"X-Repo-Commit": "as the commit", "Etag": "as the checksum"} {
		t.Run(header, func(t *testing.T) {
			h := newFakeHub(t)
			h.setIntercept(func(w http.ResponseWriter, _ *http.Request) bool {
				w.Header().Set("X-Repo-Commit", firstCommit)
				w.Header().Set(header, "../../escaped")
				return true
			})
			_, err := fetch(t, testRepo)
			assert.ErrorContains(t, err, want)
			assert.NoDirExists(t, h.root)
		})
	}
}

func TestLocalNames(t *testing.T) {
	h := newFakeHub(t)
	t.Chdir(t.TempDir())
	writeFile(t, "org/tiny/config.json", "{}")

	dir, err := fetch(t, "org/tiny")
	require.NoError(t, err)
	assert.Equal(t, "org/tiny", dir)

	_, err = fetch(t, "org/tiny/config.json")
	assert.ErrorContains(t, err, "this is a file")
	for _, name := range []string{"", "./tiny", "../tiny", "/no/such", "~/tiny", "a/b/c", `C:\tiny`, "org/gone/", "a--b", "my model"} {
		_, err := fetch(t, name)
		assert.ErrorIs(t, err, ErrNotFound, name)
		assert.ErrorContains(t, err, "no such folder", name)
	}
	for _, revision := range []string{"", ".", "..", "../../x", "/x", `a\b`} {
		_, err := fetch(t, "org/other@"+revision)
		assert.ErrorContains(t, err, "not a branch", revision)
	}
	assert.Empty(t, h.seen(""))
}

func TestUnknownModel(t *testing.T) {
	h := newFakeHub(t)
	for _, name := range []string{"models/typo", testRepo + "@v9"} {
		_, err := fetch(t, name)
		assert.ErrorIs(t, err, ErrNotFound)
		assert.ErrorContains(t, err, "no such folder, and no such model or revision")
	}
	assert.NoDirExists(t, h.root)
}

func TestOffline(t *testing.T) {
	h := newFakeHub(t)
	t.Setenv("HF_HUB_OFFLINE", "TRUE")
	_, err := fetch(t, testRepo)
	assert.ErrorIs(t, err, ErrNotFound)
	assert.ErrorContains(t, err, "HF_HUB_OFFLINE")
	_, err = fetch(t, testRepo, Refresh())
	assert.ErrorContains(t, err, "cannot refresh")
	assert.Empty(t, h.seen(""))
}

func TestPartialSnapshotIsCompleted(t *testing.T) {
	for name, content := range neededFiles() {
		t.Run(name, func(t *testing.T) {
			h := newFakeHub(t)
			requireFetches(t, testRepo, neededFiles())
			require.NoError(t, os.Remove(h.path("blobs", sumOf(name, content))))

			t.Setenv("HF_HUB_OFFLINE", "1")
			_, err := fetch(t, testRepo)
			require.ErrorContains(t, err, "lacks "+name)
			t.Setenv("HF_HUB_OFFLINE", "0")
			requireFetches(t, testRepo, neededFiles())
		})
	}
}

// Python's snapshot_download does not record which files a model lacks.
func TestSnapshotFromPython(t *testing.T) {
	h := newFakeHub(t)
	for name, content := range neededFiles() {
		writeFile(t, h.path("snapshots", firstCommit, name), content)
	}
	writeFile(t, h.path("refs", "main"), firstCommit)
	h.commits[firstCommit]["chat_template.jinja"] = "{{ messages }}"

	t.Setenv("HF_HUB_OFFLINE", "1")
	requireFetches(t, testRepo, neededFiles())

	t.Setenv("HF_HUB_OFFLINE", "")
	h.setIntercept(func(http.ResponseWriter, *http.Request) bool { panic(http.ErrAbortHandler) })
	requireFetches(t, testRepo, neededFiles())

	h.setIntercept(nil)
	want := neededFiles()
	want["chat_template.jinja"] = "{{ messages }}"
	requireFetches(t, testRepo, want)
	assert.Empty(t, h.seen(getWeights))
}

func TestCacheRoot(t *testing.T) {
	clearEnv(t)
	t.Setenv("HOME", "/home/ann")
	// Each variable overrides those before it.
	for _, step := range []struct{ variable, value, want string }{
		{"HF_HOME", "", "/home/ann/.cache/huggingface/hub"},
		{"XDG_CACHE_HOME", "/xdg", "/xdg/huggingface/hub"},
		{"HF_HOME", "~/hf", "/home/ann/hf/hub"},
		{"HF_HOME", "$HOME/hf", "/home/ann/hf/hub"},
		{"HF_HOME", "${XDG_CACHE_HOME}2/$NOT_SET/${NOT_SET}", "/xdg2/$NOT_SET/${NOT_SET}/hub"},
		{"HF_HOME", "~no-such-user/hf", "~no-such-user/hf/hub"},
		{"HUGGINGFACE_HUB_CACHE", "/old", "/old"},
		{"HF_HUB_CACHE", "/models", "/models"},
		{"HF_HUB_CACHE", "$HOME/models", "/home/ann/models"},
	} {
		t.Setenv(step.variable, step.value)
		root, err := cacheRoot(testRepo)
		require.NoError(t, err)
		assert.Equal(t, step.want, root)
	}
}

func TestBadEnvironment(t *testing.T) {
	for _, variable := range []string{"HF_ENDPOINT", "HF_HUB_ETAG_TIMEOUT", "HF_HUB_DOWNLOAD_TIMEOUT"} {
		t.Run(variable, func(t *testing.T) {
			newFakeHub(t)
			t.Setenv(variable, "nonsense")
			_, err := fetch(t, testRepo)
			assert.ErrorContains(t, err, variable)
		})
	}
}

func TestProgress(t *testing.T) {
	newFakeHub(t)
	var log strings.Builder
	requireFetches(t, testRepo, neededFiles(), Progress(&log))
	assert.Contains(t, log.String(), "model.safetensors: 100% of 100.0 kB\n")
}
