package hub

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"runtime"
	"runtime/debug"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// fetchWithRoom runs another process whose writes fail past a size, as they do on a full disk.
func fetchWithRoom(t *testing.T, blocksOf512 int) (output string) {
	cmd := otherProcess(t)
	cmd.Path = "/bin/sh"
	cmd.Args = []string{"sh", "-c", fmt.Sprintf(`ulimit -f %d && exec "$0"`, blocksOf512), os.Args[0]}
	out, err := cmd.CombinedOutput()
	require.Error(t, err)
	return string(out)
}

func TestNoRoomAtAll(t *testing.T) {
	h := newFakeHub(t)
	assert.Regexp(t, `config\.json: write .*: `+syscall.EFBIG.Error(), fetchWithRoom(t, 0))
	requireRecovers(t, h)
}

func TestNoRoomForTheWeights(t *testing.T) {
	h := newFakeHub(t)
	assert.Regexp(t, `model\.safetensors: write .*: `+syscall.EFBIG.Error(), fetchWithRoom(t, 100))
	requireRecovers(t, h)
	assert.Equal(t, []string{"", "bytes=51200-"}, h.seen(getWeights), "no retry, and no byte twice")
}

func TestNoRoomToMoveABranch(t *testing.T) {
	h := newFakeHub(t)
	requireFetches(t, testRepo+"@"+firstCommit, neededFiles())
	assert.Contains(t, fetchWithRoom(t, 0), syscall.EFBIG.Error())
	assert.NoFileExists(t, h.path("refs", "main"))
	requireFetches(t, testRepo, neededFiles())
}

func TestFailedFetchesLeakNothing(t *testing.T) {
	h := newFakeHub(t)
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // The collector would close a forgotten file.
	openFiles := func() int {
		entries, err := os.ReadDir("/proc/self/fd")
		assert.NoError(t, err)
		return len(entries)
	}
	files, goroutines := openFiles(), runtime.NumGoroutine()

	for range 10 {
		ctx, cancel := context.WithCancel(t.Context())
		h.onWeights(func(_ int, w http.ResponseWriter, r *http.Request) bool {
			sendPart(w, r, 10)
			cancel()
			<-r.Context().Done()
			return true
		})
		_, err := Fetch(ctx, testRepo)
		require.ErrorIs(t, err, context.Canceled)

		h.onWeights(func(int, http.ResponseWriter, *http.Request) bool { panic(http.ErrAbortHandler) })
		_, err = fetch(t, testRepo)
		require.ErrorContains(t, err, "after 4 attempts")
	}
	assert.Eventually(t, func() bool {
		const thisOne = 1
		return openFiles() <= files && runtime.NumGoroutine() <= goroutines+thisOne
	}, time.Minute, time.Millisecond)
}
