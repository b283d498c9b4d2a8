package hub

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const fetchVariable = "FLANGEWAY_TEST_FETCH"

// TestMain lets the test binary play another process that fetches a model.
func TestMain(m *testing.M) {
	name := os.Getenv(fetchVariable)
	if name == "" {
		os.Exit(m.Run())
	}
	if _, err := Fetch(context.Background(), name); err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
}

func otherProcess(t *testing.T) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), os.Args[0])
	cmd.Env = append(os.Environ(), fetchVariable+"="+testRepo)
	return cmd
}

// stalledProcess returns a process that has 1,000 bytes of the weights and waits for more.
func stalledProcess(t *testing.T, h *fakeHub) *exec.Cmd {
	h.onWeights(func(n int, w http.ResponseWriter, r *http.Request) bool {
		if n == 1 {
			sendPart(w, r, 1000)
			<-r.Context().Done()
		}
		return n == 1
	})
	cmd := otherProcess(t)
	require.NoError(t, cmd.Start())
	require.Eventually(t, func() bool {
		info, err := os.Stat(h.weightsBlob() + ".incomplete")
		return err == nil && info.Size() == 1000
	}, time.Minute, time.Millisecond)
	return cmd
}

// requireRecovers checks that what a failed fetch left does not pass for a
// model, and that the next fetch makes it one with nothing left over.
func requireRecovers(t *testing.T, h *fakeHub) {
	t.Helper()
	t.Setenv("HF_HUB_OFFLINE", "1")
	for _, name := range []string{testRepo, testRepo + "@" + firstCommit} {
		_, err := fetch(t, name)
		require.ErrorIs(t, err, ErrNotFound)
	}
	t.Setenv("HF_HUB_OFFLINE", "")
	requireFetches(t, testRepo, neededFiles())
	blobs, err := os.ReadDir(h.path("blobs"))
	require.NoError(t, err)
	assert.Len(t, blobs, len(neededFiles()))
}

func TestKillingAtEachRequest(t *testing.T) {
	clean := newFakeHub(t)
	requireFetches(t, testRepo, neededFiles())
	require.GreaterOrEqual(t, len(clean.seen("")), 2*len(neededFiles()), "each file is asked about, and then fetched")
	for i := range clean.seen("") {
		t.Run(fmt.Sprint(i+1), func(t *testing.T) {
			h := newFakeHub(t)
			var requests atomic.Int64
			reached := make(chan struct{})
			h.setIntercept(func(_ http.ResponseWriter, r *http.Request) bool {
				if requests.Add(1) != int64(i+1) {
					return false
				}
				close(reached)
				<-r.Context().Done()
				return true
			})
			cmd := otherProcess(t)
			require.NoError(t, cmd.Start())
			ended := make(chan error, 1)
			go func() { ended <- cmd.Wait() }()
			select {
			case <-reached:
			case err := <-ended:
				require.FailNow(t, "the process ended before the request", "%v", err)
			}
			require.NoError(t, cmd.Process.Kill())
			require.Error(t, <-ended)
			requireRecovers(t, h)
		})
	}
}

func TestAWaitingFetchTakesOverFromAKilledOne(t *testing.T) {
	h := newFakeHub(t)
	cmd := stalledProcess(t, h)
	requireFetches(t, testRepo, neededFiles(), Progress(writerFunc(func(line string) {
		if strings.Contains(line, "waiting") {
			assert.NoError(t, cmd.Process.Kill())
		}
	})))
	require.Error(t, cmd.Wait())
	assert.Equal(t, []string{"", "bytes=1000-"}, h.seen(getWeights))
}

func TestKilledDownloadResumes(t *testing.T) {
	h := newFakeHub(t)
	cmd := stalledProcess(t, h)
	require.NoError(t, cmd.Process.Kill())
	require.Error(t, cmd.Wait())

	requireFetches(t, testRepo+"@"+firstCommit, neededFiles())
	assert.Equal(t, []string{"", "bytes=1000-"}, h.seen(getWeights))
}

func TestSimultaneousFetchesDownloadOnce(t *testing.T) {
	const each = 3
	h := newFakeHub(t)
	// The first download lasts until everyone has found the weights missing.
	h.onWeights(func(int, http.ResponseWriter, *http.Request) bool {
		assert.Eventually(t, func() bool {
			return len(h.seen("HEAD /"+testRepo+"/resolve/"+firstCommit+"/"+weightsFile)) == 2*each
		}, time.Minute, time.Millisecond)
		return false
	})
	var wg sync.WaitGroup
	for range each {
		wg.Go(func() {
			output, err := otherProcess(t).CombinedOutput()
			assert.NoError(t, err, "%s", output)
		})
		wg.Go(func() {
			_, err := fetch(t, testRepo)
			assert.NoError(t, err)
		})
	}
	wg.Wait()
	requireFetches(t, testRepo, neededFiles())
	assert.Len(t, h.seen(getWeights), 1)
}
