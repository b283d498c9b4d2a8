// Package converted makes GGUF files of SmolLM2, for tests and benchmarks.
package converted

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"

	"github.com/flangeway/flangeway/decode/hub"
	"github.com/flangeway/flangeway/internal/plumbing/installed"
)

// GGUF returns the path of a model whose matrices are "F16" or "Q8_0". It converts it once, with an
// interpreter that has the package gguf.
func GGUF(ctx context.Context, python, name, kind string) (string, error) {
	module, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return "", err
	}
	converter := filepath.Join(filepath.Dir(string(module)), "scripts", "write_gguf.py")
	script, err := os.ReadFile(converter)
	if err != nil {
		return "", err
	}
	folder, err := hub.Fetch(ctx, name, hub.Progress(os.Stderr))
	if err != nil {
		return "", err
	}
	root, err := installed.Root()
	if err != nil {
		return "", err
	}
	sum := sha256.Sum256(append(script, folder+python...))
	file := filepath.Join(root, fmt.Sprintf("%s-%x-%s.gguf", path.Base(name), sum[:4], kind))
	if _, err := os.Stat(file); err == nil {
		return file, nil
	}
	if output, err := exec.CommandContext(ctx, python, converter, folder, file, kind).CombinedOutput(); err != nil {
		return "", fmt.Errorf("converting %s: %w\n%s", name, err, output)
	}
	return file, nil
}
