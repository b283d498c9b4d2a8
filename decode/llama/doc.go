// Package llama runs GGUF models through llama.cpp, without cgo. A [Model] is a [decode.Model].
//
// It loads the library when the first model is loaded. This installs it:
//
//	go run github.com/flangeway/flangeway/cmd/flangeway-setup llama
//
// It runs on Linux, macOS and Windows, for amd64 and arm64. On Linux a program that imports it is
// linked dynamically, and needs libffi.so.8 to start. Elsewhere, or with the build tag "nollama",
// the package still compiles and needs nothing, and [Load] returns an error. docs/llama.md has more.
package llama

import "github.com/flangeway/flangeway/decode"

var (
	_ decode.CachingModel  = (*Model)(nil)
	_ decode.DraftingModel = (*Model)(nil)
)
