package main

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/pflag"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/torch"
)

const defaultModel = "HuggingFaceTB/SmolLM2-360M-Instruct"

// modelFlags choose a model.
type modelFlags struct {
	name string
}

func (f *modelFlags) register(flags *pflag.FlagSet) {
	flags.StringVarP(&f.name, "model", "m", defaultModel, "a folder, or a hub `NAME` with an optional @revision")
}

type loadedModel interface {
	decode.Model
	io.Closer
}

type loadFunc func(ctx context.Context, f modelFlags, progress io.Writer) (loadedModel, error)

func loadTorch(ctx context.Context, f modelFlags, progress io.Writer) (loadedModel, error) {
	return torch.Load(ctx, f.name, torch.Progress(progress))
}

// withModel calls use with a model, and with a context that Ctrl-C cancels.
//
// Signals are caught only here, where there is something to finish. Before that, as
// in a read of standard input, and for a second Ctrl-C, they end the process at once.
func (a *app) withModel(ctx context.Context, f modelFlags, use func(context.Context, decode.Model) error) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop)

	model, err := a.load(ctx, f, a.stderr)
	if err != nil {
		return errors.Join(err, ctx.Err())
	}
	return errors.Join(use(ctx, model), model.Close())
}
