package main

import (
	"cmp"
	"context"
	"errors"
	"os"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/remote"
	"github.com/flangeway/flangeway/decode/torch"
	"github.com/flangeway/flangeway/grammar"
)

const defaultModel = "HuggingFaceTB/SmolLM2-360M-Instruct"

// A generator has a model write under a grammar.
type generator func(context.Context, decode.Prompt, *grammar.Grammar) (decode.Result, error)

func inProcess(model decode.Model) generator {
	return func(ctx context.Context, prompt decode.Prompt, g *grammar.Grammar) (decode.Result, error) {
		return decode.Generate(ctx, model, prompt, g, decode.FinishWithinLimit())
	}
}

func onServer(server *remote.Server) generator {
	return func(ctx context.Context, prompt decode.Prompt, g *grammar.Grammar) (decode.Result, error) {
		return remote.Generate(ctx, server, prompt, g)
	}
}

// modelFlags say which model runs, and where.
type modelFlags struct{ name, device, server string }

// with calls use with the model's generator.
func (f modelFlags) with(ctx context.Context, use func(generator) error) error {
	if f.server == "" {
		model, err := torch.Load(ctx, cmp.Or(f.name, defaultModel), torch.Device(cmp.Or(f.device, "cpu")), torch.Progress(os.Stderr))
		if err != nil {
			return err
		}
		defer model.Close()
		return use(inProcess(model))
	}
	if f.device != "" {
		return errors.New("give --server or --device, not both")
	}
	server, err := remote.Connect(ctx, f.server, remote.Model(f.name), remote.Key(os.Getenv("FLANGEWAY_API_KEY")))
	if err != nil {
		return err
	}
	return use(onServer(server))
}
