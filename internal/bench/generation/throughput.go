//go:build native

package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/engines"
)

// steps is how many tokens are timed. The one before them is not, since its
// time is that of reading the prompt.
const steps = 32

var peerDTypes = []string{"float32", "bfloat16", "float16"}

// A generation is the outcome of greedy decoding without a grammar.
type generation struct {
	Name   string
	Tokens []int
	Speed  float64 // in tokens a second
}

func faster(a, b generation) generation {
	if a.Speed > b.Speed {
		return a
	}
	return b
}

func reportThroughput(ctx context.Context, model decode.Model, dir string, registry *engines.Registry) error {
	p, err := startPeer(ctx, dir)
	if err != nil {
		return err
	}
	defer p.close()
	for _, messages := range [][]decode.Message{
		{{Role: decode.User, Content: "Write a long story about a comet."}},
		fewShot(registry, questions[0]),
	} {
		prompt, err := model.Tokenizer().EncodeChat(messages)
		if err != nil {
			return err
		}
		ours, theirs, err := race(ctx, model, p, prompt)
		if err != nil {
			return err
		}
		fmt.Printf("\nTokens a second after a prompt of %d, greedy, no grammar\n", len(prompt))
		var fastest generation
		for _, g := range theirs {
			fastest = faster(fastest, g)
			fmt.Printf("  %-32s %7.1f   same tokens as ours: %t\n", g.Name, g.Speed, slices.Equal(g.Tokens, ours.Tokens))
		}
		fmt.Printf("  %-32s %7.1f   %.1fx the best of them (target: 2x)\n", ours.Name, ours.Speed, ours.Speed/fastest.Speed)
	}
	return nil
}

// race returns the best round of each side. They take turns, so that a machine
// whose speed drifts treats them alike.
func race(ctx context.Context, model decode.Model, p *peer, prompt []int) (ours generation, theirs []generation, err error) {
	theirs = make([]generation, len(peerDTypes))
	for range *rounds {
		for i, dtype := range peerDTypes {
			g, err := p.generate(prompt, dtype)
			if err != nil {
				return ours, nil, err
			}
			theirs[i] = faster(theirs[i], g)
		}
		g, err := generate(ctx, model, prompt)
		if err != nil {
			return ours, nil, err
		}
		ours = faster(ours, g)
	}
	return ours, theirs, nil
}

// generate gains nothing from an earlier round: the model computes a sequence's
// last token whether or not it has seen it.
func generate(ctx context.Context, model decode.Model, prompt []int) (generation, error) {
	sequence := slices.Clone(prompt)
	var start time.Time
	for step := range 1 + steps {
		rows, err := model.Logits(ctx, [][]int{sequence})
		if err != nil {
			return generation{}, err
		}
		sequence = append(sequence, argmax(rows[0]))
		if step == 0 {
			start = time.Now()
		}
	}
	return generation{"flangeway", sequence[len(prompt):], steps / time.Since(start).Seconds()}, nil
}

func argmax(logits []float32) int {
	best, top := 0, logits[0]
	for token, score := range logits {
		if score > top {
			best, top = token, score
		}
	}
	return best
}
