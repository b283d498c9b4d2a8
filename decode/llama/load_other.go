//go:build !((linux || darwin || windows) && (amd64 || arm64)) || nollama

package llama

import (
	"context"
	"errors"
)

var errNotBuilt = errors.New(`GGUF models need Linux, macOS or Windows on amd64 or arm64, and a program built without the tag "nollama"`)

func openLibrary(string) error { return errNotBuilt }

func loadFile(context.Context, string, options) (*Model, error) { return nil, errNotBuilt }
