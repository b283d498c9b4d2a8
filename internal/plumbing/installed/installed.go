// Package installed says where cmd/flangeway-setup puts things, so that a program can find them.
package installed

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// The environment variables with which a user overrides the defaults.
const (
	CacheVar = "FLANGEWAY_CACHE"
	LlamaVar = "FLANGEWAY_LLAMA"
)

// LlamaVersion is the release of llama.cpp that the yzma in go.mod binds. With any
// other, the structures that the two exchange may differ.
const LlamaVersion = "1.0.0"

// Root returns the folder that holds everything installed.
func Root() (string, error) {
	root := os.Getenv(CacheVar)
	if root == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return "", fmt.Errorf("%w; set %s to a folder", err, CacheVar)
		}
		root = filepath.Join(user, "flangeway")
	}
	return filepath.Abs(root)
}

// llamaFile has the name of the folder, beside it, whose build of llama.cpp is in use.
const llamaFile = "llama.cpp-" + LlamaVersion + ".txt"

// Llama returns the folder of the llama.cpp that was set up last.
func Llama() (string, error) {
	root, err := Root()
	if err != nil {
		return "", err
	}
	name, err := os.ReadFile(filepath.Join(root, llamaFile))
	if err != nil {
		return "", err
	}
	return filepath.Join(root, strings.TrimSpace(string(name))), nil
}

// UseLlama makes [Llama] return a folder of the root.
func UseLlama(dir string) error {
	// Writing empties the file for a moment, in which a program that starts would find nothing.
	if present, _ := Llama(); present == dir {
		return nil
	}
	return os.WriteFile(filepath.Join(filepath.Dir(dir), llamaFile), []byte(filepath.Base(dir)+"\n"), 0o644)
}
