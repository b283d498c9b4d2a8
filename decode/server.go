package decode

import (
	"context"
	"iter"
	"strings"

	"github.com/flangeway/flangeway/tool"
)

// A server runs a model elsewhere, and gives texts in place of logits. Each entry point hands
// its call to the model's server, if it has one. Package remote has the implementation.
//
// A watch function may be nil. Once it returns false it is not called again, and the call ends with an error.
type server interface {
	// Generate is [Generate], but for the request's own context. It shows watch the valid text of
	// the attempt under way whenever that may have grown.
	Generate(ctx context.Context, r Request, watch func(text string) bool) (Result, error)

	// CallTools is one turn with tools, in the server's own API. The prompt is the caller's, without
	// any instructions. It shows watch the reply so far, in which the last call's arguments are the start
	// of valid ones. That only grows, unless watch is given a zero reply and [ErrRestart].
	CallTools(ctx context.Context, prompt Prompt, tools *tool.Set, opts []Option, watch func(tool.Reply, error) bool) (tool.Reply, Result, error)

	// Classify returns the probability of each label, which is given as a JSON string. The request's
	// prompt asks for {"label": ...}.
	Classify(ctx context.Context, r Request, labels []string) ([]float64, error)

	// Conceal keeps the server's key out of an error that may quote the model's text.
	Conceal(err error) error
}

// serverOf finds a server by way of the model's tokenizer. So the interface stays out of
// the API, and a caller's own Model that wraps a server's is served too.
func serverOf(model Model) (server, bool) {
	if model == nil {
		return nil, false
	}
	s, ok := model.Tokenizer().(server)
	return s, ok
}

// streamFrom is [Stream] on a server.
func streamFrom(ctx context.Context, s server, r Request) iter.Seq2[Chunk, error] {
	return func(yield func(Chunk, error) bool) {
		sent, wanted := "", true
		// advance yields what a text has beyond what was sent, after a restart if the two differ.
		advance := func(text string, result *Result) {
			if !strings.HasPrefix(text, sent) {
				sent, wanted = "", yield(Chunk{}, ErrRestart)
			}
			wanted = wanted && yield(Chunk{text[len(sent):], result}, nil)
			sent = text
		}
		result, err := s.Generate(ctx, r, func(text string) bool {
			if !strings.HasPrefix(sent, text) { // a new attempt may yet write the same
				advance(text, nil)
			}
			return wanted
		})
		switch {
		case !wanted:
		case err != nil:
			yield(Chunk{}, err)
		default:
			advance(result.Text, &result)
		}
	}
}

// A batched is a [Request] or a [ToolRequest].
type batched interface{ ownContext() context.Context }

func (r Request) ownContext() context.Context     { return r.Context }
func (r ToolRequest) ownContext() context.Context { return r.Context }

// concurrently runs the requests of a batch on a server, each in a goroutine, and yields each outcome as it comes.
func concurrently[R batched, O any](ctx context.Context, requests []R, run func(context.Context, R) O) iter.Seq2[int, O] {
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
func runOne[R batched, O any](ctx context.Context, r R, run func(context.Context, R) O) O {
	if its := r.ownContext(); its != nil {
		own, cancel := context.WithCancelCause(ctx)
		defer cancel(nil)
		stop := func() { cancel(its.Err()) }
		defer context.AfterFunc(its, stop)()
		if ctx = own; its.Err() != nil {
			stop()
		}
	}
	return run(ctx, r)
}
