package main

import (
	"context"
	"iter"

	"github.com/flangeway/flangeway/decode"
)

// A backend generates texts, in this process or on a server.
type backend interface {
	hasChatTemplate() bool
	stream(context.Context, decode.Request) iter.Seq2[decode.Chunk, error]
	batch(context.Context, []decode.Request) iter.Seq2[int, decode.Outcome]
}

// checkBackend leaves the name of a server's model alone, since it may be a path there.
func (r *runner) checkBackend(ctx context.Context) error {
	if err := r.server.check(ctx); err != nil || r.server.url != "" {
		return err
	}
	return r.model.check()
}

// withBackend calls use with the backend of the flags, and with a context that Ctrl-C cancels.
func (r *runner) withBackend(ctx context.Context, use func(context.Context, backend) error) error {
	ctx, stop := interruptible(ctx)
	defer stop()
	if r.server.url == "" {
		return r.withModel(ctx, r.model, func(model decode.Model) error { return use(ctx, localBackend{model}) })
	}
	server, err := r.server.connect(ctx, r.model.name)
	if err != nil {
		return err
	}
	return use(ctx, remoteBackend{server, isTerminal(r.stdout)})
}
