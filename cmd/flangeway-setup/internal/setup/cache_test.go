package setup

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestConcurrentRunsBuildOnce(t *testing.T) {
	c := cache{t.TempDir(), io.Discard}
	var builds atomic.Int32
	r := recipe{name: "thing", build: func(dir, _ string) error {
		builds.Add(1)
		return writeFiles(dir, 0o644, map[string]string{"file": "whole"})
	}}
	var runs sync.WaitGroup
	for range 8 {
		runs.Go(func() {
			assert.NoError(t, c.install(nil, r))
			assert.FileExists(t, filepath.Join(c.dir(r), "file"))
		})
	}
	runs.Wait()
	assert.EqualValues(t, 1, builds.Load())

	r.needs = []tool{{name: "absent"}}
	assert.NoError(t, c.install(nil, r), "what is installed needs no tools")
	assert.EqualValues(t, 1, builds.Load())

	r.needs, r.pins = nil, "newer"
	assert.NoError(t, c.install(nil, r))
	assert.EqualValues(t, 2, builds.Load())
}

func TestInterruptedBuildKeepsOnlyItsWork(t *testing.T) {
	c := cache{t.TempDir(), io.Discard}
	interrupted := errors.New("interrupted")
	r := recipe{name: "thing", build: func(dir, work string) error {
		require.NoError(t, writeFiles(dir, 0o644, map[string]string{"half": ""}))
		require.NoError(t, writeFiles(work, 0o644, map[string]string{"download": ""}))
		return interrupted
	}}
	require.ErrorIs(t, c.install(nil, r), interrupted)
	assert.False(t, c.has(r))

	r.build = func(dir, work string) error {
		return os.Rename(filepath.Join(work, "download"), filepath.Join(dir, "whole"))
	}
	require.NoError(t, c.install(nil, r))
	assert.FileExists(t, filepath.Join(c.dir(r), "whole"))
	assert.NoFileExists(t, filepath.Join(c.dir(r), "half"))
	assert.NoDirExists(t, c.dir(r)+".work")
}
