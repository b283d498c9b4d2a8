package main

import (
	"context"
	"os"

	"github.com/spf13/pflag"

	"github.com/flangeway/flangeway/decode/remote"
)

// keyVariable holds a server's key. As a flag, it would show in the list of processes.
const keyVariable = "FLANGEWAY_API_KEY"

// serverFlags choose a server to run the model.
type serverFlags struct {
	url, dialect string
	attempts     int

	given func(flag string) bool
}

func (f *serverFlags) register(flags *pflag.FlagSet) {
	f.given = flags.Changed
	flags.StringVar(&f.url, "server", "", "use the vLLM, SGLang, llama.cpp, Ollama or OpenAI server at `URL`, with the key in $"+keyVariable)
	flags.StringVar(&f.dialect, "dialect", "", "the server's `KIND`: vllm, sglang, sglang+flangeway, llamacpp, ollama or openai (default: ask it)")
	flags.IntVar(&f.attempts, "attempts", 3, "ask the server at most `N` times for one text")
}

// check finds what is wrong without asking the server.
func (f *serverFlags) check(ctx context.Context) error {
	if f.url == "" {
		return refuse(f.given, "needs --server", "dialect", "attempts")
	}
	if err := refuse(f.given, "does not apply with --server", "device", "precision", "context", "threads"); err != nil {
		return err
	}
	// With a model and a dialect, Connect makes no request.
	if _, err := remote.Connect(ctx, f.url, f.options(remote.Model("any"), remote.Speaks(remote.OpenAI))...); err != nil {
		return usageError{err}
	}
	return nil
}

// options appends those of the flags to some defaults.
func (f *serverFlags) options(opts ...remote.Option) []remote.Option {
	if f.dialect != "" {
		opts = append(opts, remote.Speaks(remote.Dialect(f.dialect)))
	}
	return append(opts, remote.Key(os.Getenv(keyVariable)), remote.Attempts(f.attempts))
}

func (f *serverFlags) connect(ctx context.Context, model string) (*remote.Server, error) {
	if !f.given("model") {
		model = "" // the default is a model to download
	}
	return remote.Connect(ctx, f.url, f.options(remote.Model(model))...)
}
