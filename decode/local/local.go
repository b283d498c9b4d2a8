// Package local loads a model on the runtime that its name calls for: GGUF on [llama], and
// safetensors on [torch].
package local

import (
	"context"
	"io"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/llama"
	"github.com/flangeway/flangeway/decode/torch"
	"github.com/flangeway/flangeway/internal/plumbing/modelname"
)

// A Model is a *[llama.Model] or a *[torch.Model].
type Model interface {
	decode.Model
	io.Closer
}

// An Option changes what [Load] does.
type Option func(*options)

type options struct {
	llama []llama.Option
	torch []torch.Option
}

// Llama gives the options for a GGUF model.
func Llama(opts ...llama.Option) Option {
	return func(o *options) { o.llama = append(o.llama, opts...) }
}

// Torch gives the options for a safetensors model.
func Torch(opts ...torch.Option) Option {
	return func(o *options) { o.torch = append(o.torch, opts...) }
}

// Progress reports downloads to w, for people to read.
func Progress(w io.Writer) Option {
	return func(o *options) {
		o.llama, o.torch = append(o.llama, llama.Progress(w)), append(o.torch, torch.Progress(w))
	}
}

// Load reads a model, which the caller must close.
//
// A GGUF model is a file, a folder that has such a file and no safetensors, or a hub name that has
// a quantisation, as in "org/name:Q4_K_M", or ends in "GGUF". Any other is for [torch.Load].
func Load(ctx context.Context, name string, opts ...Option) (Model, error) {
	var o options
	for _, opt := range opts {
		if opt != nil {
			opt(&o)
		}
	}
	if modelname.IsGGUF(name) {
		return orNil(llama.Load(ctx, name, o.llama...))
	}
	return orNil(torch.Load(ctx, name, o.torch...))
}

// orNil keeps a nil pointer from becoming a model that is not nil.
func orNil(m Model, err error) (Model, error) {
	if err != nil {
		return nil, err
	}
	return m, nil
}
