// Generate answers astronomy questions. A language model turns each question
// into a spec, and an engine computes the result.
//
//	generate "How fast does a satellite go at 420 km?"
//	generate --json < questions.txt
//
// Each argument is a question. Without arguments, each line of standard input is.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"

	"github.com/flangeway/flangeway/decode/torch"
)

func main() {
	name := flag.String("model", "HuggingFaceTB/SmolLM2-360M-Instruct", "a model's folder, or its hub `name` with an optional @revision")
	asJSON := flag.Bool("json", false, "print one line of JSON for each question")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: generate [flags] [QUESTION...]\n\nWithout questions, it reads one from each line of standard input.")
		flag.PrintDefaults()
	}
	args := parseFlags(flag.CommandLine, os.Args[1:])

	if err := run(context.Background(), *name, args, *asJSON); err != nil {
		fmt.Fprintln(os.Stderr, "generate:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, name string, args []string, asJSON bool) error {
	model, err := torch.Load(ctx, name, torch.Progress(os.Stderr))
	if err != nil {
		return err
	}
	defer model.Close()
	a, err := newAnswerer(model)
	if err != nil {
		return err
	}
	return answerAll(ctx, a, questions(args, os.Stdin), os.Stdout, asJSON)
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
