//go:build !native

package torch

import (
	"context"
	"errors"

	"github.com/flangeway/flangeway/decode"
)

var errNotNative = errors.New("torch: this program was built without libtorch; " +
	`run 'eval "$(go run github.com/flangeway/flangeway/cmd/flangeway-setup)"', then build with '-tags native', or use a GGUF model`)

// A Model is a language model in memory. There are none without the build tag "native".
type Model struct{}

// Load reads a model from a folder, or from the hub by "org/name" or
// "org/name@revision". Without the build tag "native" it returns an error that
// says how to build.
func Load(ctx context.Context, name string, opts ...Option) (*Model, error) {
	return nil, errNotNative
}

// Logits implements [decode.Model].
func (m *Model) Logits(ctx context.Context, sequences [][]int) ([][]float32, error) {
	return nil, errNotNative
}

// LogitsOf implements [decode.PartialModel].
func (m *Model) LogitsOf(ctx context.Context, sequences, tokens [][]int) ([][]float32, error) {
	return nil, errNotNative
}

// ContextLength implements [decode.Model].
func (m *Model) ContextLength() int { return 0 }

// CacheLength implements [decode.CachingModel].
func (m *Model) CacheLength() int { return 0 }

// PassCost implements [decode.DraftingModel].
func (m *Model) PassCost(tokens int) float64 { return float64(tokens) }

// Tokenizer implements [decode.Model].
func (m *Model) Tokenizer() decode.Tokenizer { return nil }

// Close frees the model's memory and threads.
func (m *Model) Close() error { return nil }
