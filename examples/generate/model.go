package main

import (
	"cmp"
	"context"
	"errors"
	"os"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/remote"
	"github.com/flangeway/flangeway/decode/torch"
	"github.com/flangeway/flangeway/engines"
	"github.com/flangeway/flangeway/grammar"
)

const defaultModel = "HuggingFaceTB/SmolLM2-360M-Instruct"

// An asker has a model write the spec for a question, and runs it.
type asker func(ctx context.Context, registry *engines.Registry, question string) (engines.Answer, error)

func inProcess(model decode.Model) asker {
	return func(ctx context.Context, registry *engines.Registry, question string) (engines.Answer, error) {
		return registry.Ask(ctx, model, question, decode.FinishWithinLimit())
	}
}

func onServer(server *remote.Server) asker {
	return func(ctx context.Context, registry *engines.Registry, question string) (engines.Answer, error) {
		g, err := registry.Grammar(grammar.Strict())
		if err != nil {
			return engines.Answer{}, err
		}
		spec, err := remote.Generate(ctx, server, registry.Prompt(question), g)
		if err != nil {
			return engines.Answer{}, err
		}
		return registry.Answer(ctx, question, spec)
	}
}

// modelFlags say which model runs, and where.
type modelFlags struct{ name, device, server string }

// with calls use with the model's asker.
func (f modelFlags) with(ctx context.Context, use func(asker) error) error {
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
