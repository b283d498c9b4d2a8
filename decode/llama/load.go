//go:build (linux || darwin || windows) && (amd64 || arm64) && !nollama

package llama

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/flangeway/flangeway/decode/internal/schedule"
	"github.com/flangeway/flangeway/decode/llama/internal/llamacpp"
	"github.com/flangeway/flangeway/decode/llama/internal/slots"
	"github.com/flangeway/flangeway/internal/plumbing/installed"
)

const setUpHint = `run "go run github.com/flangeway/flangeway/cmd/flangeway-setup llama", or set ` +
	installed.LlamaVar + " to a folder with llama.cpp " + installed.LlamaVersion

func openLibrary(named string) error {
	dir := cmp.Or(named, llamacpp.Opened(), os.Getenv(installed.LlamaVar), besideProgram())
	if dir == "" {
		var err error
		if dir, err = installed.Llama(); err != nil {
			return errors.New("llama.cpp is not installed; " + setUpHint)
		}
	}
	if err := llamacpp.Open(dir); err != nil {
		return fmt.Errorf("%w; %s", err, setUpHint)
	}
	return nil
}

// besideProgram returns the program's folder if the library was shipped with it.
func besideProgram() string {
	program, err := os.Executable()
	if err != nil || !llamacpp.HasLibrary(filepath.Dir(program)) {
		return ""
	}
	return filepath.Dir(program)
}

// passTime returns the time of a pass by its rows. It is fixed and not measured, so that the same
// calls make the same passes, and with them the same rounding.
func passTime(native *llamacpp.Model) func(rows int) float64 {
	return func(rows int) float64 {
		switch n := float64(rows); {
		case rows == 1 || !native.RollsBack: // where a wrong guess could not be taken back
			return n
		case native.OnGPU:
			return 1 + 0.1*n
		default:
			// This follows BenchmarkPass in decode/local. From two rows on, the CPU's kernels are other ones.
			return 1.1 + 0.3*n
		}
	}
}

func loadFile(ctx context.Context, file string, o options) (*Model, error) {
	if err := checkMagic(file); err != nil {
		return nil, err
	}
	native, err := llamacpp.Load(ctx, file, llamacpp.Settings{
		Device: deviceName(o.device), GPULayers: o.layers, Threads: o.threads, Cells: o.cells,
	})
	if err != nil {
		return nil, err
	}
	tok, err := newTokenizer(native.Vocabulary, filepath.Base(file))
	if err != nil {
		native.Close()
		return nil, err
	}
	m := &Model{tokenizer: tok, passTime: passTime(native), limits: schedule.Limits{
		Vocabulary: native.Vocabulary.Len, Context: min(cmp.Or(native.Trained, o.cells), o.cells), Cache: o.cells, Rows: native.Rows / 2,
	}}
	m.scheduler = schedule.New(slots.New(native, native.Sequences, native.Rows, native.RollsBack), m.limits)
	m.close = sync.OnceFunc(func() {
		m.scheduler.Close()
		tok.close()
		native.Close()
	})
	return m, nil
}

// checkMagic says what a file is if it is not GGUF.
func checkMagic(file string) error {
	f, err := os.Open(file)
	if err != nil {
		return err
	}
	defer f.Close()
	start, err := io.ReadAll(io.LimitReader(f, 32))
	switch {
	case err != nil, bytes.HasPrefix(start, []byte("GGUF")):
		return err
	case len(start) == 0:
		return errors.New("the file is empty")
	case bytes.HasPrefix(start, []byte("version https://git-lfs")):
		return errors.New("this is a Git LFS pointer, not the model; run git lfs pull")
	}
	return fmt.Errorf("this is not a GGUF file: it starts with %q", start)
}
