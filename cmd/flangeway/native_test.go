//go:build native

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flangeway/flangeway/decode/hub"
)

func TestRunWithARealModel(t *testing.T) {
	var stdout, stderr strings.Builder
	a := &app{console: console{stdin: strings.NewReader(personSchema), stdout: &stdout, stderr: &stderr}, load: loadLocal}
	status := a.execute(t.Context(), []string{
		"run", "--model", "HuggingFaceTB/SmolLM2-135M-Instruct", "--schema", "-", "Maria Silva is 34 years old.",
	})
	require.Equal(t, exitOK, status, stderr.String())
	assert.JSONEq(t, `{"name":"Maria Silva","age":34}`, stdout.String())
}

func TestAModelWithoutItsTokenizerConfigGetsAWarning(t *testing.T) {
	whole, err := hub.Fetch(t.Context(), "HuggingFaceTB/SmolLM2-135M-Instruct")
	require.NoError(t, err)
	dir := t.TempDir()
	for _, name := range []string{"config.json", "tokenizer.json", "model.safetensors"} {
		require.NoError(t, os.Symlink(filepath.Join(whole, name), filepath.Join(dir, name)))
	}
	var stderr strings.Builder
	model, err := loadLocal(t.Context(), modelFlags{name: dir, device: anyDevice}, &stderr)
	require.NoError(t, err)
	defer model.Close()
	assert.Contains(t, stderr.String(), "warning: "+dir+" has no tokenizer_config.json")
}
