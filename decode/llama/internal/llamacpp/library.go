//go:build (linux || darwin || windows) && (amd64 || arm64) && !nollama

package llamacpp

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	yzma "github.com/hybridgroup/yzma/pkg/llama"
	"github.com/hybridgroup/yzma/pkg/loader"
	"github.com/hybridgroup/yzma/pkg/utils"
	"github.com/jupiterrider/ffi"

	"github.com/flangeway/flangeway/internal/plumbing/installed"
)

// A process has one llama.cpp, which is never unloaded.
var library struct {
	sync.Mutex
	dir string
}

// HasLibrary reports whether llama.cpp's main library is in a folder.
func HasLibrary(dir string) bool {
	_, err := os.Stat(loader.GetLibraryFilename(dir, "llama"))
	return err == nil
}

// Opened returns the folder of the library that the process has loaded, or "".
func Opened() string {
	library.Lock()
	defer library.Unlock()
	return library.dir
}

// Open loads the library in a folder, unless that has happened.
func Open(dir string) error {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	library.Lock()
	defer library.Unlock()
	if library.dir == "" {
		if err := open(dir); err != nil {
			return fmt.Errorf("the llama.cpp in %s: %w", dir, err)
		}
		library.dir = dir
	}
	if library.dir != dir {
		return fmt.Errorf("the llama.cpp in %s cannot be loaded beside that in %s", dir, library.dir)
	}
	return nil
}

func open(dir string) error {
	if !HasLibrary(dir) {
		return fmt.Errorf("there is no %s", loader.GetLibraryFilename("", "llama"))
	}
	if err := checkVersion(dir); err != nil {
		return err
	}
	isolateBackends(dir)
	if err := yzma.Load(dir); err != nil {
		return err
	}
	if err := catchFailures(dir); err != nil {
		return err
	}
	if err := yzma.Init(); err != nil {
		return err
	}
	if yzma.GGMLBackendDeviceByType(yzma.GGMLBackendDeviceTypeCPU) == 0 {
		return errors.Join(append([]error{errors.New("none of its backends runs on this CPU")}, yzma.GGMLBackendLoadErrors(dir)...)...)
	}
	return nil
}

// checkVersion comes before any call that passes a structure, since another version would misread it.
func checkVersion(dir string) error {
	lib, err := openIsolated(loader.GetLibraryFilename(dir, "llama"))
	if err != nil {
		return err
	}
	version := "one that does not say its version"
	if f, err := lib.Prep("llama_version", &ffi.TypePointer); err == nil {
		var text *byte
		f.Call(&text)
		version = utils.BytePtrToString(text)
	}
	// A build that is not marked as a release has a suffix.
	if strings.TrimSuffix(version, "-dev") != installed.LlamaVersion {
		return errors.Join(fmt.Errorf("this program needs version %s, and found %s", installed.LlamaVersion, version), lib.Close())
	}
	return nil
}
