package main

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/llama"
	"github.com/flangeway/flangeway/decode/local"
	"github.com/flangeway/flangeway/decode/tokenizer"
	"github.com/flangeway/flangeway/decode/torch"
	"github.com/flangeway/flangeway/internal/plumbing/modelname"
)

const defaultModel = "HuggingFaceTB/SmolLM2-360M-Instruct"

// modelFlags choose a model.
type modelFlags struct {
	name, device   string
	precision      precision
	cache, threads int // 0 for the defaults
}

const anyDevice = "auto"

func (f *modelFlags) register(flags *pflag.FlagSet) {
	flags.StringVarP(&f.name, "model", "m", defaultModel, "a GGUF file, a folder, or a hub `NAME` with an optional :quantisation and @revision")
	flags.StringVar(&f.device, "device", anyDevice, "run the model on `DEVICE`: auto, cpu, or a GPU such as cuda:0")
	flags.Var(&f.precision, "precision", "keep safetensors weights in this `FORM`: auto, float32 or float16")
	flags.IntVar(&f.cache, "context", 0, "give a GGUF model room for `N` tokens (default 8192)")
	flags.IntVar(&f.threads, "threads", 0, "share a forward pass among `N` threads (default: by the cores)")
}

// The devices of each runtime, which itself knows them only with its library.
var (
	torchDevices = regexp.MustCompile(`^(auto|cpu|cuda(:[0-9]{1,3})?)$`)
	llamaDevices = regexp.MustCompile(`^(auto|cpu|(cuda|vulkan|metal)(:[0-9]{1,3})?)$`)
)

// check finds what is wrong without loading the model.
func (f *modelFlags) check() error {
	isGGUF := modelname.IsGGUF(f.name)
	_, err := os.Stat(f.name)
	switch {
	case !torchDevices.MatchString(f.device) && !(isGGUF && llamaDevices.MatchString(f.device)):
		return usagef("the device is %q, expected auto, cpu, or a GPU such as cuda:0; a GGUF model also takes vulkan:0 and metal", f.device)
	case isGGUF && f.precision != precision(torch.Auto):
		return usagef("--precision does not apply to a GGUF model, whose file decides it")
	case !isGGUF && f.cache != 0:
		return usagef("--context applies only to a GGUF model")
	case f.threads < 0:
		return usagef("--threads is %d, and must not be negative", f.threads)
	case f.cache < 0:
		return usagef("--context is %d, expected a number of tokens", f.cache)
	case isGGUF && isPath(f.name) && err != nil:
		return usagef("the model %s is not a file", f.name)
	case !isGGUF && isPath(f.name) && !isFolder(f.name):
		return usagef("the model %s is not a folder or a GGUF file", f.name)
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

type loadFunc func(ctx context.Context, f modelFlags, progress io.Writer) (local.Model, error)

func loadLocal(ctx context.Context, f modelFlags, progress io.Writer) (local.Model, error) {
	opts := []local.Option{local.Progress(progress), local.Torch(torch.WithPrecision(torch.Precision(f.precision)))}
	if f.device != anyDevice {
		opts = append(opts, local.Torch(torch.Device(f.device)), local.Llama(llama.Device(f.device)))
	}
	if f.threads != 0 {
		opts = append(opts, local.Torch(torch.Threads(f.threads)), local.Llama(llama.Threads(f.threads)))
	}
	if f.cache != 0 {
		opts = append(opts, local.Llama(llama.CacheLength(f.cache)))
	}
	model, err := local.Load(ctx, f.name, opts...)
	if err != nil {
		return nil, err
	}
	// Such a model runs as one without a template, which it may not be.
	if err := tryChat(model); errors.Is(err, os.ErrNotExist) {
		(&console{stderr: progress}).notef("warning: %s has no tokenizer_config.json, and so no chat template", f.name)
	}
	return model, nil
}

func tryChat(model decode.Model) error {
	_, err := model.Tokenizer().EncodeChat([]decode.Message{{Role: decode.User, Content: "Hello"}})
	return err
}

// withModel loads a model for the time of a call to use.
func (a *app) withModel(ctx context.Context, f modelFlags, use func(decode.Model) error) error {
	model, err := a.load(ctx, f, a.stderr)
	if err != nil {
		return errors.Join(err, ctx.Err())
	}
	return errors.Join(use(model), model.Close())
}

// hasChatTemplate is true of a broken template too, so that its error is seen, and of a server.
func hasChatTemplate(model decode.Model) bool {
	return !errors.Is(tryChat(model), tokenizer.ErrNoChatTemplate)
}
