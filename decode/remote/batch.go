package remote

import (
	"context"
	"iter"

	"github.com/flangeway/flangeway/decode"
)

// batchSize is how many requests of a batch are under way at once.
const batchSize = 16

// Batch is [decode.Batch] on a server. It yields each request's index and outcome as soon
// as that is known. One request's failure leaves the others alone; ctx, or leaving the
// loop, cancels them all.
func Batch(ctx context.Context, server *Server, requests []decode.Request) iter.Seq2[int, decode.Outcome] {
	return each(ctx, requests, func(ctx context.Context, r decode.Request) decode.Outcome {
		result, err := Generate(ctx, server, r.Prompt, r.Grammar, r.Options...)
		return decode.Outcome{Result: result, Err: err}
	})
}

// each yields what a function makes of each request, with several under way at once.
func each[O any](ctx context.Context, requests []decode.Request, run func(context.Context, decode.Request) O) iter.Seq2[int, O] {
	return func(yield func(int, O) bool) {
		type ending struct {
			index   int
			outcome O
		}
		ctx, cancel := context.WithCancel(ctx)
		endings, running := make(chan ending), 0
		defer func() {
			for cancel(); running > 0; running-- {
				<-endings
			}
		}()
		for next := 0; next < len(requests) || running > 0; {
			for ; next < len(requests) && running < batchSize; next, running = next+1, running+1 {
				go func(i int) { endings <- ending{i, runOne(ctx, requests[i], run)} }(next)
			}
			e := <-endings
			if running--; !yield(e.index, e.outcome) {
				return
			}
		}
	}
}

// runOne runs a request under a context that its own can cancel too.
func runOne[O any](ctx context.Context, r decode.Request, run func(context.Context, decode.Request) O) O {
	if r.Context != nil {
		own, cancel := context.WithCancelCause(ctx)
		defer cancel(nil)
		stop := func() { cancel(r.Context.Err()) }
		defer context.AfterFunc(r.Context, stop)()
		if ctx = own; r.Context.Err() != nil {
			stop()
		}
	}
	return run(ctx, r)
}
