package hub

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestDownloadResumesAsLongAsItAdvances(t *testing.T) {
	h := newFakeHub(t)
	h.onWeights(func(_ int, w http.ResponseWriter, r *http.Request) bool {
		sendPart(w, r, 10_000)
		panic(http.ErrAbortHandler)
	})
	requireFetches(t, testRepo, neededFiles())
	ranges := h.seen(getWeights)
	require.Len(t, ranges, 10)
	assert.Equal(t, "bytes=90000-", ranges[9])
}

func TestLeftoverDownloads(t *testing.T) {
	for name, c := range map[string]struct {
		leftover string
		ranges   []string
	}{
		"good":     {testWeights[:500], []string{"bytes=500-"}},
		"damaged":  {"wrong", []string{"bytes=5-", ""}},
		"finished": {testWeights, nil},
		"too long": {testWeights + "!", []string{""}},
	} {
		t.Run(name, func(t *testing.T) {
			h := newFakeHub(t)
			writeFile(t, h.weightsBlob()+".incomplete", c.leftover)
			requireFetches(t, testRepo, neededFiles())
			assert.Equal(t, c.ranges, h.seen(getWeights))
		})
	}
}

func TestPassingFaults(t *testing.T) {
	answer := func(code int) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
	}
	for name, fault := range map[string]http.HandlerFunc{
		"busy":          answer(http.StatusTooManyRequests),
		"down":          answer(http.StatusBadGateway),
		"range refused": answer(http.StatusRequestedRangeNotSatisfiable),
		"range ignored": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, testWeights) },
		"wrong range": func(w http.ResponseWriter, r *http.Request) {
			r.Header.Set("Range", "bytes=7-")
			sendPart(w, r, len(testWeights))
		},
		"silence": func(w http.ResponseWriter, r *http.Request) {
			sendPart(w, r, 10)
			<-r.Context().Done()
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := newFakeHub(t)
			if name == "silence" {
				t.Setenv("HF_HUB_DOWNLOAD_TIMEOUT", "0.2")
			}
			writeFile(t, h.weightsBlob()+".incomplete", testWeights[:500])
			h.onWeights(func(n int, w http.ResponseWriter, r *http.Request) bool {
				if n == 1 {
					fault(w, r)
				}
				return n == 1
			})
			requireFetches(t, testRepo, neededFiles())
			assert.Contains(t, h.seen(getWeights), "bytes=500-", "the fault was never met")
		})
	}
}

func TestLastingFaults(t *testing.T) {
	for want, fault := range map[string]http.HandlerFunc{
		"checksum mismatch":     func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "x"+testWeights) },
		"broke off at byte 100": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, testWeights[:100]) },
		"503":                   func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) },
		"EOF":                   func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
	} {
		t.Run(want, func(t *testing.T) {
			h := newFakeHub(t)
			h.onWeights(func(_ int, w http.ResponseWriter, r *http.Request) bool {
				fault(w, r)
				return true
			})
			_, err := fetch(t, testRepo)
			require.ErrorContains(t, err, "model.safetensors: after 4 attempts")
			assert.ErrorContains(t, err, want)
			assert.NotContains(t, err.Error(), "signed-secret")
			assert.NoFileExists(t, h.weightsBlob())
			assert.NoFileExists(t, h.path("refs", "main"))

			h.setIntercept(nil)
			requireFetches(t, testRepo, neededFiles())
		})
	}
}

func TestCancellation(t *testing.T) {
	h := newFakeHub(t)
	ctx, cancel := context.WithCancel(t.Context())
	h.onWeights(func(_ int, w http.ResponseWriter, r *http.Request) bool {
		sendPart(w, r, 10)
		cancel()
		<-r.Context().Done()
		return true
	})
	_, err := Fetch(ctx, testRepo)
	assert.ErrorIs(t, err, context.Canceled)
	assert.NoFileExists(t, h.weightsBlob())
}

type writerFunc func(string)

func (f writerFunc) Write(p []byte) (int, error) {
	f(string(p))
	return len(p), nil
}

func TestWaitingForALockCanBeCancelled(t *testing.T) {
	h := newFakeHub(t)
	lock, err := newCache(h.root, testRepo).lock(t.Context(), checksum(sumOf(weightsFile, testWeights)), nil)
	require.NoError(t, err)
	defer lock.Close()

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err = Fetch(ctx, testRepo, Progress(writerFunc(func(line string) {
		if strings.Contains(line, "waiting") {
			cancel()
		}
	})))
	assert.ErrorIs(t, err, context.Canceled)
	assert.Empty(t, h.seen(getWeights))
}

func TestTokenGoesOnlyToTheHub(t *testing.T) {
	for name, signIn := range map[string]func(*testing.T){
		"variable": func(t *testing.T) { t.Setenv("HF_TOKEN", "hf_test") },
		"file":     func(t *testing.T) { writeFile(t, filepath.Join(os.Getenv("HF_HOME"), "token"), "hf_test\n") },
	} {
		t.Run(name, func(t *testing.T) {
			h := newFakeHub(t)
			signIn(t)
			var toHub, toStore atomic.Int64
			h.setIntercept(func(_ http.ResponseWriter, r *http.Request) bool {
				want := "Bearer hf_test"
				if "http://"+r.Host == h.store.URL {
					want = ""
					toStore.Add(1)
				} else {
					toHub.Add(1)
				}
				assert.Equal(t, want, r.Header.Get("Authorization"), r.URL)
				return false
			})
			requireFetches(t, testRepo, neededFiles())
			assert.Positive(t, toHub.Load())
			assert.Positive(t, toStore.Load())
		})
	}
}

func TestRefusalHidesTheToken(t *testing.T) {
	h := newFakeHub(t)
	t.Setenv("HF_TOKEN", "hf_test")
	h.setIntercept(func(w http.ResponseWriter, r *http.Request) bool {
		w.Header().Set("X-Error-Message", "no access for "+r.Header.Get("Authorization"))
		w.WriteHeader(http.StatusForbidden)
		return true
	})
	_, err := fetch(t, testRepo)
	require.ErrorContains(t, err, "gated")
	assert.ErrorContains(t, err, "no access for Bearer <token>")
	assert.Len(t, h.seen(""), 1, "a refusal is final")

	t.Setenv("HF_TOKEN", "hf_test\nmore")
	_, err = fetch(t, testRepo)
	require.Error(t, err)
	assert.NotContains(t, err.Error(), "hf_test")
}
