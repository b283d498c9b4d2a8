// Package decode runs a language model under a grammar.
//
// [Generate] is the loop. At each step it asks a [Model] for logits, keeps the
// best tokens that the grammar allows, draws one, and stops when the text is
// done. Package torch has a Model that runs on libtorch, and package decodetest
// a scripted one for tests.
package decode

import (
	"context"
	"errors"
	"fmt"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/grammar"
)

// A Result is a finished generation.
type Result struct {
	Text   string // complete under the grammar
	Tokens []int  // as generated, with the end token if the model wrote one
}

// Generate continues the prompt with a text that is complete under g. It stops
// as soon as nothing can be added to the text, or when the model writes an end
// token, which it can do only where the text is complete.
//
// It never returns an incomplete text as a result. If the tokens run out, the
// error is an [*UnfinishedError] with the text so far.
func Generate(ctx context.Context, model Model, prompt Prompt, g *grammar.Grammar, opts ...Option) (Result, error) {
	if model == nil || model.Tokenizer() == nil {
		return Result{}, errors.New("decode: the model or its tokenizer is nil")
	}
	o, err := newOptions(g, opts)
	if err != nil {
		return Result{}, err
	}
	vocabulary := model.Tokenizer().Vocabulary()
	c, err := constraint.New(g, vocabulary)
	if err != nil {
		return Result{}, err
	}
	sequence, err := prompt.encode(model.Tokenizer())
	if err != nil {
		return Result{}, err
	}
	start, limit := len(sequence), o.maxTokens
	if size := model.ContextLength(); size > 0 {
		if start >= size {
			return Result{}, fmt.Errorf("%w: its %d tokens leave no room in a context of %d", ErrPromptTooLong, start, size)
		}
		limit = min(limit, size-start)
	}

	var text []byte
	matcher, sampler := c.Start(), newSampler(o)
	for !matcher.Done() {
		if len(sequence)-start == limit {
			return Result{}, &UnfinishedError{Text: string(text), Limit: limit}
		}
		logits, err := score(ctx, model, sequence)
		if err != nil {
			return Result{}, err
		}
		kept, err := matcher.TopK(logits, o.topK)
		if err != nil {
			return Result{}, fmt.Errorf("decode: after %q: %w", text, err)
		}
		token := sampler.draw(kept, logits)
		if err := matcher.Accept(token); err != nil {
			return Result{}, fmt.Errorf("decode: after %q: %w", text, err)
		}
		sequence = append(sequence, token)
		text = append(text, vocabulary.Piece(token)...)
	}
	return Result{Text: string(text), Tokens: sequence[start:]}, nil
}

// score returns the model's logits for the token after sequence.
func score(ctx context.Context, model Model, sequence []int) ([]float32, error) {
	if err := ctx.Err(); err != nil {
		return nil, fmt.Errorf("decode: %w", err)
	}
	rows, err := model.Logits(ctx, [][]int{sequence})
	if err != nil {
		return nil, fmt.Errorf("decode: %w", err)
	}
	if len(rows) != 1 {
		return nil, fmt.Errorf("decode: the model returned %d rows of logits for one sequence", len(rows))
	}
	return rows[0], nil
}
