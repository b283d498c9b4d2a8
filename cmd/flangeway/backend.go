package main

import (
	"context"
	"errors"
	"iter"
	"os"
	"os/signal"
	"syscall"

	"github.com/flangeway/flangeway/decode"
)

// A backend generates texts, in this process or on a server.
type backend interface {
	hasChatTemplate() bool
	stream(context.Context, decode.Request) iter.Seq2[decode.Chunk, error]
	batch(context.Context, []decode.Request) iter.Seq2[int, decode.Outcome]
}

// withBackend calls use with the backend of the flags, and with a context that Ctrl-C cancels.
//
// Signals are caught only here, where there is something to finish. Before that, as
// in a read of standard input, and for a second Ctrl-C, they end the process at once.
func (r *runner) withBackend(ctx context.Context, use func(context.Context, backend) error) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop)

	if r.server.url != "" {
		server, err := r.server.connect(ctx, r.model.name)
		if err != nil {
			return err
		}
		return use(ctx, remoteBackend{server, isTerminal(r.stdout)})
	}
	model, err := r.load(ctx, r.model, r.stderr)
	if err != nil {
		return errors.Join(err, ctx.Err())
	}
	return errors.Join(use(ctx, localBackend{model}), model.Close())
}
