//go:build native

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"time"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/engines"
)

// steps is how many tokens are timed. The one before them is not, since its
// time is that of reading the prompt.
const steps = 64

// A generation is the outcome of greedy decoding without a grammar.
type generation struct {
	DType   string
	Tokens  []int
	Seconds float64
}

func (g generation) speed() float64 { return steps / g.Seconds }

func reportThroughput(ctx context.Context, model decode.Model, dir string, registry *engines.Registry) error {
	for _, messages := range [][]decode.Message{
		{{Role: decode.User, Content: "Write a long story about a comet."}},
		fewShot(registry, questions[0]),
	} {
		prompt, err := model.Tokenizer().EncodeChat(messages)
		if err != nil {
			return err
		}
		ours, err := generate(ctx, model, prompt)
		if err != nil {
			return err
		}
		peer, err := askPeer(ctx, dir, prompt)
		if err != nil {
			return err
		}

		fmt.Printf("\nTokens a second after a prompt of %d, greedy, no grammar\n", len(prompt))
		fastest := 0.0
		for _, g := range peer.Generations {
			fastest = max(fastest, g.speed())
			fmt.Printf("  %-32s %6.1f   same tokens as ours: %t\n",
				"transformers "+peer.Version+" "+g.DType, g.speed(), slices.Equal(g.Tokens, ours.Tokens))
		}
		fmt.Printf("  %-32s %6.1f   %.1fx the best of them (target: 2x)\n", "flangeway", ours.speed(), ours.speed()/fastest)
	}
	return nil
}

func generate(ctx context.Context, model decode.Model, prompt []int) (generation, error) {
	var sequence []int
	elapsed, err := best(func() (time.Duration, error) {
		sequence = slices.Clone(prompt)
		var start time.Time
		for step := range 1 + steps {
			rows, err := model.Logits(ctx, [][]int{sequence})
			if err != nil {
				return 0, err
			}
			sequence = append(sequence, slices.Index(rows[0], slices.Max(rows[0])))
			if step == 0 {
				start = time.Now()
			}
		}
		return time.Since(start), nil
	})
	return generation{Tokens: sequence[len(prompt):], Seconds: elapsed.Seconds()}, err
}

type peerReport struct {
	Version     string
	Generations []generation
}

func askPeer(ctx context.Context, dir string, prompt []int) (report peerReport, err error) {
	request, err := json.Marshal(map[string]any{
		"model": dir, "prompt": prompt, "steps": steps, "rounds": *rounds, "threads": runtime.GOMAXPROCS(0),
	})
	if err != nil {
		return report, err
	}
	cmd := exec.CommandContext(ctx, *python, "scripts/peer_generate.py")
	cmd.Stdin, cmd.Stderr = bytes.NewReader(request), os.Stderr
	answer, err := cmd.Output()
	if err != nil {
		return report, fmt.Errorf("running transformers: %w", err)
	}
	err = json.Unmarshal(answer, &report)
	return report, err
}
