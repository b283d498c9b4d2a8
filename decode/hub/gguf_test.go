package hub

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func ggufHub(t *testing.T, names ...string) *fakeHub {
	h := newFakeHub(t)
	for _, name := range names {
		h.commits[firstCommit][name] = "content of " + name
	}
	return h
}

func TestGGUFIsChosenByItsQuantisation(t *testing.T) {
	h := ggufHub(t, "t.Q4_K.gguf", "t-q4_k_m.gguf", "t-BF16.gguf", "t_f16.gguf", "mmproj-t-f16.gguf",
		"Q8_0/t-00001-of-00002.gguf", "Q8_0/t-00002-of-00002.gguf", "a-Q2_K.gguf", "b-Q2_K.gguf", "../t-Q5_0.gguf")
	for _, c := range [][2]string{
		{":Q4_K", "t.Q4_K.gguf"},
		{"", "t-q4_k_m.gguf"}, // though the cache holds just one other
		{":F16", "t_f16.gguf"},
		{":q8_0@main", "Q8_0/t-00001-of-00002.gguf"},
		{"@" + firstCommit + ":Q8_0", "Q8_0/t-00001-of-00002.gguf"},
		{":t-00002-of-00002.gguf", "Q8_0/t-00001-of-00002.gguf"},
		{":t-BF16.gguf", "t-BF16.gguf"},
	} {
		for _, offline := range []string{"", "1"} {
			t.Setenv("HF_HUB_OFFLINE", offline)
			file, err := FetchGGUF(t.Context(), testRepo+c[0])
			require.NoError(t, err, c[0])
			assert.Equal(t, h.path("snapshots", firstCommit, c[1]), file)
			content, err := os.ReadFile(file)
			require.NoError(t, err)
			assert.Equal(t, "content of "+c[1], string(content))
		}
	}
	assert.FileExists(t, h.path("snapshots", firstCommit, "Q8_0/t-00002-of-00002.gguf"))
	assert.NoFileExists(t, h.path("snapshots", firstCommit, weightsFile))

	_, err := FetchGGUF(t.Context(), testRepo+":Q2_K")
	assert.ErrorContains(t, err, "HF_HUB_OFFLINE")
	t.Setenv("HF_HUB_OFFLINE", "")
	_, err = FetchGGUF(t.Context(), testRepo+":Q2_K")
	assert.ErrorContains(t, err, "Q2_K could be a-Q2_K.gguf or b-Q2_K.gguf")
	_, err = FetchGGUF(t.Context(), testRepo+":Q5_0")
	assert.ErrorIs(t, err, ErrNotFound)
	assert.ErrorContains(t, err, "it has no Q5_0, but Q8_0/t-00001-of-00002.gguf, a-Q2_K.gguf")
}

func TestGGUFStaysAtItsCommitUntilRefreshed(t *testing.T) {
	h := ggufHub(t, "t-Q8_0.gguf")
	file, err := FetchGGUF(t.Context(), testRepo)
	require.NoError(t, err, "the only model is the default")

	h.commits[secondCommit], h.refs["main"] = files{"t-Q8_0.gguf": "new"}, secondCommit
	before := h.seen("")
	again, err := FetchGGUF(t.Context(), testRepo)
	require.NoError(t, err)
	assert.Equal(t, file, again)
	assert.Equal(t, before, h.seen(""))

	again, err = FetchGGUF(t.Context(), testRepo, Refresh())
	require.NoError(t, err)
	assert.Equal(t, h.path("snapshots", secondCommit, "t-Q8_0.gguf"), again)
}

func TestLocalGGUFNeverReachesTheHub(t *testing.T) {
	h := ggufHub(t)
	t.Chdir(t.TempDir())
	for _, name := range []string{"one/m.gguf", "split/m-00001-of-00002.gguf", "split/m-00002-of-00002.gguf", "half-00001-of-00002.gguf", "sha256-ab"} {
		writeFile(t, name, "")
	}
	for name, want := range map[string]string{
		"one": "one/m.gguf", "split/m-00002-of-00002.gguf": "split/m-00001-of-00002.gguf", "sha256-ab": "sha256-ab",
	} {
		file, err := FetchGGUF(t.Context(), name)
		require.NoError(t, err)
		assert.Equal(t, want, filepath.ToSlash(file))
	}
	for name, want := range map[string]string{
		"half-00001-of-00002.gguf": "part 2 of 2, half-00002-of-00002.gguf, is missing",
		"org/m.gguf":               "no such file",
		`C:\m.gguf`:                "no such file",
		".":                        "it has no Q4_K_M, but half-00001-of-00002.gguf, one/m.gguf",
	} {
		_, err := FetchGGUF(t.Context(), name)
		assert.ErrorIs(t, err, ErrNotFound)
		assert.ErrorContains(t, err, want)
	}
	assert.Empty(t, h.seen(""))
}

func TestWhatIsCachedDoesNotChangeWhatANameMeans(t *testing.T) {
	h := ggufHub(t, "m-Q4_0.gguf", "old/m-Q4_0.gguf")
	for _, name := range []string{"old/m-Q4_0.gguf", "m-Q4_0.gguf"} {
		file, err := FetchGGUF(t.Context(), testRepo+":"+name)
		require.NoError(t, err)
		assert.Equal(t, h.path("snapshots", firstCommit, name), file)
		_, err = FetchGGUF(t.Context(), testRepo+":Q4_0")
		assert.ErrorContains(t, err, "name the file")
	}
}
