package main

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var pulledCommits = map[string]string{"main": strings.Repeat("a", 40), "v1": strings.Repeat("b", 40), "broken": strings.Repeat("c", 40)}

// serveHub serves org/tiny, each of whose files holds its name and its commit. It returns the cache.
func serveHub(t *testing.T) string {
	mux := http.NewServeMux()
	mux.HandleFunc("/org/tiny/resolve/{revision}/{name}", func(w http.ResponseWriter, r *http.Request) {
		for revision, commit := range pulledCommits {
			if asked := r.PathValue("revision"); asked == revision || asked == commit {
				content := r.PathValue("name") + commit
				w.Header().Set("X-Repo-Commit", commit)
				w.Header().Set("Etag", fmt.Sprintf(`"%x"`, sha256.Sum256([]byte(content))))
				if revision == "broken" {
					content = strings.ToUpper(content)
				}
				http.ServeContent(w, r, "", time.Time{}, strings.NewReader(content))
				return
			}
		}
		http.NotFound(w, r)
	})
	server := httptest.NewUnstartedServer(mux)
	server.Config.SetKeepAlivesEnabled(false) // a goroutine on an idle connection would stop synctest's clock
	server.Start()
	t.Cleanup(server.Close)
	cache := t.TempDir()
	for name, value := range map[string]string{"HF_ENDPOINT": server.URL, "HF_HOME": cache, "HF_HUB_CACHE": cache, "HF_TOKEN": "", "HF_TOKEN_PATH": "", "HF_HUB_OFFLINE": ""} {
		t.Setenv(name, value)
	}
	return cache
}

func TestPullPrintsTheCommitAndTheFolder(t *testing.T) {
	cache, s := serveHub(t), newShell(t, nil, nil)
	for args, revision := range map[string]string{"org/tiny": "main", "org/tiny@v1": "v1", "-m org/tiny@" + pulledCommits["v1"]: "v1"} {
		commit := pulledCommits[revision]
		dir := filepath.Join(cache, "models--org--tiny", "snapshots", commit)
		e := s.run("pull " + args)
		assert.Equal(t, exit{stdout: "commit " + commit + "\nfolder " + dir + "\n", stderr: e.stderr}, e)

		weights := filepath.Join(dir, "model.safetensors")
		require.NoError(t, os.WriteFile(weights, []byte("damaged"), 0o600))
		assert.Equal(t, e.stdout, s.run("pull "+args).stdout)
		mended, err := os.ReadFile(weights)
		require.NoError(t, err)
		assert.Equal(t, "model.safetensors"+commit, string(mended))
	}
}

func TestPullFails(t *testing.T) {
	serveHub(t)
	s := newShell(t, nil, map[string]string{"local/config.json": "{}"})
	for args, want := range map[string]exit{
		"org/tiny@v2": {status: exitFailed, stderr: "no such model or revision"},
		"local":       {status: exitUsage, stderr: "local is a folder"},
		"a/b -m c/d":  {status: exitUsage, stderr: "expected one model"},
		"--model=":    {status: exitUsage, stderr: "--model is empty"},
		"./lost":      {status: exitUsage, stderr: "./lost is a path"},
	} {
		e := s.run("pull " + args)
		assert.Contains(t, e.stderr, want.stderr)
		assert.Equal(t, exit{status: want.status, stderr: e.stderr}, e, args)
	}
}

func TestPullGivesUpOnADamagedFile(t *testing.T) {
	serveHub(t)
	s := newShell(t, nil, nil)
	// Package signal starts its goroutines on first use, and they must be outside the bubble.
	_, stop := interruptible(t.Context())
	defer stop()
	synctest.Test(t, func(t *testing.T) {
		s.ctx = t.Context()
		start := time.Now()
		e := s.run("pull org/tiny@broken")
		assert.Contains(t, e.stderr, "after 4 attempts: checksum mismatch")
		assert.Equal(t, exit{status: exitFailed, stderr: e.stderr}, e)
		assert.Equal(t, 3500*time.Millisecond, time.Since(start), "it pauses for 0.5, 1 and 2 seconds")
	})
}
