package remote

import (
	"cmp"
	"context"
	"fmt"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/internal/typed"
	"github.com/flangeway/flangeway/decode/remote/internal/translate"
	"github.com/flangeway/flangeway/grammar"
)

// A generation is a call for a text under a grammar.
type generation struct {
	call
	judge      judge
	sent       translate.Constraint // zero if the server is held to nothing
	constraint fields
	watch      func(text string) bool // may be nil

	mistake *mistake // of the last attempt
	tokens  []token  // of the last attempt, if their probabilities were asked for
}

func newGeneration(s *Server, r decode.Request) (*generation, error) {
	c, err := newCall(s, r.Prompt, r.Grammar, r.Options)
	if err != nil {
		return nil, err
	}
	g := &generation{call: c, judge: newJudge(cmp.Or(r.Grammar, typed.AnyText())), constraint: fields{}}
	if g.judge.exact == typed.AnyText() {
		return g, nil
	}
	if err := g.holdTo(r.Grammar); err != nil {
		return nil, fmt.Errorf("remote: the grammar cannot be sent: %w", err)
	}
	return g, nil
}

// holdTo asks the server to keep to a grammar, in all attempts.
func (g *generation) holdTo(held *grammar.Grammar) error {
	sent, err := g.server.translate(held)
	if err != nil {
		return err
	}
	constraint, err := g.server.grammarFields(sent, g.prompt.isChat())
	if err == nil {
		g.sent, g.constraint = sent, constraint
	}
	return err
}

func (g *generation) generate(ctx context.Context) (decode.Result, error) {
	return g.run(ctx, func(n int) (decode.Result, error) { return g.attempt(ctx, n) })
}

func (g *generation) attempt(ctx context.Context, n int) (decode.Result, error) {
	text := &textReader{g, g.judge.start(g.sent)}
	g.tokens = nil
	r, err := g.exchange(ctx, n, g.prompt.after(g.mistake), g.constraint, text)
	if err != nil {
		return decode.Result{}, err
	}
	isValid := text.end()
	if err := g.ending(r, text.valid(), isValid && text.isDone()); err != nil {
		return decode.Result{}, err
	}
	final, ok := text.final()
	if !isValid || !ok {
		return decode.Result{}, g.reject(text.candidate)
	}
	result := r.result(final)
	if text.isDone() {
		result.Stop = decode.StopDone
	}
	result.Captures, err = g.judge.exact.Captures(final)
	return result, err
}

// reject returns the error for a text, and keeps it for the next attempt's prompt.
func (g *generation) reject(text *candidate) error {
	g.mistake = text.mistake()
	return g.server.invalid(g.mistake)
}

// A textReader is the [reader] of a generation's attempt.
type textReader struct {
	generation *generation
	*candidate
}

func (t *textReader) add(d delta) error {
	t.generation.tokens = append(t.generation.tokens, d.tokens...)
	if !t.candidate.add(d.text) {
		return t.generation.reject(t.candidate)
	}
	return nil
}

func (t *textReader) show() bool { return t.generation.watch == nil || t.generation.watch(t.valid()) }
