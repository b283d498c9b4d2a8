package hub

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func FuzzANameHasItsOwnPlaceInTheCache(f *testing.F) {
	for _, name := range []string{"gpt2", "org-/a.b_c@refs/pr/3", "a/b@" + firstCommit, "a--b", "a/b@../x", "../a", "a/b@"} {
		f.Add(name)
	}
	_, _, err := parseName("gpt2")
	require.NoError(f, err, "the first name would not be checked")
	f.Fuzz(func(t *testing.T, name string) {
		repo, revision, err := parseName(name)
		if err != nil {
			return
		}
		assert.Contains(t, []string{repo, repo + "@" + revision}, name)

		root, folder := filepath.Split(newCache("root", repo).dir)
		require.Equal(t, "root", filepath.Clean(root))
		spelled := strings.TrimPrefix(folder, "models--")
		if i := strings.LastIndex(spelled, "--"); i >= 0 {
			spelled = spelled[:i] + "/" + spelled[i+2:]
		}
		assert.Equal(t, repo, spelled, "another model could have the same folder")
		assert.Equal(t, "refs/"+revision, filepath.ToSlash(filepath.Join("refs", revision)))
	})
}
