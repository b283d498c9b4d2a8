package setup

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/internal/plumbing/installed"
)

func tarball(t *testing.T, members ...tar.Header) []byte {
	var data bytes.Buffer
	packed := gzip.NewWriter(&data)
	w := tar.NewWriter(packed)
	for _, m := range members {
		require.NoError(t, w.WriteHeader(&m))
	}
	require.NoError(t, w.Close())
	require.NoError(t, packed.Close())
	return data.Bytes()
}

func zipped(t *testing.T, names ...string) []byte {
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	for _, name := range names {
		_, err := w.Create(name)
		require.NoError(t, err)
	}
	require.NoError(t, w.Close())
	return data.Bytes()
}

const archivesPath = "/ggml-org/llama.cpp/releases/download/b1/"

// mockRelease serves archives and their manifest. The first request for each file fails.
func mockRelease(t *testing.T) (r release, files map[string][]byte) {
	files, assets := map[string][]byte{}, map[string]any{}
	for name, data := range map[string][]byte{
		"llama-b1-bin-ubuntu-x64.tar.gz": tarball(t,
			tar.Header{Name: "llama-b1/", Typeflag: tar.TypeDir},
			tar.Header{Name: "llama-b1/libllama.so", Typeflag: tar.TypeSymlink, Linkname: "libllama.so.1.0.0"},
			tar.Header{Name: "llama-b1/libllama.so.1.0.0"}, tar.Header{Name: "llama-b1/llama-cli"},
			tar.Header{Name: "llama-b1/LICENSE"}, tar.Header{Name: "../../libggml.so"}),
		"llama-b1-bin-win-cuda-12.4-x64.zip":     zipped(t, "old.dll"),
		"llama-b1-bin-win-cuda-13.5-x64.zip":     zipped(t, "llama.dll", "llama-cli.exe"),
		"cudart-llama-bin-win-cuda-13.5-x64.zip": zipped(t, "cudart64_13.dll"),
	} {
		files[archivesPath+name], assets[name] = data, map[string]any{"sha256": fmt.Sprintf("%x", sha256.Sum256(data))}
	}
	manifest, err := json.Marshal(map[string]any{"sources": map[string]any{llamaRepo: map[string]any{"tag": "b1", "assets": assets}}})
	require.NoError(t, err)
	files["/hybridgroup/llama-cpp-builder/releases/download/v1.0.0/v1.0.0.json"] = manifest

	asked := map[string]bool{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if data, ok := files[req.URL.Path]; !ok {
			w.WriteHeader(http.StatusNotFound)
		} else if asked[req.URL.Path] {
			w.Write(data)
		} else {
			asked[req.URL.Path] = true
			w.WriteHeader(http.StatusBadGateway)
		}
	}))
	t.Cleanup(server.Close)
	return release{site: server.URL, manifestSum: fmt.Sprintf("%x", sha256.Sum256(manifest))}, files
}

func installRelease(t *testing.T, r release, platform, build string) (names []string, err error) {
	c := cache{t.TempDir(), io.Discard}
	wanted, err := r.recipe(c, platform, build)
	if err != nil {
		return nil, err
	}
	if err := c.install(nil, wanted); err != nil {
		assert.False(t, c.has(wanted))
		return nil, err
	}
	entries, err := os.ReadDir(c.dir(wanted))
	require.NoError(t, err)
	for _, entry := range entries {
		_, err := os.Stat(filepath.Join(c.dir(wanted), entry.Name()))
		require.NoError(t, err, "a link leads to its file")
		names = append(names, entry.Name())
	}
	return names, nil
}

func TestPublishedBuildIsUnpacked(t *testing.T) {
	r, _ := mockRelease(t)
	names, err := installRelease(t, r, "linux/amd64", "cpu")
	require.NoError(t, err)
	assert.Equal(t, []string{doneFile, "LICENSE", "libggml.so", "libllama.so", "libllama.so.1.0.0"}, names)

	names, err = installRelease(t, r, "windows/amd64", "cuda")
	require.NoError(t, err)
	assert.Equal(t, []string{doneFile, "cudart64_13.dll", "llama.dll"}, names)
}

func TestPublishedBuildMustBeThePinnedOne(t *testing.T) {
	r, files := mockRelease(t)
	_, err := installRelease(t, r, "darwin/arm64", "cuda")
	assert.ErrorContains(t, err, "no published cuda build for darwin/arm64")
	_, err = installRelease(t, r, "darwin/arm64", "cpu")
	assert.ErrorContains(t, err, "the release has no llama-*-bin-macos-arm64.tar.gz")

	const name = "llama-b1-bin-ubuntu-x64.tar.gz"
	files[archivesPath+name] = tarball(t, tar.Header{Name: "libllama.so"})
	_, err = installRelease(t, r, "linux/amd64", "cpu")
	assert.ErrorContains(t, err, name+": its SHA-256 is")

	delete(files, archivesPath+name)
	_, err = installRelease(t, r, "linux/amd64", "cpu")
	assert.ErrorContains(t, err, "404 Not Found\n"+sourceHint)

	r.manifestSum = strings.Repeat("0", 64)
	_, err = installRelease(t, r, "linux/amd64", "cpu")
	assert.ErrorContains(t, err, "v1.0.0.json: its SHA-256 is")
}

func TestLlamaUsesTheBuildThatWasAskedForLast(t *testing.T) {
	t.Setenv(installed.CacheVar, t.TempDir())
	c, err := openCache(io.Discard)
	require.NoError(t, err)
	for _, options := range []string{"", "-DGGML_CUDA=ON", ""} {
		t.Setenv(cmakeVar, options)
		recipes := llamaBuildRecipes(c, libraryOnly)
		for _, r := range recipes {
			require.NoError(t, writeFiles(c.dir(r), 0o644, map[string]string{doneFile: ""}))
		}
		_, err := Llama("source", io.Discard)
		require.NoError(t, err)
		found, err := installed.Llama()
		require.NoError(t, err)
		assert.Equal(t, c.dir(recipes[1]), found)
	}
	_, err = Llama("metal", io.Discard)
	assert.ErrorContains(t, err, "want cpu, vulkan, cuda or source")
}
