package decode

import (
	"context"
	"iter"
	"slices"

	"github.com/flangeway/flangeway/decode/internal/kvcache"
	"github.com/flangeway/flangeway/grammar"
)

// A Request is one prompt of a [Batch], with what [Generate] takes beside it.
type Request struct {
	Prompt  Prompt
	Grammar *grammar.Grammar
	Options []Option
	Context context.Context // cancels this request alone; may be nil
}

// An Outcome is how one [Request] ended: with a result or with an error.
type Outcome struct {
	Result
	Err error
}

// batchSize is how many sequences share a forward pass. Beyond that, a pass on a
// CPU takes as much longer as it has more rows. A server is sent as many requests at a time.
const batchSize = 16

// Batch runs requests together, so that they share forward passes and, in a model
// with a cache, what their prompts have in common. It yields each request's index
// and outcome as soon as that is known, and takes up a waiting one in its place.
// One request's failure leaves the others alone; ctx cancels them all.
func Batch(ctx context.Context, model Model, requests []Request) iter.Seq2[int, Outcome] {
	if s, ok := serverOf(model); ok {
		return concurrently(ctx, requests, func(ctx context.Context, r Request) Outcome {
			result, err := s.Generate(ctx, r, nil)
			return Outcome{result, err}
		})
	}
	return func(yield func(int, Outcome) bool) {
		var running []*generation
		var indexes []int
		for next := 0; next < len(requests) || len(running) > 0; {
			for ; next < len(requests) && len(running) < batchSize; next++ {
				running, indexes = append(running, start(ctx, model, requests[next])), append(indexes, next)
			}
			i := slices.IndexFunc(running, (*generation).isOver)
			if i < 0 {
				step(ctx, model, running[:fit(model, running)])
				continue
			}
			result, err := running[i].result()
			if !yield(indexes[i], Outcome{result, err}) {
				return
			}
			running, indexes = slices.Delete(running, i, i+1), slices.Delete(indexes, i, i+1)
		}
	}
}

// fit returns how many of the first generations can share the model's cache.
func fit(model Model, all []*generation) int {
	caching, ok := model.(CachingModel)
	if !ok {
		return len(all)
	}
	sequences := make([][]int, len(all))
	for i, g := range all {
		sequences[i] = g.sequence
	}
	return kvcache.Fit(sequences, caching.CacheLength())
}
