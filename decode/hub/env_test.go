package hub

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTransformersOffline(t *testing.T) {
	h := newFakeHub(t)
	t.Setenv("TRANSFORMERS_OFFLINE", "1")
	_, err := fetch(t, testRepo)
	assert.ErrorContains(t, err, "TRANSFORMERS_OFFLINE is set")
	_, err = FetchGGUF(t.Context(), testRepo+":Q8_0")
	assert.ErrorContains(t, err, "TRANSFORMERS_OFFLINE is set")
	assert.Empty(t, h.seen(""))

	t.Setenv("HF_HUB_OFFLINE", "0") // the newer name decides
	requireFetches(t, testRepo, neededFiles())
}

func TestWhichTokenIsSent(t *testing.T) {
	clearEnv(t)
	dir := t.TempDir()
	t.Setenv("SOMEWHERE", dir)
	writeFile(t, filepath.Join(dir, "token"), "at home\r\n")
	writeFile(t, filepath.Join(dir, "other"), "named")
	// Each variable overrides those before it.
	for _, step := range []struct{ variable, value, want string }{
		{"HF_HOME", "$SOMEWHERE", "at home"},
		{"HF_TOKEN_PATH", "${SOMEWHERE}/other", "named"},
		{"HUGGING_FACE_HUB_TOKEN", "older", "older"},
		{"HF_TOKEN", " new\ner ", "newer"},
		{"HF_HUB_DISABLE_IMPLICIT_TOKEN", "0", "newer"},
		{"HF_HUB_DISABLE_IMPLICIT_TOKEN", "Yes", ""},
	} {
		t.Setenv(step.variable, step.value)
		got, err := token()
		require.NoError(t, err)
		assert.Equal(t, step.want, got, step.variable)
	}
}

func TestRefusalTellsOfAWithheldToken(t *testing.T) {
	h := newFakeHub(t)
	t.Setenv("HF_TOKEN", "hf_test")
	t.Setenv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1")
	h.setIntercept(func(w http.ResponseWriter, r *http.Request) bool {
		assert.Empty(t, r.Header.Get("Authorization"))
		w.WriteHeader(http.StatusUnauthorized)
		return true
	})
	_, err := fetch(t, testRepo)
	assert.ErrorContains(t, err, "because HF_HUB_DISABLE_IMPLICIT_TOKEN is set")
}

func TestModelInAnUnexpandedFolderStillOpens(t *testing.T) {
	newFakeHub(t)
	t.Chdir(t.TempDir())
	t.Setenv("HF_HOME", "$SOMEWHERE/hf")
	stored := requireFetches(t, testRepo, neededFiles())
	require.DirExists(t, "$SOMEWHERE")

	t.Setenv("SOMEWHERE", t.TempDir())
	assert.Equal(t, stored, requireFetches(t, testRepo, neededFiles()))
	assert.NoDirExists(t, filepath.Join(os.Getenv("SOMEWHERE"), "hf"))
}
