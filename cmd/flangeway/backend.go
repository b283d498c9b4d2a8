package main

import (
	"context"
	"encoding/json"
	"errors"
	"iter"

	"github.com/flangeway/flangeway/decode"
)

// checkBackend leaves the name of a server's model alone, since it may be a path there.
func (r *runner) checkBackend(ctx context.Context) error {
	if err := r.server.check(ctx); err != nil || r.server.url != "" {
		return err
	}
	return r.model.check()
}

// withBackend calls use with the model of the flags, in this process or on a server, and with a context that Ctrl-C cancels.
func (r *runner) withBackend(ctx context.Context, use func(context.Context, decode.Model) error) error {
	ctx, stop := interruptible(ctx)
	defer stop()
	if r.server.url == "" {
		return r.withModel(ctx, r.model, func(model decode.Model) error { return use(ctx, model) })
	}
	server, err := r.server.connect(ctx, r.model.name)
	if err != nil {
		return err
	}
	if err = use(ctx, server); errors.Is(err, errors.ErrUnsupported) {
		return usageError{err}
	}
	return err
}

// An answer is a text, with what [decode.Ask] knows of it if its request was typed.
type answer = decode.Answer[json.RawMessage]

// A piece is a part of an answer's text. The last one has the answer.
type piece struct {
	text   string
	answer *answer
}

// stream yields the answer to a request as it comes. A typed request is for [decode.Ask].
func stream(ctx context.Context, model decode.Model, r decode.Request, typed bool) iter.Seq2[piece, error] {
	if typed {
		return piecesOfPartials(decode.AskStream[json.RawMessage](ctx, model, r.Prompt, append(r.Options, decode.WithGrammar(r.Grammar))...))
	}
	return piecesOfChunks(decode.Stream(ctx, model, r.Prompt, r.Grammar, r.Options...))
}

// batch yields the answers to requests as they end.
func batch(ctx context.Context, model decode.Model, requests []decode.Request, typed bool) iter.Seq2[int, answer] {
	if typed {
		return decode.AskBatch[json.RawMessage](ctx, model, requests)
	}
	return answersOf(decode.Batch(ctx, model, requests))
}

// whole yields an answer in one piece, for a reader who cannot see an attempt taken back.
func whole(pieces iter.Seq2[piece, error]) iter.Seq2[piece, error] {
	return func(yield func(piece, error) bool) {
		for p, err := range pieces {
			if p.answer != nil {
				yield(piece{p.answer.Text, p.answer}, err)
			} else if err != nil && err != decode.ErrRestart {
				yield(piece{}, err)
			}
		}
	}
}

func piecesOfChunks(chunks iter.Seq2[decode.Chunk, error]) iter.Seq2[piece, error] {
	return func(yield func(piece, error) bool) {
		for chunk, err := range chunks {
			p := piece{text: chunk.Text}
			if chunk.Result != nil {
				p.answer = &answer{Result: *chunk.Result}
			}
			if !yield(p, err) {
				return
			}
		}
	}
}

func piecesOfPartials(partials iter.Seq2[decode.Partial[json.RawMessage], error]) iter.Seq2[piece, error] {
	return func(yield func(piece, error) bool) {
		sent := 0
		for partial, err := range partials {
			if err == decode.ErrCutShort {
				err = nil // the result says so too
			}
			// An error has no text, so after a server's restart the count starts again.
			p := piece{partial.Text[min(sent, len(partial.Text)):], partial.Answer}
			sent = len(partial.Text)
			if (p != piece{} || err != nil) && !yield(p, err) {
				return
			}
		}
	}
}

func answersOf(outcomes iter.Seq2[int, decode.Outcome]) iter.Seq2[int, answer] {
	return func(yield func(int, answer) bool) {
		for i, o := range outcomes {
			if !yield(i, answer{Result: o.Result, Err: o.Err}) {
				return
			}
		}
	}
}
