package local

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode/llama"
	"github.com/flangeway/flangeway/decode/torch"
)

func TestTheNameChoosesTheRuntime(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, file := range []string{"m.GGUF", "sha256-ab", "model.bin", "one/m.gguf", "both/m.gguf", "both/model.safetensors"} {
		require.NoError(t, os.MkdirAll(filepath.Dir(file), 0o755))
		require.NoError(t, os.WriteFile(file, nil, 0o644))
	}
	for name, runtime := range map[string]string{
		"m.GGUF": "llama", "sha256-ab": "llama", "one": "llama", "missing.gguf": "llama", "org/name:Q4_0": "llama", "org/name-GGUF@v1": "llama",
		"both": "torch", "model.bin": "torch", "org/name": "torch", "org/gguf-tools@v1": "torch",
	} {
		// Each runtime refuses its option before it reads anything.
		m, err := Load(t.Context(), name, nil, Llama(llama.Threads(-1)), Torch(torch.Threads(-1)))
		assert.True(t, m == nil)
		assert.Regexp(t, "^"+runtime+": ", err, name)
	}
}
