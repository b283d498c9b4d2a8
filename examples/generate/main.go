// Generate answers astronomy questions. A language model turns each question
// into a spec, and an engine computes the result.
//
//	generate "How fast does a satellite go at 420 km?"
//	generate --json < questions.txt
//	generate --server http://localhost:8000 "How old is the universe?"
//
// Each argument is a question. Without arguments, each line of standard input is.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"

	"github.com/flangeway/flangeway/decode"
)

func main() {
	var model modelFlags
	flag.StringVar(&model.name, "model", "", "a model's folder, or its hub `name` with an optional @revision (default "+defaultModel+", or the server's)")
	flag.StringVar(&model.device, "device", "", "run the model on this `device`: cpu, the default, or a GPU such as cuda:0")
	flag.StringVar(&model.server, "server", "", "use the vLLM, SGLang or llama.cpp server at this `URL`, with the key in $FLANGEWAY_API_KEY")
	asJSON := flag.Bool("json", false, "print one line of JSON for each question")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: generate [flags] [QUESTION...]\n\nWithout questions, it reads one from each line of standard input.")
		flag.PrintDefaults()
	}
	args := parseFlags(flag.CommandLine, os.Args[1:])

	if err := run(context.Background(), model, args, *asJSON); err != nil {
		fmt.Fprintln(os.Stderr, "generate:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, flags modelFlags, args []string, asJSON bool) error {
	return flags.with(ctx, func(model decode.Model, opts ...decode.Option) error {
		a, err := newAnswerer(model, opts...)
		if err != nil {
			return err
		}
		return answerAll(ctx, a, questions(args, os.Stdin), os.Stdout, asJSON)
	})
}

// parseFlags returns the questions. Unlike flags.Parse it also finds the flags
// that follow one, which would otherwise be put to the model.
func parseFlags(flags *flag.FlagSet, args []string) (questions []string) {
	for flags.Parse(args) == nil && flags.NArg() > 0 {
		if used := len(args) - flags.NArg(); used > 0 && args[used-1] == "--" {
			return append(questions, flags.Args()...)
		}
		questions, args = append(questions, flags.Arg(0)), flags.Args()[1:]
	}
	return questions
}
