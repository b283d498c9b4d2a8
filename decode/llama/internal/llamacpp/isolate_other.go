//go:build (darwin || windows) && (amd64 || arm64) && !nollama

package llamacpp

import (
	"github.com/hybridgroup/yzma/pkg/loader"
	"github.com/jupiterrider/ffi"
)

// On these systems a library names the library of each symbol, so it is isolated as it is.
func openIsolated(file string) (ffi.Lib, error) { return loader.Open(file) }

func isolateBackends(string) {}
