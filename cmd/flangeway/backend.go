package main

import (
	"context"
	"encoding/json"
	"iter"

	"github.com/flangeway/flangeway/decode"
)

// A backend generates texts, in this process or on a server.
type backend interface {
	hasChatTemplate() bool

	// A typed request is for [decode.Ask].
	stream(ctx context.Context, r decode.Request, typed bool) iter.Seq2[piece, error]
	batch(ctx context.Context, requests []decode.Request, typed bool) iter.Seq2[int, answer]
}

// checkBackend leaves the name of a server's model alone, since it may be a path there.
func (r *runner) checkBackend(ctx context.Context) error {
	if err := r.server.check(ctx); err != nil || r.server.url != "" {
		return err
	}
	return r.model.check()
}

// withBackend calls use with the backend of the flags, and with a context that Ctrl-C cancels.
func (r *runner) withBackend(ctx context.Context, use func(context.Context, backend) error) error {
	ctx, stop := interruptible(ctx)
	defer stop()
	if r.server.url == "" {
		return r.withModel(ctx, r.model, func(model decode.Model) error { return use(ctx, localBackend{model}) })
	}
	server, err := r.server.connect(ctx, r.model.name)
	if err != nil {
		return err
	}
	return use(ctx, remoteBackend{server, isTerminal(r.stdout)})
}

// An answer is a text, with what [decode.Ask] knows of it if its request was typed.
type answer = decode.Answer[json.RawMessage]

// A piece is a part of an answer's text. The last one has the answer.
type piece struct {
	text   string
	answer *answer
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
