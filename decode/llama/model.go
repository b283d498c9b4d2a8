package llama

import (
	"context"
	"errors"
	"fmt"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/hub"
	"github.com/flangeway/flangeway/decode/internal/schedule"
)

// A Model is a language model in memory, with its tokenizer and a key-value cache. It is
// safe for use by many goroutines, whose calls share forward passes.
type Model struct {
	tokenizer decode.Tokenizer
	scheduler *schedule.Scheduler
	limits    schedule.Limits
	passTime  func(rows int) float64
	close     func()
}

// Load reads a GGUF model from a file, from the first part of a split file, or from the hub by a
// name such as "org/name:Q4_K_M"; [hub.FetchGGUF] has all the forms. The caller must close it:
// the garbage collector does not see its memory.
//
// The file is mapped, so it must not be changed while the model is open.
func Load(ctx context.Context, name string, opts ...Option) (*Model, error) {
	o, err := newOptions(opts)
	if err == nil {
		err = openLibrary(o.library) // before gigabytes are downloaded
	}
	if err != nil {
		return nil, fmt.Errorf("llama: %w", err)
	}
	file, err := hub.FetchGGUF(ctx, name, hub.Progress(o.progress))
	if err != nil {
		return nil, err
	}
	m, err := loadFile(ctx, file, o)
	if err != nil {
		return nil, fmt.Errorf("llama: loading %s: %w", name, err)
	}
	return m, nil
}

// Logits implements [decode.Model]. It runs only on the tokens past the longest
// prefix in the cache. If ctx ends first, the work done so far stays there.
func (m *Model) Logits(ctx context.Context, sequences [][]int) ([][]float32, error) {
	if m == nil {
		return nil, errors.New("llama: the model is nil")
	}
	logits, err := m.scheduler.Logits(ctx, sequences, make([][]int, len(sequences)))
	if err != nil {
		return nil, fmt.Errorf("llama: %w", err)
	}
	return logits, nil
}

// ContextLength implements [decode.Model]. It is the length that the model was
// trained for, or that of the cache if that is shorter.
func (m *Model) ContextLength() int {
	if m == nil {
		return 0
	}
	return m.limits.Context
}

// CacheLength implements [decode.CachingModel].
func (m *Model) CacheLength() int {
	if m == nil {
		return 0
	}
	return m.limits.Cache
}

// PassCost implements [decode.DraftingModel].
func (m *Model) PassCost(tokens int) float64 {
	if m == nil {
		return float64(tokens)
	}
	return m.scheduler.PassCost(tokens, m.passTime)
}

// Tokenizer implements [decode.Model]. The tokenizer is closed with the model.
func (m *Model) Tokenizer() decode.Tokenizer {
	if m == nil {
		return nil
	}
	return m.tokenizer
}

// Close frees the model's memory and threads, after the pass that is running. Calls in
// progress stop with [ErrClosed]. Closing again does nothing.
func (m *Model) Close() error {
	if m != nil {
		m.close()
	}
	return nil
}
