package hub

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPausesThatTheHubAsksFor(t *testing.T) {
	for _, c := range []struct {
		code                  int
		rateLimit, retryAfter string
		want                  time.Duration
	}{
		{429, `"api";r=0;t=8`, "", 9 * time.Second},
		{429, `"resolvers"; r=0; t=299`, "5", 5 * time.Minute},
		{429, `"api";r=0;t=99999999999999999999`, "", longestPause},
		{429, `"api";r=10;t=8`, "", time.Second / 2},
		{429, "", "120", 2 * time.Minute},
		{503, `"api";r=0;t=8`, "4", 4 * time.Second},
	} {
		h := newFakeHub(t)
		h.setIntercept(func(w http.ResponseWriter, _ *http.Request) bool {
			w.Header().Set("RateLimit", c.rateLimit)
			w.Header().Set("Retry-After", c.retryAfter)
			w.WriteHeader(c.code)
			return true
		})
		var pauses []time.Duration
		sleep := func(_ context.Context, pause time.Duration) {
			pauses = append(pauses, pause)
			h.setIntercept(nil)
		}
		var log strings.Builder
		requireFetches(t, testRepo, neededFiles(), Progress(&log), func(o *options) { o.sleep = sleep })
		assert.Equal(t, []time.Duration{c.want}, pauses, c)
		assert.Equal(t, c.want > time.Second, strings.Contains(log.String(), "waiting "+c.want.String()), c)
	}
}

// hide answers 404 for a file, with the given headers.
func (h *fakeHub) hide(name string, header map[string]string) {
	h.setIntercept(func(w http.ResponseWriter, r *http.Request) bool {
		if !strings.HasSuffix(r.URL.Path, "/"+name) {
			return false
		}
		for key, value := range header {
			w.Header().Set(key, value)
		}
		w.WriteHeader(http.StatusNotFound)
		return true
	})
}

func TestOnlyTheHubCanSayThatAFileIsAbsent(t *testing.T) {
	for _, name := range []string{tokenizerConfigFile, "generation_config.json"} {
		for _, header := range []map[string]string{
			nil, {"X-Error-Code": "EntryNotFound"}, {"X-Error-Code": "RepoNotFound", "X-Repo-Commit": firstCommit},
		} {
			h := newFakeHub(t)
			h.hide(name, header)
			without := neededFiles()
			delete(without, name)
			var log strings.Builder
			requireFetches(t, testRepo, without, Progress(&log))
			assert.Regexp(t, name+": .* going on without the file", log.String())
			assert.NoFileExists(t, h.path(".no_exist", firstCommit, name))

			h.setIntercept(nil)
			requireFetches(t, testRepo, neededFiles())
			h.hide(name, header)
			_, err := fetch(t, testRepo, Refresh())
			assert.ErrorContains(t, err, "404", "the file is known to exist")
		}
	}
}

func TestRefreshRemovesAWrongMark(t *testing.T) {
	h := newFakeHub(t)
	h.hide(tokenizerConfigFile, map[string]string{"X-Error-Code": "EntryNotFound", "X-Repo-Commit": firstCommit})
	_, err := fetch(t, testRepo)
	require.NoError(t, err)
	mark := h.path(".no_exist", firstCommit, tokenizerConfigFile)
	require.FileExists(t, mark)

	h.setIntercept(nil)
	requireFetches(t, testRepo, neededFiles(), Refresh())
	assert.NoFileExists(t, mark)
}

func TestFilesWithoutALength(t *testing.T) {
	for name, length := range map[string][]string{"none": nil, "zero": {"0"}} {
		t.Run(name, func(t *testing.T) {
			h := newFakeHub(t)
			h.commits[firstCommit]["special_tokens_map.json"] = ""
			inner := &fakeHub{commits: h.commits, refs: h.refs, store: h.store}
			h.setIntercept(func(w http.ResponseWriter, r *http.Request) bool {
				if r.Method+" "+r.URL.Path == getWeights && r.Header.Get("Range") == "" {
					sendPart(w, r, 500)
					panic(http.ErrAbortHandler)
				}
				if r.Method != http.MethodHead {
					return false
				}
				answer := httptest.NewRecorder()
				inner.ServeHTTP(answer, r)
				for key, values := range answer.Header() {
					w.Header()[key] = values
				}
				w.Header().Del("X-Linked-Size")
				w.Header()["Content-Length"] = length
				w.WriteHeader(answer.Code)
				return true
			})
			want := neededFiles()
			want["special_tokens_map.json"] = ""
			requireFetches(t, testRepo, want)
			assert.Equal(t, []string{"", "bytes=500-"}, h.seen(getWeights))
		})
	}
}
