// Package torch runs language models of the families Llama, Mistral, Qwen2, Qwen3
// and GPT-2 through libtorch. A [Model] is a [decode.Model].
//
// It needs the build tag "native" and the variables that cmd/flangeway-setup prints;
// docs/install.md has the details. Without the tag the package still compiles,
// and [Load] returns an error.
//
// Loading a model limits libtorch's own operations to one thread each, for the
// whole process: the model divides its work among threads itself.
package torch

import "github.com/flangeway/flangeway/decode"

var (
	_ decode.PartialModel  = (*Model)(nil)
	_ decode.DraftingModel = (*Model)(nil)
	_ decode.CachingModel  = (*Model)(nil)
)
