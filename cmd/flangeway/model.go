package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/tokenizer"
	"github.com/flangeway/flangeway/decode/torch"
)

const defaultModel = "HuggingFaceTB/SmolLM2-360M-Instruct"

// modelFlags choose a model.
type modelFlags struct {
	name, device string
	precision    precision
}

func (f *modelFlags) register(flags *pflag.FlagSet) {
	flags.StringVarP(&f.name, "model", "m", defaultModel, "a folder, or a hub `NAME` with an optional @revision")
	flags.StringVar(&f.device, "device", "cpu", "run the model on `DEVICE`: cpu, or a GPU such as cuda:0")
	flags.Var(&f.precision, "precision", "keep the weights in this `FORM`: auto, float32 or float16")
}

// deviceNames are those of [torch.Device], which knows them only in a native build.
var deviceNames = regexp.MustCompile(`^(cpu|cuda(:[0-9]{1,3})?)$`)

// check finds what is wrong without loading the model.
func (f *modelFlags) check() error {
	if !deviceNames.MatchString(f.device) {
		return usagef("the device is %q, expected cpu, or a GPU such as cuda:0", f.device)
	}
	if isPath(f.name) && !isFolder(f.name) {
		return usagef("the model %s is not a folder", f.name)
	}
	return nil
}

// isPath reports whether a model's name cannot be one of the hub.
func isPath(name string) bool { return filepath.IsAbs(name) || strings.HasPrefix(name, ".") }

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// A precision is a [torch.Precision] as the value of a flag.
type precision torch.Precision

var precisionNames = []string{torch.Auto: "auto", torch.Float32: "float32", torch.Float16: "float16"}

func (p precision) String() string { return precisionNames[p] }

func (precision) Type() string { return "precision" }

func (p *precision) Set(name string) error {
	i := slices.Index(precisionNames, name)
	if i < 0 {
		return errors.New("expected one of " + strings.Join(precisionNames, ", "))
	}
	*p = precision(i)
	return nil
}

type loadedModel interface {
	decode.Model
	io.Closer
}

type loadFunc func(ctx context.Context, f modelFlags, progress io.Writer) (loadedModel, error)

func loadTorch(ctx context.Context, f modelFlags, progress io.Writer) (loadedModel, error) {
	return torch.Load(ctx, f.name, torch.Device(f.device), torch.WithPrecision(torch.Precision(f.precision)), torch.Progress(progress))
}

// withModel loads a model for the time of a call to use.
func (a *app) withModel(ctx context.Context, f modelFlags, use func(decode.Model) error) error {
	model, err := a.load(ctx, f, a.stderr)
	if err != nil {
		return errors.Join(err, ctx.Err())
	}
	return errors.Join(use(model), model.Close())
}

type localBackend struct{ model decode.Model }

// hasChatTemplate is true of a broken template too, so that its error is seen.
func (b localBackend) hasChatTemplate() bool {
	_, err := b.model.Tokenizer().EncodeChat([]decode.Message{{Role: decode.User, Content: "Hello"}})
	return !errors.Is(err, tokenizer.ErrNoChatTemplate)
}

func (b localBackend) stream(ctx context.Context, r decode.Request, typed bool) iter.Seq2[piece, error] {
	if typed {
		return piecesOfPartials(decode.AskStream[json.RawMessage](ctx, b.model, r.Prompt, append(r.Options, decode.WithGrammar(r.Grammar))...))
	}
	return piecesOfChunks(decode.Stream(ctx, b.model, r.Prompt, r.Grammar, r.Options...))
}

func (b localBackend) batch(ctx context.Context, requests []decode.Request, typed bool) iter.Seq2[int, answer] {
	if typed {
		return decode.AskBatch[json.RawMessage](ctx, b.model, requests)
	}
	return answersOf(decode.Batch(ctx, b.model, requests))
}
