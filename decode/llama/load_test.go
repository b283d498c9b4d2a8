//go:build (linux || darwin || windows) && (amd64 || arm64) && !nollama

package llama

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/internal/plumbing/installed"
)

func TestBadOptions(t *testing.T) {
	for want, opt := range map[string]Option{"threads": Threads(-1), "cache's length": CacheLength(0), "layers": GPULayers(-2)} {
		_, err := Load(t.Context(), "m.gguf", opt)
		assert.ErrorContains(t, err, want)
	}
}

// A process keeps the first library that loads, so these cases run in one of their own.
func TestAMissingOrWrongLibraryIsAnError(t *testing.T) {
	if os.Getenv("IS_CHILD") == "" {
		child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), "IS_CHILD=1", installed.CacheVar+"="+t.TempDir(), installed.LlamaVar+"=")
		output, err := child.CombinedOutput()
		require.NoError(t, err, "%s", output)
		return
	}
	refuses := func(dir, want string) {
		_, err := Load(t.Context(), "m.gguf", Library(dir))
		assert.ErrorContains(t, err, want)
		assert.ErrorContains(t, err, setUpHint)
	}
	refuses("", "llama.cpp is not installed")
	refuses(t.TempDir(), "there is no ")
	if runtime.GOOS != "linux" {
		return
	}
	refuses(filepath.Dir(writeFile(t, t.TempDir(), "libllama.so", []byte("<html>"))), "it does not load")
	for want, source := range map[string]string{
		"needs version 1.0.0, and found 0.9.0": `const char *llama_version(void) { return "0.9.0"; }`,
		"does not say its version":             `int llama_decode;`,
		"libggml.so":                           `const char *llama_version(void) { return "1.0.0"; }`,
	} {
		dir := t.TempDir()
		output, err := exec.Command("cc", "-shared", "-fPIC", "-o", filepath.Join(dir, "libllama.so"), writeFile(t, dir, "a.c", []byte(source))).CombinedOutput()
		require.NoError(t, err, "%s", output)
		refuses(dir, want)
	}
}

func TestLoadErrors(t *testing.T) {
	needLibrary(t)
	whole, header := newTiny("llama").bytes()
	with := func(key string, value any) []byte {
		m := newTiny("llama")
		m.values[key] = value
		data, _ := m.bytes()
		return data
	}
	wide := newTiny("gemma3")
	wide.values["gemma3.attention.sliding_window"] = uint32(0xff000008)
	window, _ := wide.bytes()
	for want, data := range map[string][]byte{
		"the file is empty":                     nil,
		"Git LFS pointer":                       []byte("version https://git-lfs.github.com/spec/v1"),
		`it starts with "<html>"`:               []byte("<html>"),
		"damaged, incomplete":                   whole[:header/2],
		"not within the file bounds":            whole[:len(whole)-1],
		"unknown model architecture: 'unheard'": with("general.architecture", "unheard"),
		"llama.cpp gave up at":                  with("llama.expert_count", uint32(1<<20)),
		"its sliding window has":                window,
		"its scores are not numbers":            slices.Concat(whole[:len(whole)-4000], bytes.Repeat([]byte{0xff}, 4000)),
	} {
		_, err := Load(t.Context(), writeFile(t, t.TempDir(), "m.gguf", data), Threads(1))
		assert.ErrorContains(t, err, want)
	}

	file := newTiny("llama").write(t)
	_, err := Load(t.Context(), file, Device("cuda:7"))
	assert.ErrorContains(t, err, "no device CUDA7, but only cpu")
	_, err = Load(t.Context(), file, Library(t.TempDir()))
	assert.ErrorContains(t, err, "cannot be loaded beside")
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = Load(cancelled, file)
	assert.ErrorIs(t, err, context.Canceled)
	load(t, file)
}

var damages = flag.Int("damages", 300, "how many damaged files to load")

func TestADamagedFileNeverEndsTheProcess(t *testing.T) {
	needLibrary(t)
	dir, refused := t.TempDir(), 0
	for seed := range *damages {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		data, header := newTiny([]string{"llama", "gemma3", "mamba", "lfm2"}[seed%4]).bytes()
		// The tokens are most of the header, so half the damage goes to the settings before them.
		at := random.IntN([]int{header, bytes.Index(data, []byte("tokenizer."))}[random.IntN(2)])
		data[at] = []byte{0, 0xff, data[at] + 1, data[at] ^ 0x40}[random.IntN(4)]
		m, err := Load(t.Context(), writeFile(t, dir, fmt.Sprint(seed, ".gguf"), data), Threads(1), CacheLength(256))
		if err != nil {
			refused++
			continue
		}
		for r := range rune(256) {
			_, _ = m.Tokenizer().Encode(" " + string(r)) // it may lack the character
		}
		_, err = m.Logits(t.Context(), [][]int{{1}, {2}})
		assert.NoError(t, err, seed)
		assert.NoError(t, m.Close())
	}
	assert.Greater(t, refused, *damages/3)
}
