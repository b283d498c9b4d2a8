//go:build native

// Generation measures a real model: its tokens a second beside those of
// transformers, the time to a first answer and to a spec, what batches gain and
// what the constraint costs. `make bench` runs it from the root of the checkout.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"time"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/hub"
	"github.com/flangeway/flangeway/decode/torch"
	"github.com/flangeway/flangeway/engines"
	"github.com/flangeway/flangeway/engines/astro"
)

var (
	modelName = flag.String("model", "HuggingFaceTB/SmolLM2-135M-Instruct", "a model's folder or hub name")
	python    = flag.String("python", "python3", "an interpreter that has transformers")
	rounds    = flag.Int("rounds", 3, "how often to repeat each measurement; the best counts")
	laps      = flag.Int("laps", 2, "the same for the measurements that load the model afresh")
)

// Each question starts with another word, so none finds its start in the cache.
var questions = []string{
	"How fast does a satellite go at 420 km?",
	"At redshift 3, how old was the universe?",
	"What is the size of a black hole of 12 solar masses?",
	"Who wrote Hamlet?",
	"A planet is 5.2 AU from the Sun. How long is its year?",
	"Find the distance to a star with a parallax of 25 milliarcseconds.",
	"Give me the peak wavelength of a star at 9000 K.",
	"Plan a transfer from 1 AU to 1.52 AU.",
}

func main() {
	flag.Parse()
	if err := run(context.Background()); err != nil {
		fmt.Fprintln(os.Stderr, "generation:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) error {
	if *rounds < 1 || *laps < 1 {
		return fmt.Errorf("-rounds and -laps must be at least 1, not %d and %d", *rounds, *laps)
	}
	dir, err := hub.Fetch(ctx, *modelName, hub.Progress(os.Stderr))
	if err != nil {
		return err
	}
	registry, err := engines.New(astro.Sims()...)
	if err != nil {
		return err
	}
	fmt.Printf("%s, %d threads, best of %d\n", *modelName, runtime.GOMAXPROCS(0), *rounds)
	if err := reportFirstAnswer(ctx); err != nil {
		return err
	}
	model, err := torch.Load(ctx, dir)
	if err != nil {
		return err
	}
	defer model.Close()
	w, err := specWorkload(model.Tokenizer(), registry)
	if err != nil {
		return err
	}
	if err := compare(ctx, model, dir, w); err != nil {
		return err
	}
	if err := reportProse(ctx, model.Tokenizer(), dir); err != nil {
		return err
	}
	return reportConstraint(ctx, model, w)
}

// compare makes the measurements that need transformers.
func compare(ctx context.Context, model decode.Model, dir string, w workload) error {
	p, err := startPeer(ctx, dir)
	if err != nil {
		return err
	}
	defer p.close()
	short, err := model.Tokenizer().EncodeChat([]decode.Message{{Role: decode.User, Content: "Write a long story about a comet."}})
	if err != nil {
		return err
	}
	if _, err := reportThroughput(ctx, model, p, short); err != nil {
		return err
	}
	dtype, err := reportThroughput(ctx, model, p, w.prompts[0])
	if err != nil {
		return err
	}
	return reportSpecs(ctx, w, dir, p, dtype)
}

// reportFirstAnswer times the example from its start to its first line of output.
func reportFirstAnswer(ctx context.Context) error {
	elapsed, err := best(func() (time.Duration, error) {
		var answer firstWrite
		cmd := exec.CommandContext(ctx, "bin/generate", "--json", "--model", *modelName, questions[0])
		cmd.Stdout, cmd.Stderr = &answer, os.Stderr
		start := time.Now()
		if err := cmd.Run(); err != nil && answer.at.IsZero() {
			return 0, fmt.Errorf("bin/generate: %w", err)
		}
		return answer.at.Sub(start), nil
	})
	if err == nil {
		fmt.Printf("\nFrom starting bin/generate to its first answer: %.1f s (target: about 6)\n", elapsed.Seconds())
	}
	return err
}

// A firstWrite notes when it is first written to.
type firstWrite struct{ at time.Time }

func (w *firstWrite) Write(p []byte) (int, error) {
	if w.at.IsZero() {
		w.at = time.Now()
	}
	return len(p), nil
}

// best returns the shortest of several measurements: other processes only ever add time.
func best(measure func() (time.Duration, error)) (time.Duration, error) {
	var shortest time.Duration
	for round := range *rounds {
		elapsed, err := measure()
		if err != nil {
			return 0, err
		}
		if round == 0 || elapsed < shortest {
			shortest = elapsed
		}
	}
	return shortest, nil
}
