package decode

import (
	"context"
	"iter"

	"github.com/flangeway/flangeway/decode/internal/typed"
)

// A Partial is a typed answer as far as it has come.
type Partial[T any] struct {
	// Value has what is written so far, and zero values for the rest. What Final does not
	// list may still grow, change or go.
	Value T

	// Final holds the JSON Pointers of the values that are whole, and will stay as they are.
	Final map[string]bool

	// Text is the start of the answer's text that will not be taken back. It only grows.
	Text string

	Answer *Answer[T] // set on the last one only
}

// AskStream is [Ask] as an iterator. An error ends the stream, but [ErrCutShort] comes with the
// last partial. Under [Validate], nothing is final before that. Nor is it on a server, where
// [ErrRestart] comes between attempts, and takes back the partials so far.
//
// The model runs only while the loop asks for more, so leaving the loop early leaves nothing behind.
func AskStream[T any](ctx context.Context, model Model, prompt Prompt, opts ...Option) iter.Seq2[Partial[T], error] {
	r := Request{Prompt: prompt, Options: opts}
	if s, ok := serverOf(model); ok {
		return askStreamFrom[T](ctx, s, r)
	}
	return func(yield func(Partial[T], error) bool) {
		c := newCall[T](ctx, model, r)
		defer c.stop()
		var shown progress
		for ; !c.isOver(); serve(ctx, model, []*task{&c.task}) {
			now := c.progress()
			if now == shown {
				continue
			}
			shown = now
			value, ok := typed.ReadPrefix[T](c.question, now.text)
			if ok && !yield(Partial[T]{Value: value, Final: c.writer.pointersUpTo(now.final), Text: now.text[:now.final]}, nil) {
				return
			}
		}
		if c.err != nil && c.err != ErrCutShort {
			yield(Partial[T]{}, c.err)
			return
		}
		yield(Partial[T]{c.answer.Value, c.writer.pointersUpTo(len(c.answer.Text)), c.answer.Text, &c.answer}, c.err)
	}
}

// progress is what a stream has to show.
type progress struct {
	text  string
	final int // how much of the text will stay
}

func (c *call[T]) progress() progress {
	text := wholeCharacters(c.writer.settledText())
	final := len(text)
	if c.question.Has("Validate") {
		final = 0
	} else if c.question.IsJSON {
		final = min(final, len(wholeCharacters(c.writer.text[:c.writer.final])))
	}
	return progress{string(text), final}
}
