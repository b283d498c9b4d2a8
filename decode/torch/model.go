//go:build native

package torch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"sync"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/hub"
	"github.com/flangeway/flangeway/decode/internal/schedule"
	"github.com/flangeway/flangeway/decode/tokenizer"
	"github.com/flangeway/flangeway/decode/torch/internal/config"
)

const (
	defaultCacheBytes = 512 << 20
	maxThreads        = 1024 // the Go runtime ends a process that has too many
)

// A Model is a language model in memory, with its tokenizer and a key-value
// cache. It is safe for use by many goroutines, whose calls share forward passes.
type Model struct {
	tokenizer *tokenizer.Tokenizer
	runner    *runner
	scheduler *schedule.Scheduler
	close     func() error
}

// Load reads a model from a folder, or from the hub by "org/name" or
// "org/name@revision". The caller must close it: the garbage collector does not
// see its memory.
func Load(ctx context.Context, name string, opts ...Option) (*Model, error) {
	o := options{
		device:     "cpu",
		threads:    min(runtime.GOMAXPROCS(0), maxThreads),
		cacheBytes: defaultCacheBytes,
		progress:   io.Discard,
	}
	for _, opt := range opts {
		if opt != nil {
			opt(&o)
		}
	}
	if err := o.check(); err != nil {
		return nil, fmt.Errorf("torch: %w", err)
	}
	p, err := choosePlacement(o) // before gigabytes are downloaded
	if err != nil {
		return nil, fmt.Errorf("torch: %w", err)
	}
	var cfg config.Model
	dir, err := hub.Fetch(ctx, name, hub.Progress(o.progress), hub.CheckConfig(func(data []byte) (err error) {
		cfg, err = config.Parse(data)
		return err
	}))
	if err != nil {
		return nil, err
	}
	m, err := loadFolder(ctx, dir, cfg, p, o)
	if err != nil {
		return nil, fmt.Errorf("torch: loading %s: %w", name, err)
	}
	return m, nil
}

func (o options) check() error {
	switch {
	case o.precision < Auto || o.precision > Float16:
		return fmt.Errorf("unknown precision %d", o.precision)
	case o.threads < 1 || o.threads > maxThreads:
		return fmt.Errorf("the number of threads must be from 1 to %d, not %d", maxThreads, o.threads)
	case o.cacheBytes < 0:
		return fmt.Errorf("the cache's size is negative: %d bytes", o.cacheBytes)
	}
	return nil
}

func loadFolder(ctx context.Context, dir string, cfg config.Model, p placement, o options) (*Model, error) {
	tok, err := tokenizer.Load(dir)
	if err != nil {
		return nil, err
	}
	r, err := newRunner(ctx, dir, cfg, p, o)
	if err != nil {
		return nil, errors.Join(err, tok.Close())
	}
	limits := schedule.Limits{Vocabulary: cfg.Vocabulary, Context: cfg.Context, Cache: r.cache.limit, Rows: maxRows}
	m := &Model{tokenizer: tok, runner: r, scheduler: schedule.New(r, limits)}
	m.close = sync.OnceValue(func() error {
		m.scheduler.Close()
		r.close()
		return tok.Close()
	})
	return m, nil
}

// Logits implements [decode.Model]. It runs only on the tokens past the longest
// prefix in the cache, and all the sequences share each matrix product. If ctx
// ends first, the work done so far stays in the cache.
func (m *Model) Logits(ctx context.Context, sequences [][]int) ([][]float32, error) {
	return m.LogitsOf(ctx, sequences, make([][]int, len(sequences)))
}

// LogitsOf implements [decode.PartialModel]. Where tokens[i] is a short list, it
// spares the rest of the output layer, and the other scores are minus infinity.
// An id beyond the model's vocabulary has no score.
func (m *Model) LogitsOf(ctx context.Context, sequences, tokens [][]int) ([][]float32, error) {
	if m == nil {
		return nil, errors.New("torch: the model is nil")
	}
	logits, err := m.scheduler.Logits(ctx, sequences, tokens)
	if err != nil {
		return nil, fmt.Errorf("torch: %w", err)
	}
	return logits, nil
}

// PassCost implements [decode.DraftingModel].
func (m *Model) PassCost(tokens int) float64 {
	if m == nil {
		return float64(tokens)
	}
	return m.scheduler.PassCost(tokens, passTime)
}

// passTime follows BenchmarkPass in decode/local. A few rows hide behind the time
// that reading the weights takes, and more are bound by arithmetic.
func passTime(rows int) float64 { return max(0.94+0.06*float64(rows), 0.5+0.16*float64(rows)) }

// ContextLength implements [decode.Model].
func (m *Model) ContextLength() int {
	if m == nil {
		return 0
	}
	return m.runner.config.Context
}

// CacheLength implements [decode.CachingModel].
func (m *Model) CacheLength() int {
	if m == nil {
		return 0
	}
	return m.runner.cache.limit
}

// Tokenizer implements [decode.Model]. The tokenizer is closed with the model.
func (m *Model) Tokenizer() decode.Tokenizer {
	if m == nil {
		return nil
	}
	return m.tokenizer
}

// Close frees the model's memory and threads. Calls in progress stop with
// [ErrClosed]. Closing again does nothing.
func (m *Model) Close() error {
	if m == nil {
		return nil
	}
	return m.close()
}
