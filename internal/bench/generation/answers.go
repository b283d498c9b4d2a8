//go:build native

package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/engines"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/bench/fewshot"
)

const (
	specTokens  = 96 // the default limit
	proseTokens = 48 // few enough that the answers end together, and the batch stays full
)

// specWorkload asks the questions as the example does.
func specWorkload(tokenizer decode.Tokenizer, registry *engines.Registry) (workload, error) {
	g, err := registry.Grammar(grammar.Strict())
	if err != nil {
		return workload{}, err
	}
	var chats [][]decode.Message
	for _, question := range questions {
		chats = append(chats, fewshot.Messages(registry, question))
	}
	return newWorkload(tokenizer, g, specTokens, chats)
}

// reportSpecs lets the four ways take turns, as [race] does.
func reportSpecs(ctx context.Context, w workload, dir string, p *peer, dtype string) error {
	var singly, batched, unconstrained, theirs lap
	withoutGrammar := func(ctx context.Context, model decode.Model) ([][]int, error) {
		return w.unconstrained(ctx, model, singly.answers)
	}
	for range *laps {
		if err := w.timeSinglyAndBatched(ctx, dir, &singly, &batched); err != nil {
			return err
		}
		if err := w.time(ctx, dir, withoutGrammar, &unconstrained); err != nil {
			return err
		}
		l, err := w.byPeer(p, dtype)
		if err != nil {
			return err
		}
		theirs.keepIfFaster(l)
	}
	w.printHeading("specs under the strict grammar")
	theirs.print("transformers "+dtype+", our masks", singly)
	unconstrained.print("flangeway, no grammar", singly)
	printBatchGain(singly, batched)
	fmt.Printf("  With the grammar, %.1fx the tokens a second without (target: 1.5x)\n", singly.speed()/unconstrained.speed())
	fmt.Printf("  A spec takes %.2f of the time of transformers (target: at most 0.33)\n", singly.elapsed.Seconds()/theirs.elapsed.Seconds())
	return nil
}

// reportProse measures batches where the grammar forces next to nothing. Most of
// a spec's tokens already share their passes, which leaves a batch less to gain.
func reportProse(ctx context.Context, tokenizer decode.Tokenizer, dir string) error {
	g, err := grammar.JSONSchema([]byte(`{"type": "string", "minLength": 150}`), grammar.Compact())
	if err != nil {
		return err
	}
	var chats [][]decode.Message
	for _, question := range questions {
		chats = append(chats, []decode.Message{{Role: decode.User, Content: question}})
	}
	w, err := newWorkload(tokenizer, g, proseTokens, chats)
	if err != nil {
		return err
	}
	var singly, batched lap
	for range *laps {
		if err := w.timeSinglyAndBatched(ctx, dir, &singly, &batched); err != nil {
			return err
		}
	}
	w.printHeading(fmt.Sprintf("JSON strings of at least 150 characters and at most %d tokens", proseTokens))
	printBatchGain(singly, batched)
	return nil
}

func (w workload) timeSinglyAndBatched(ctx context.Context, dir string, singly, batched *lap) error {
	if err := w.time(ctx, dir, w.singly, singly); err != nil {
		return err
	}
	return w.time(ctx, dir, w.batched, batched)
}

func (w workload) printHeading(answers string) {
	n, cached := len(w.prompts), len(slices.Concat(w.prefixes...))
	fmt.Printf("\n%d %s, greedy, best of %d\n", n, answers, *laps)
	fmt.Printf("On average %d tokens of a prompt are cached, and reading the other %d is timed\n",
		cached/n, (len(slices.Concat(w.prompts...))-cached)/n)
	fmt.Printf("  %-34s %8s %8s %8s   %s\n", "", "s each", "tokens", "tokens/s", "same as one at a time")
}

func (l lap) print(name string, singly lap) {
	n := len(l.answers)
	fmt.Printf("  %-34s %8.3f %8d %8.1f   %d of %d\n", name, l.elapsed.Seconds()/float64(n), l.tokens(), l.speed(), l.agreement(singly), n)
}

func printBatchGain(singly, batched lap) {
	singly.print("flangeway, one at a time", singly)
	batched.print("flangeway, one batch", singly)
	fmt.Printf("  In a batch, %.1fx the tokens a second of one at a time (target: 2.5x)\n", batched.speed()/singly.speed())
}
