//go:build native

package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/flangeway/flangeway/decode"
)

// steps is how many tokens are timed. The one before them is not, since its
// time is that of reading the prompt.
const steps = 32

var peerDTypes = []string{"float32", "bfloat16", "float16"}

// A generation is the outcome of greedy decoding.
type generation struct {
	Name    string
	Tokens  []int
	Speed   float64 // in tokens a second, after the first
	Seconds float64 // for all the tokens; only the peer reports it
}

func faster(a, b generation) generation {
	if a.Speed > b.Speed {
		return a
	}
	return b
}

// reportThroughput returns the dtype at which the peer was fastest.
func reportThroughput(ctx context.Context, model decode.Model, p *peer, prompt []int) (dtype string, err error) {
	ours, theirs, err := race(ctx, model, p, prompt)
	if err != nil {
		return "", err
	}
	fmt.Printf("\nTokens a second after a prompt of %d, greedy, no grammar\n", len(prompt))
	fastest := 0.0
	for i, g := range theirs {
		if g.Speed > fastest {
			fastest, dtype = g.Speed, peerDTypes[i]
		}
		fmt.Printf("  %-32s %7.1f   same tokens as ours: %t\n", g.Name, g.Speed, slices.Equal(g.Tokens, ours.Tokens))
	}
	fmt.Printf("  %-32s %7.1f   %.1fx the best of them (target: 2x)\n", ours.Name, ours.Speed, ours.Speed/fastest)
	return dtype, nil
}

// race returns the best round of each side. They take turns, so that a machine
// whose speed drifts treats them alike.
func race(ctx context.Context, model decode.Model, p *peer, prompt []int) (ours generation, theirs []generation, err error) {
	theirs = make([]generation, len(peerDTypes))
	for range *rounds {
		for i, dtype := range peerDTypes {
			g, err := p.generate(request{dtype, prompt, len(prompt) - 1, 1 + steps})
			if err != nil {
				return ours, nil, err
			}
			theirs[i] = faster(theirs[i], g)
		}
		g, err := generate(ctx, model, prompt, steps)
		if err != nil {
			return ours, nil, err
		}
		ours = faster(ours, g)
	}
	return ours, theirs, nil
}

// generate gains nothing from an earlier round: the model computes a sequence's
// last token whether or not it has seen it.
func generate(ctx context.Context, model decode.Model, prompt []int, steps int) (generation, error) {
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
	return generation{Name: "flangeway", Tokens: sequence[len(prompt):], Speed: float64(steps) / time.Since(start).Seconds()}, nil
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
