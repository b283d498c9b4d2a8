// Package decode runs a language model under a grammar.
//
// At each step the loop asks a [Model] for logits, keeps the best tokens that the
// grammar allows, and draws one. Tokens that the grammar leaves no choice about are
// not asked for. [Generate] returns the text, [Stream] yields it as it comes,
// and [Batch] runs many prompts together.
//
// [Ask] returns a Go value, and weighs whole values to get it right. [AskStream] and
// [AskBatch] are its other forms, and [Classify] gives the probability of each of some labels.
//
// [AskTools] returns a model's calls of some tools, and [RunTools] runs them until it has an answer.
//
// Package local has the Models that run in this process, package remote one on a server,
// and package decodetest a scripted one for tests.
package decode

import (
	"context"
	"iter"

	"github.com/flangeway/flangeway/grammar"
)

// Generate continues the prompt with a text that is complete under g. It stops
// as soon as nothing can be added to the text, or when the model writes an end
// token, which it can do only where the text is complete. A nil grammar allows any text.
//
// It never returns an incomplete text as a result. If the tokens run out, the
// error is an [*UnfinishedError] with the text so far; [FinishWithinLimit] keeps
// that from happening.
func Generate(ctx context.Context, model Model, prompt Prompt, g *grammar.Grammar, opts ...Option) (Result, error) {
	r := Request{Prompt: prompt, Grammar: g, Options: opts}
	if s, ok := serverOf(model); ok {
		return s.Generate(ctx, r, nil)
	}
	gen := start(ctx, model, r)
	for !gen.isOver() {
		step(ctx, model, []*generation{gen})
	}
	return gen.result()
}

// A Chunk is a part of a text as it is generated.
type Chunk struct {
	Text   string  // whole characters
	Result *Result // set on the last chunk only
}

// Stream is [Generate] as an iterator. The chunks' texts add up to the result's,
// and nothing that was yielded is ever taken back. An error ends the stream.
//
// The model runs only while the loop asks for more, and in the caller's goroutine,
// so leaving the loop early leaves nothing behind.
//
// Only a server may have to take its text back. The stream then yields [ErrRestart], and goes on.
func Stream(ctx context.Context, model Model, prompt Prompt, g *grammar.Grammar, opts ...Option) iter.Seq2[Chunk, error] {
	r := Request{Prompt: prompt, Grammar: g, Options: opts}
	if s, ok := serverOf(model); ok {
		return streamFrom(ctx, s, r)
	}
	return func(yield func(Chunk, error) bool) {
		gen, sent := start(ctx, model, r), 0
		for ; !gen.ended; step(ctx, model, []*generation{gen}) {
			if text := wholeCharacters(gen.settledText()); len(text) > sent {
				if !yield(Chunk{Text: string(text[sent:])}, nil) {
					return
				}
				sent = len(text)
			}
			if gen.err != nil {
				break
			}
		}
		if result, err := gen.result(); err != nil {
			yield(Chunk{}, err)
		} else {
			yield(Chunk{result.Text[sent:], &result}, nil)
		}
	}
}
