//go:build native

package torch

import (
	"context"
	"crypto/sha256"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode"
)

const upWeight = "model.layers.1.mlp.up_proj.weight"

func TestLoadRefusesBadWeights(t *testing.T) {
	for want, spoil := range map[string]func(w map[string]weight){
		upWeight + " is missing":                func(w map[string]weight) { delete(w, upWeight) },
		upWeight + " has shape [40 72]":         func(w map[string]weight) { slices.Reverse(w[upWeight].shape) },
		upWeight + " has dtype I32":             func(w map[string]weight) { w[upWeight] = weight{"I32", nil, nil} },
		upWeight + " is corrupt: it holds NaN":  func(w map[string]weight) { w[upWeight].values[9] = float32(math.NaN()) },
		"norm.weight is corrupt: it holds +Inf": func(w map[string]weight) { w["model.norm.weight"].values[0] = float32(math.Inf(1)) },
		upWeight + " is corrupt":                func(w map[string]weight) { w[upWeight].values[70] = float32(math.Inf(-1)) },
		"lm_head.weight has shape [40]":         func(w map[string]weight) { w["lm_head.weight"] = w["model.norm.weight"] },
		"model.norm.bias has no place":          func(w map[string]weight) { w["model.norm.bias"] = w["model.norm.weight"] },
	} {
		model := tiny()
		spoil(model.weights)
		_, err := Load(t.Context(), model.write(t))
		assert.ErrorContains(t, err, want)
	}
}

func TestLoadChecksAnEmbeddingThatIsNotTheOutput(t *testing.T) {
	model := untied()
	model.weights["model.embed_tokens.weight"].values[77] = float32(math.NaN())
	_, err := Load(t.Context(), model.write(t))
	assert.ErrorContains(t, err, "model.embed_tokens.weight is corrupt")
}

func TestLoadRefusesDamagedFiles(t *testing.T) {
	for _, name := range []string{"config.json", "tokenizer.json", "model.safetensors"} {
		dir := tiny().write(t)
		path := filepath.Join(dir, name)
		info, err := os.Stat(path)
		require.NoError(t, err)
		for _, size := range []int64{info.Size() - 1, 20, 0} {
			require.NoError(t, os.Truncate(path, size))
			_, err = Load(t.Context(), dir)
			assert.ErrorContains(t, err, name)
		}
		require.NoError(t, os.Remove(path))
		_, err = Load(t.Context(), dir)
		assert.ErrorContains(t, err, name)
	}
}

func TestLoadRefusesBadOptions(t *testing.T) {
	dir := tiny().write(t)
	for want, option := range map[string]Option{
		"unknown precision 7":         WithPrecision(7),
		"from 1 to 1024, not 0":       Threads(0),
		"from 1 to 1024, not 1000000": Threads(1_000_000),
		`unknown device "gpu"`:        Device("gpu"),
		`unknown device "cuda:-1"`:    Device("cuda:-1"),
		`unknown device ""`:           Device(""),
		"size is negative":            CacheBytes(-1),
	} {
		_, err := Load(t.Context(), dir, nil, option)
		assert.ErrorContains(t, err, want)
	}
}

func TestLoadStopsWhenCancelled(t *testing.T) {
	_, err := Load(newCountdown(t, 5), tiny().write(t))
	assert.ErrorIs(t, err, context.Canceled)
}

func TestUnsupportedModelIsRefusedBeforeItsWeights(t *testing.T) {
	const config = `{"model_type": "gemma2"}`
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, "config.json", filepath.Base(r.URL.Path))
		w.Header().Set("X-Repo-Commit", strings.Repeat("1", 40))
		w.Header().Set("Etag", fmt.Sprintf(`"%x"`, sha256.Sum256([]byte(config))))
		fmt.Fprint(w, config)
	}))
	defer server.Close()
	t.Setenv("HF_ENDPOINT", server.URL)
	t.Setenv("HF_HOME", t.TempDir())
	t.Setenv("HF_HUB_CACHE", t.TempDir())
	t.Setenv("HF_HUB_OFFLINE", "")

	_, err := Load(t.Context(), "org/other")
	assert.ErrorContains(t, err, `config.json: model_type "gemma2" is not supported`)
}

func TestTheModelOfAFailedLoadGivesErrors(t *testing.T) {
	m, err := Load(t.Context(), "./nowhere")
	require.Error(t, err)
	_, err = m.Logits(t.Context(), [][]int{{1}})
	assert.ErrorContains(t, err, "nil")
	_, err = decode.Into[int](t.Context(), m, decode.Text("A number:"))
	assert.ErrorContains(t, err, "nil")
	assert.Zero(t, m.ContextLength()+m.CacheLength())
	assert.NoError(t, m.Close())
}

func TestWeightsBeyondFloat16AreNotClipped(t *testing.T) {
	model := tiny()
	model.weights["model.embed_tokens.weight"].values[0] = 1e6
	dir := model.write(t)

	want := uncached(t, dir, []int{1, 2}, WithPrecision(Float32))
	assert.InEpsilon(t, want[0], uncached(t, dir, []int{1, 2})[0], 0.02)

	// A CPU that cannot pack weights refuses them sooner.
	_, err := Load(t.Context(), dir, WithPrecision(Float16))
	assert.Regexp(t, `1e\+06, which is too large for precision Float16|needs an x86-64 CPU with AVX2`, err)
}

func TestAutoPacksWheneverFloat16Can(t *testing.T) {
	dir := tiny().write(t)
	packed := func(m *Model) bool { return m.runner.transformer.layers[0].qkv[0].packed }
	m, err := Load(t.Context(), dir, WithPrecision(Float16))
	if err == nil {
		defer m.Close()
		assert.True(t, packed(m))
	}
	assert.Equal(t, err == nil, packed(load(t, dir)))
	assert.False(t, packed(load(t, dir, WithPrecision(Float32))))
}

func TestSeparateOutputWeights(t *testing.T) {
	model := tiny()
	want := uncached(t, model.write(t), []int{1, 2, 3})
	for i := range want {
		want[i] = -want[i]
	}
	output := tiny().weights["model.embed_tokens.weight"]
	for i, v := range output.values {
		output.values[i] = -v
	}
	model.weights["lm_head.weight"], model.config["tie_word_embeddings"] = output, false
	assert.InDeltaSlice(t, want, uncached(t, model.write(t), []int{1, 2, 3}), rounding)
}

func TestDevices(t *testing.T) {
	dir := tiny().write(t)
	assert.Equal(t, uncached(t, dir, []int{1, 2}), uncached(t, dir, []int{1, 2}, Device("cpu")))

	// No machine has so many GPUs, and the model is not looked for.
	_, err := Load(t.Context(), "./nowhere", Device("cuda:999"))
	assert.Regexp(t, `device "cuda:999" is not available: .*(FLANGEWAY_CUDA=1|CUDA finds)`, err)

	_, err = Load(t.Context(), dir, Device("cuda"), WithPrecision(Float16))
	assert.ErrorContains(t, err, `precision Float16 is for the CPU, not for device "cuda"`)
}

// libtorch writes to the process's standard error, and some of it only once, so
// this takes a process of its own.
func TestNothingIsPrinted(t *testing.T) {
	output, err := exec.Command(os.Args[0], "-test.run=^TestSeparateOutputWeights$|^TestBadSequences$").CombinedOutput()
	require.NoError(t, err)
	assert.Regexp(t, `^PASS\n(coverage.*\n)?$`, string(output))
}
