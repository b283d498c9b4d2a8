// Accuracy scores how often a model turns an astronomy question into exactly the
// right spec, with the prompt, grammar and options of examples/generate.
// `make accuracy` runs it, and docs/specs.md has the results. It also exports the
// questions for `make profile`.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/torch"
	"github.com/flangeway/flangeway/engines"
	"github.com/flangeway/flangeway/engines/astro"
	"github.com/flangeway/flangeway/grammar"
)

var (
	modelName  = flag.String("model", "HuggingFaceTB/SmolLM2-360M-Instruct", "a model's folder or hub name")
	set        = flag.String("set", "held-out", "which questions to ask: tuning or held-out")
	unforced   = flag.Bool("unforced", false, "ask the model for forced tokens too")
	listMisses = flag.Bool("misses", false, "list the wrong answers")
	exportDir  = flag.String("export", "", "run no model, but write the inputs of flangeway profile to this folder")
	count      = flag.Int("count", 0, "export only so many questions")
)

func main() {
	flag.Parse()
	if err := run(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, "accuracy:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) error {
	questions, err := readQuestions(*set)
	if err != nil {
		return err
	}
	if *exportDir != "" {
		return export(*exportDir, questions, *count)
	}
	model, err := torch.Load(ctx, *modelName, torch.Progress(os.Stderr))
	if err != nil {
		return err
	}
	defer model.Close()

	opts, misses := []decode.Option{decode.FinishWithinLimit()}, io.Discard
	if *unforced {
		opts = append(opts, decode.NoForcedTokens())
	}
	if *listMisses {
		misses = os.Stdout
	}
	s, err := examine(ctx, model, questions, misses, opts...)
	if err != nil {
		return err
	}
	fmt.Printf("%s, %s: %v\n", *modelName, *set, s)
	return nil
}

// examine puts the questions to the model, and writes its wrong answers to misses.
func examine(ctx context.Context, model decode.Model, questions []question, misses io.Writer, opts ...decode.Option) (score, error) {
	registry, err := engines.New(astro.Sims()...)
	if err != nil {
		return score{}, err
	}
	g, err := registry.Grammar(grammar.Strict())
	if err != nil {
		return score{}, err
	}
	requests := make([]decode.Request, len(questions))
	for i, q := range questions {
		requests[i] = decode.Request{Prompt: registry.Prompt(q.Text), Grammar: g, Options: opts}
	}

	var s score
	for i, outcome := range decode.Batch(ctx, model, requests) {
		q := questions[i]
		if outcome.Err != nil {
			return score{}, fmt.Errorf("%q: %w", q.Text, outcome.Err)
		}
		label, err := registry.Validate(string(q.Spec))
		if err != nil {
			return score{}, fmt.Errorf("the label of %q: %w", q.Text, err)
		}
		answer, err := registry.Validate(outcome.Text)
		if err != nil {
			return score{}, fmt.Errorf("the answer to %q: %w", q.Text, err)
		}
		s.longestPrompt = max(s.longestPrompt, outcome.PromptTokens)
		if !s.add(label, answer) {
			fmt.Fprintf(misses, "%s\n  got  %s\n  want %s\n", q.Text, outcome.Text, q.Spec)
		}
	}
	return s, nil
}
