//go:build native

package main

import (
	"context"
	"slices"
	"time"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/torch"
	"github.com/flangeway/flangeway/grammar"
)

// A workload is some questions to answer under a grammar. Every way of doing so
// starts from token ids, with the prefixes and nothing else in its cache, so its
// time is that of reading the questions and writing the answers.
type workload struct {
	grammar    *grammar.Grammar
	constraint *constraint.Constraint
	vocabulary *constraint.Vocabulary
	limit      int // in tokens, for each answer
	prompts    [][]int
	prefixes   [][]int // what each prompt has before its question
}

// newWorkload takes conversations that end in their question.
func newWorkload(tokenizer decode.Tokenizer, g *grammar.Grammar, limit int, chats [][]decode.Message) (w workload, err error) {
	w.grammar, w.vocabulary, w.limit = g, tokenizer.Vocabulary(), limit
	if w.constraint, err = constraint.New(g, w.vocabulary); err != nil {
		return w, err
	}
	for _, chat := range chats {
		prompt, err := tokenizer.EncodeChat(chat)
		if err != nil {
			return w, err
		}
		unasked, err := tokenizer.EncodeChat(slices.Concat(chat[:len(chat)-1], []decode.Message{{Role: decode.User}}))
		if err != nil {
			return w, err
		}
		n := 0
		for n < min(len(prompt), len(unasked)) && prompt[n] == unasked[n] {
			n++
		}
		w.prompts, w.prefixes = append(w.prompts, prompt), append(w.prefixes, prompt[:n])
	}
	return w, nil
}

// A lap is the answers to all the questions, and the time that they took.
type lap struct {
	answers [][]int
	elapsed time.Duration
}

func (l lap) tokens() int { return len(slices.Concat(l.answers...)) }

func (l lap) speed() float64 { return float64(l.tokens()) / l.elapsed.Seconds() }

func (l *lap) keepIfFaster(other lap) {
	if l.answers == nil || other.elapsed < l.elapsed {
		*l = other
	}
}

// agreement counts the questions that both laps answered alike.
func (l lap) agreement(other lap) (same int) {
	for i, answer := range l.answers {
		if slices.Equal(answer, other.answers[i]) {
			same++
		}
	}
	return same
}

// A way answers all the questions of a workload.
type way func(context.Context, decode.Model) (answers [][]int, err error)

// time keeps the lap in best if it is faster. It loads the model afresh, since one
// that had answered before would find the questions and the answers in its cache.
func (w workload) time(ctx context.Context, dir string, answer way, best *lap) error {
	model, err := torch.Load(ctx, dir)
	if err != nil {
		return err
	}
	defer model.Close()
	if _, err := model.Logits(ctx, w.prefixes); err != nil {
		return err
	}
	start := time.Now()
	answers, err := answer(ctx, model)
	if err == nil {
		best.keepIfFaster(lap{answers, time.Since(start)})
	}
	return err
}

func (w workload) options() []decode.Option {
	return []decode.Option{decode.MaxTokens(w.limit), decode.FinishWithinLimit()}
}

func (w workload) singly(ctx context.Context, model decode.Model) (answers [][]int, err error) {
	for _, prompt := range w.prompts {
		result, err := decode.Generate(ctx, model, decode.Tokens(prompt...), w.grammar, w.options()...)
		if err != nil {
			return nil, err
		}
		answers = append(answers, result.Tokens)
	}
	return answers, nil
}

func (w workload) batched(ctx context.Context, model decode.Model) ([][]int, error) {
	requests, answers := make([]decode.Request, len(w.prompts)), make([][]int, len(w.prompts))
	for i, prompt := range w.prompts {
		requests[i] = decode.Request{Prompt: decode.Tokens(prompt...), Grammar: w.grammar, Options: w.options()}
	}
	for i, outcome := range decode.Batch(ctx, model, requests) {
		if outcome.Err != nil {
			return nil, outcome.Err
		}
		answers[i] = outcome.Tokens
	}
	return answers, nil
}

// unconstrained writes as many tokens for each question as its spec has.
func (w workload) unconstrained(ctx context.Context, model decode.Model, specs [][]int) (answers [][]int, err error) {
	for i, prompt := range w.prompts {
		g, err := generate(ctx, model, prompt, len(specs[i])-1)
		if err != nil {
			return nil, err
		}
		answers = append(answers, g.Tokens)
	}
	return answers, nil
}

func (w workload) byPeer(p *peer, dtype string) (l lap, err error) {
	for i, prompt := range w.prompts {
		g, err := p.follow(w.constraint.Start(), w.vocabulary.NewMask(), request{dtype, prompt, len(w.prefixes[i]), w.limit})
		if err != nil {
			return l, err
		}
		l.answers, l.elapsed = append(l.answers, g.Tokens), l.elapsed+time.Duration(g.Seconds*float64(time.Second))
	}
	return l, nil
}
