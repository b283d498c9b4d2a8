package decode

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/decode/internal/guess"
	"github.com/flangeway/flangeway/decode/internal/search"
	"github.com/flangeway/flangeway/decode/internal/typed"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/earley"
	"github.com/flangeway/flangeway/internal/machine/jsonmachine"
	"github.com/flangeway/flangeway/internal/request"
	"github.com/flangeway/flangeway/internal/request/observe"
)

// The loop has two halves that take turns. advance does all that needs no model: it
// appends forced tokens (forced.go), sees whether the text is done or the limit is reached,
// and fills the mask. step then asks the model, for one generation or a batch of them, and
// draws a token for each (step.go, sample.go), or several if it has guessed them (draft.go).
// Either half may take tokens back, to stay within the limit or to leave a dead end (fallback.go).

// A generation is one request on its way. Between calls of the model it is either
// over, or waiting for the logits after its sequence with its mask filled.
type generation struct {
	options
	ctx        context.Context // the request's own; may be nil
	grammar    *grammar.Grammar
	tokenizer  Tokenizer
	vocabulary *constraint.Vocabulary
	ends       []int // the vocabulary's end tokens
	constraint *constraint.Constraint
	matcher    *constraint.Matcher
	mask       constraint.Mask
	sampler    sampler

	sequence   []int // the prompt and the tokens so far
	prompt     int   // the prompt's length
	limit      int   // on the generated tokens
	mayDeadEnd bool
	text       []byte
	starts     []int // where in the text each generated token starts
	choices    []choice
	fallback   fallback
	quoting    *jsonmachine.Machine // the grammar's, if it has quotations
	guesser    *guess.Guesser
	seen       int    // the length of the sequence whose logits were used last
	stops      []stop // of the last pass, from the one that was used last
	backtracking

	began     time.Time
	steps     int
	cutShort  bool
	wantsMore bool // the text is complete at the limit, and the model would not end it
	ended     bool
	err       error
}

// A choice is a token that the model chose.
type choice struct {
	at      int // among the generated tokens
	logProb float64
}

func start(ctx context.Context, model Model, r Request) *generation {
	g := &generation{ctx: r.Context, began: time.Now()}
	if !g.stopIfCancelled(ctx) {
		g.err = g.prepare(model, r)
	}
	g.advance()
	return g
}

func (g *generation) prepare(model Model, r Request) (err error) {
	if model == nil || model.Tokenizer() == nil {
		return errors.New("decode: the model or its tokenizer is nil")
	}
	if g.options, err = request.NewOptions(r.Grammar, r.Options); err != nil {
		return err
	}
	if r.Grammar == nil {
		r.Grammar = typed.AnyText()
	}
	g.grammar, g.tokenizer = r.Grammar, model.Tokenizer()
	g.vocabulary = g.tokenizer.Vocabulary()
	if g.constraint, err = constraint.New(r.Grammar, g.vocabulary, constraint.MaxRollback(search.Reach)); err != nil {
		return err
	}
	if g.sequence, err = r.Prompt.encode(g.tokenizer); err != nil {
		return err
	}
	g.Observer.Begin(g.sequence, r.Grammar)
	g.prompt, g.limit = len(g.sequence), g.MaxTokens
	if size := model.ContextLength(); size > 0 {
		if g.prompt >= size {
			return fmt.Errorf("%w: its %d tokens leave no room in a context of %d", ErrPromptTooLong, g.prompt, size)
		}
		g.limit = min(g.limit, size-g.prompt)
	}
	g.ends = g.vocabulary.EndTokens()
	g.matcher, g.mask, g.sampler = g.constraint.Start(), g.vocabulary.NewMask(), newSampler(g.options)
	g.guesser = newGuesser(machine.Of(r.Grammar).Machine, g.sequence, g.vocabulary)
	if m, ok := machine.Of(r.Grammar).Machine.(*jsonmachine.Machine); ok && m.Schema.HasQuotations() {
		g.quoting = m
	}
	g.mayDeadEnd = !g.Finish && r.Grammar.MayDeadEnd()
	if err := g.lookAhead(); err != nil {
		return fmt.Errorf("decode: %w", err)
	}
	return nil
}

func (g *generation) tokens() []int { return g.sequence[g.prompt:] }
func (g *generation) count() int    { return len(g.sequence) - g.prompt }
func (g *generation) isOver() bool  { return g.ended || g.err != nil }

func (g *generation) fail(err error) {
	g.err = fmt.Errorf("decode: after %q: %w", machine.Ending(string(g.text)), err)
}

func (g *generation) stopIfCancelled(ctx context.Context) bool {
	if err := cancelled(ctx, g.ctx); err != nil {
		g.err = fmt.Errorf("decode: %w", err)
	}
	return g.err != nil
}

func (g *generation) push(token int, cause observe.Cause) error {
	ends := g.isEnd(token)
	if err := g.matcher.Accept(token); err != nil {
		return err
	}
	g.Observer.Add(token, cause)
	g.sequence, g.starts = append(g.sequence, token), append(g.starts, len(g.text))
	g.text = append(g.text, g.vocabulary.Piece(token)...)
	if !ends {
		g.text = append(g.text, g.vocabulary.Spelling(token)...)
	}
	return nil
}

// isEnd reports whether a token would end the text here. Elsewhere an end token is one
// that the grammar names, and stands in the text like any special token.
func (g *generation) isEnd(token int) bool {
	return slices.Contains(g.ends, token) && g.matcher.Complete()
}

// truncate keeps the first n generated tokens.
func (g *generation) truncate(n int, cause observe.Cause) {
	if n < g.count() {
		g.Observer.TakeBack(n, cause)
		g.text, g.starts = g.text[:g.starts[n]], g.starts[:n]
	}
	g.matcher = g.rolledBack(g.matcher, n)
	g.sequence = g.sequence[:g.prompt+n]
	for len(g.choices) > 0 && g.choices[len(g.choices)-1].at >= n {
		g.choices = g.choices[:len(g.choices)-1]
	}
}

// rolledBack takes a matcher from the end of the text back to its first n tokens. A matcher keeps
// only the recent ones, so going further back takes a new one. That is rare.
func (g *generation) rolledBack(m *constraint.Matcher, n int) *constraint.Matcher {
	if m.Rollback(g.count()-n) == nil {
		return m
	}
	m = g.constraint.Start()
	for _, token := range g.tokens()[:n] {
		if err := m.Accept(token); err != nil {
			g.fail(err)
			break
		}
	}
	return m
}

// advance does all that needs no model.
func (g *generation) advance() {
	for !g.isOver() {
		g.force()
		switch {
		case g.matcher.Done():
			g.ended = true
		case g.count() < g.limit, g.matcher.Complete() && !g.wantsMore:
			if err := g.matcher.Fill(g.mask); err != nil {
				g.backtrack(err)
			} else if g.Unforced || !g.forceSpecial() {
				return
			}
		case g.Finish && g.fallback.known:
			g.takeFallback(observe.Limit)
		default:
			g.err = g.unfinished()
		}
	}
}

// unfinished returns the error for a text that has run out of tokens. Under decodetest.Say the
// likely cause is not the limit, but a text that the grammar has turned the model away from.
func (g *generation) unfinished() error {
	err := &UnfinishedError{Text: string(g.text), Limit: g.limit}
	if model, ok := g.tokenizer.(interface{ Said() string }); ok && !strings.HasPrefix(model.Said(), err.Text) && model.Said() != "" {
		if refusal := g.grammar.Check(model.Said()); refusal != nil {
			return fmt.Errorf("decode: the text of decodetest.Say does not follow the grammar: %w; so %w", refusal, err)
		}
	}
	return err
}

func (g *generation) result() (Result, error) {
	if g.err != nil {
		return Result{}, g.err
	}
	r := Result{
		Text: string(g.text), Tokens: g.tokens(), Stop: StopDone,
		PromptTokens: g.prompt, OutputTokens: g.count(), ForcedTokens: g.count() - len(g.choices),
		Steps: g.steps, Duration: time.Since(g.began),
	}
	if g.cutShort {
		r.Stop = StopCutShort
	} else if !g.matcher.Done() || g.wroteEnd() {
		r.Stop = StopEndToken
	}
	for _, c := range g.choices {
		r.LogProb += c.logProb
	}
	var err error
	if r.Captures, err = g.captures(r.Text); err != nil {
		return Result{}, fmt.Errorf("decode: finding captures: %w", err)
	}
	return r, nil
}

// captures is [grammar.Grammar.Captures], but knows the text's tokens.
func (g *generation) captures(text string) (map[string][]string, error) {
	m, ok := machine.Of(g.grammar).Machine.(*earley.Machine)
	if !ok || !m.HasCaptures() {
		return nil, nil
	}
	bound, err := m.Bind(g.vocabulary)
	if err != nil {
		return nil, err
	}
	tokens := make([]machine.NamedToken, g.count())
	for i, token := range g.tokens() {
		tokens[i] = machine.NamedToken{Token: token, Offset: g.starts[i]}
	}
	return bound.(*earley.Machine).Captures(text, tokens)
}

// wroteEnd reports whether the last token ended the text, and is no part of it.
func (g *generation) wroteEnd() bool {
	last := g.count() - 1
	return last >= 0 && g.starts[last] == len(g.text) && g.isEnd(g.tokens()[last])
}
