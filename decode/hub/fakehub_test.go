package hub

import (
	"cmp"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

const (
	testRepo     = "org/tiny"
	firstCommit  = "1111111111111111111111111111111111111111"
	secondCommit = "2222222222222222222222222222222222222222"
)

var testWeights = strings.Repeat("0123456789", 10_000)

// files are a model's contents by name.
type files = map[string]string

func neededFiles() files {
	return files{
		configFile:               `{"model_type": "llama"}`,
		tokenizerFile:            `{"model": {}}`,
		tokenizerConfigFile:      `{"eos_token": "</s>"}`,
		"generation_config.json": `{"eos_token_id": 2}`,
		weightsFile:              testWeights,
	}
}

// A fakeHub serves testRepo as the real one does: small files by way of a
// redirect to itself, and weights by way of a redirect to another server.
type fakeHub struct {
	root    string // the cache
	commits map[string]files
	refs    map[string]string
	server  *httptest.Server
	store   *httptest.Server

	// intercept sees each request first, and returns true if it has answered.
	intercept func(w http.ResponseWriter, r *http.Request) bool

	mu       sync.Mutex
	requests []string // "METHOD path range", without trailing space
}

// newFakeHub points the environment at a new hub and an empty cache.
func newFakeHub(t *testing.T) *fakeHub {
	model := neededFiles()
	maps.Copy(model, files{"README.md": "# tiny", "pytorch_model.bin": "pickle"})
	h := &fakeHub{
		commits: map[string]files{firstCommit: model},
		refs:    map[string]string{"main": firstCommit, "refs/pr/1": firstCommit},
	}
	// Handlers read these fields and the store's address, so all are set before the hub starts.
	h.server, h.store = httptest.NewUnstartedServer(h), httptest.NewUnstartedServer(h)
	h.store.Start()
	h.server.Start()
	t.Cleanup(h.server.Close)
	t.Cleanup(h.store.Close)

	clearEnv(t)
	home := t.TempDir()
	h.root = filepath.Join(home, "hub")
	t.Setenv("HF_HOME", home)
	t.Setenv("HF_ENDPOINT", h.server.URL)
	return h
}

func clearEnv(t *testing.T) {
	for _, pair := range os.Environ() {
		name, _, _ := strings.Cut(pair, "=")
		if strings.HasPrefix(name, "HF_") || strings.HasPrefix(name, "HUGGING") || name == "TRANSFORMERS_OFFLINE" || name == "XDG_CACHE_HOME" {
			t.Setenv(name, "")
		}
	}
}

func (h *fakeHub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	h.mu.Lock()
	h.requests = append(h.requests, strings.TrimSpace(r.Method+" "+r.URL.Path+" "+r.Header.Get("Range")))
	intercept := h.intercept
	h.mu.Unlock()
	if intercept != nil && intercept(w, r) {
		return
	}

	mux := http.NewServeMux()
	mux.HandleFunc("/"+testRepo+"/resolve/{revision}/{name...}", h.resolve)
	mux.HandleFunc("/content/{commit}/{name...}", h.content)
	mux.HandleFunc("/api/models/"+testRepo+"/revision/{revision}", h.list)
	mux.ServeHTTP(w, r)
}

func (h *fakeHub) list(w http.ResponseWriter, r *http.Request) {
	commit := cmp.Or(h.refs[r.PathValue("revision")], r.PathValue("revision"))
	var siblings []map[string]string
	for name := range h.commits[commit] {
		siblings = append(siblings, map[string]string{"rfilename": name})
	}
	json.NewEncoder(w).Encode(map[string]any{"sha": commit, "siblings": siblings})
}

func (h *fakeHub) resolve(w http.ResponseWriter, r *http.Request) {
	commit, name := r.PathValue("revision"), r.PathValue("name")
	if target, ok := h.refs[commit]; ok {
		commit = target
	}
	content, ok := h.commits[commit][name]
	if !ok {
		if h.commits[commit] != nil {
			w.Header().Set("X-Error-Code", "EntryNotFound")
			w.Header().Set("X-Repo-Commit", commit)
		}
		http.NotFound(w, r)
		return
	}
	location := "/content/" + commit + "/" + name
	w.Header().Set("X-Repo-Commit", commit)
	w.Header().Set("X-Linked-Etag", strconv.Quote(sumOf(name, content)))
	if isLarge(name) {
		w.Header().Set("X-Linked-Size", strconv.Itoa(len(content)))
		location = h.store.URL + location + "?signature=signed-secret"
	}
	http.Redirect(w, r, location, http.StatusTemporaryRedirect)
}

func (h *fakeHub) content(w http.ResponseWriter, r *http.Request) {
	commit, name := r.PathValue("commit"), r.PathValue("name")
	content := h.commits[commit][name]
	if !isLarge(name) {
		w.Header().Set("X-Repo-Commit", commit)
		w.Header().Set("Etag", "W/"+strconv.Quote(sumOf(name, content)))
	}
	http.ServeContent(w, r, "", time.Time{}, strings.NewReader(content))
}

func isLarge(name string) bool {
	return strings.HasSuffix(name, ".safetensors") || strings.HasSuffix(name, ".gguf")
}

func sumOf(name, content string) string {
	if isLarge(name) {
		return fmt.Sprintf("%x", sha256.Sum256([]byte(content)))
	}
	return fmt.Sprintf("%x", sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(content), content)))
}

func (h *fakeHub) setIntercept(f func(w http.ResponseWriter, r *http.Request) bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.intercept = f
}

// onWeights intercepts downloads of the weights, which it counts from 1.
func (h *fakeHub) onWeights(f func(n int, w http.ResponseWriter, r *http.Request) bool) {
	h.setIntercept(func(w http.ResponseWriter, r *http.Request) bool {
		return r.Method+" "+r.URL.Path == getWeights && f(len(h.seen(getWeights)), w, r)
	})
}

const getWeights = "GET /content/" + firstCommit + "/" + weightsFile

// seen returns the rest of each request so far that starts with prefix.
func (h *fakeHub) seen(prefix string) []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	var rests []string
	for _, request := range h.requests {
		if rest, ok := strings.CutPrefix(request, prefix); ok {
			rests = append(rests, strings.TrimSpace(rest))
		}
	}
	return rests
}

// path names a file in the model's part of the cache.
func (h *fakeHub) path(elements ...string) string {
	return filepath.Join(h.root, "models--org--tiny", filepath.Join(elements...))
}

func (h *fakeHub) weightsBlob() string {
	return h.path("blobs", sumOf(weightsFile, testWeights))
}

// sendPart answers with the next n bytes of the weights, and promises the rest.
func sendPart(w http.ResponseWriter, r *http.Request, n int) {
	var from int
	if _, err := fmt.Sscanf(r.Header.Get("Range"), "bytes=%d-", &from); err == nil {
		w.Header().Set("Content-Range", fmt.Sprintf("bytes %d-%d/%d", from, len(testWeights)-1, len(testWeights)))
		w.WriteHeader(http.StatusPartialContent)
	}
	fmt.Fprint(w, testWeights[from:min(from+n, len(testWeights))])
	w.(http.Flusher).Flush()
}

func fetch(t *testing.T, name string, opts ...Option) (string, error) {
	impatient := func(o *options) { o.sleep = func(context.Context, time.Duration) {} }
	return Fetch(t.Context(), name, append([]Option{impatient}, opts...)...)
}

// requireFetches fetches a model and checks that its folder holds exactly want.
func requireFetches(t *testing.T, name string, want files, opts ...Option) string {
	t.Helper()
	dir, err := fetch(t, name, opts...)
	require.NoError(t, err)
	got := files{}
	require.NoError(t, filepath.WalkDir(dir, func(path string, entry os.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		got[filepath.ToSlash(path[len(dir)+1:])] = string(content)
		return err
	}))
	require.Equal(t, want, got)
	return dir
}

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	require.NoError(t, makeParents(path))
	require.NoError(t, os.WriteFile(path, []byte(content), 0o666))
}
