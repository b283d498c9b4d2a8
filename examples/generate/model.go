package main

import (
	"cmp"
	"context"
	"errors"
	"os"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/remote"
	"github.com/flangeway/flangeway/decode/torch"
)

const defaultModel = "HuggingFaceTB/SmolLM2-360M-Instruct"

// modelFlags say which model runs, and where.
type modelFlags struct{ name, device, server string }

// with calls use with the model, and with the options that suit it.
func (f modelFlags) with(ctx context.Context, use func(decode.Model, ...decode.Option) error) error {
	if f.server == "" {
		model, err := torch.Load(ctx, cmp.Or(f.name, defaultModel), torch.Device(cmp.Or(f.device, "cpu")), torch.Progress(os.Stderr))
		if err != nil {
			return err
		}
		defer model.Close()
		return use(model, decode.FinishWithinLimit())
	}
	if f.device != "" {
		return errors.New("give --server or --device, not both")
	}
	server, err := remote.Connect(ctx, f.server, remote.Model(f.name), remote.Key(os.Getenv("FLANGEWAY_API_KEY")))
	if err != nil {
		return err
	}
	return use(server)
}
