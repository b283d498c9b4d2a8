//go:build (amd64 || arm64) && !nollama

package llamacpp

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/ebitengine/purego"
	"github.com/jupiterrider/ffi"
)

// deepBind is RTLD_DEEPBIND: a library takes its symbols from its own dependencies first. libtorch
// exports parts of another C++ library, and a llama.cpp that bound to those would corrupt the heap.
const deepBind = 0x8

func openIsolated(file string) (ffi.Lib, error) {
	handle, err := purego.Dlopen(file, purego.RTLD_NOW|deepBind)
	if err != nil {
		return ffi.Lib{}, fmt.Errorf("it does not load: %w", err)
	}
	return ffi.Lib{Addr: handle}, nil
}

// isolateBackends loads the backends before llama.cpp does, which then finds them bound.
func isolateBackends(dir string) {
	names, _ := fs.Glob(os.DirFS(dir), "libggml-*.so")
	for _, name := range names {
		_, _ = openIsolated(filepath.Join(dir, name)) // one whose driver is missing is not used
	}
}
