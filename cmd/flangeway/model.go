package main

import (
	"context"
	"errors"
	"io"
	"iter"

	"github.com/spf13/pflag"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/tokenizer"
	"github.com/flangeway/flangeway/decode/torch"
)

const defaultModel = "HuggingFaceTB/SmolLM2-360M-Instruct"

// modelFlags choose a model.
type modelFlags struct {
	name, device string
}

func (f *modelFlags) register(flags *pflag.FlagSet) {
	flags.StringVarP(&f.name, "model", "m", defaultModel, "a folder, or a hub `NAME` with an optional @revision; on a server, one of its models")
	flags.StringVar(&f.device, "device", "cpu", "run the model on `DEVICE`: cpu, or a GPU such as cuda:0")
}

type loadedModel interface {
	decode.Model
	io.Closer
}

type loadFunc func(ctx context.Context, f modelFlags, progress io.Writer) (loadedModel, error)

func loadTorch(ctx context.Context, f modelFlags, progress io.Writer) (loadedModel, error) {
	return torch.Load(ctx, f.name, torch.Device(f.device), torch.Progress(progress))
}

type localBackend struct{ model decode.Model }

// hasChatTemplate is true of a broken template too, so that its error is seen.
func (b localBackend) hasChatTemplate() bool {
	_, err := b.model.Tokenizer().EncodeChat([]decode.Message{{Role: decode.User, Content: "Hello"}})
	return !errors.Is(err, tokenizer.ErrNoChatTemplate)
}

func (b localBackend) stream(ctx context.Context, r decode.Request) iter.Seq2[decode.Chunk, error] {
	return decode.Stream(ctx, b.model, r.Prompt, r.Grammar, r.Options...)
}

func (b localBackend) batch(ctx context.Context, requests []decode.Request) iter.Seq2[int, decode.Outcome] {
	return decode.Batch(ctx, b.model, requests)
}
