package trace

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/flangeway/flangeway/constraint"
	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/request"
	"github.com/flangeway/flangeway/internal/request/observe"
)

// Record runs a request's prompt, grammar and options, and always returns their trace.
// The error is the generation's, or else says why some steps have no odds.
func Record(ctx context.Context, model decode.Model, r decode.Request) (*Trace, error) {
	return recordRun(ctx, model, r, func(model decode.Model, opts []decode.Option) (answer, error) {
		result, err := decode.Generate(ctx, model, r.Prompt, r.Grammar, opts...)
		return answer{Result: result}, err
	})
}

// RecordAnswer is [Record] for [decode.Ask].
func RecordAnswer(ctx context.Context, model decode.Model, r decode.Request) (*Trace, error) {
	return recordRun(ctx, model, r, func(model decode.Model, opts []decode.Option) (answer, error) {
		got, err := decode.Ask[json.RawMessage](ctx, model, r.Prompt, append(opts, decode.WithGrammar(r.Grammar))...)
		if err == decode.ErrCutShort {
			err = nil // the result says so too
		}
		return got, err
	})
}

type answer = decode.Answer[json.RawMessage]

func recordRun(ctx context.Context, model decode.Model, r decode.Request, run func(decode.Model, []decode.Option) (answer, error)) (*Trace, error) {
	rec := &recorder{}
	if model != nil {
		model = wholeModel{model}
	}
	// The trace states its seed, so the loop must not draw another. If the options are
	// wrong, the run says so.
	options, _ := request.NewOptions(r.Grammar, append(slices.Clip(r.Options), request.TypedApplied()))
	opts := append(slices.Clip(r.Options), decode.Seed(options.Seed), request.Observe(rec))
	got, err := run(model, opts)

	t := &Trace{Result: got.Result, Confidence: got.Confidence, Quotes: got.Quotes, Err: err, Prompt: rec.prompt, Steps: rec.steps, options: options}
	if rec.prompt == nil {
		return t, err
	}
	t.vocabulary = model.Tokenizer().Vocabulary()
	if err != nil || rec.next != nil || rec.attempts != nil {
		t.Last = &Step{Token: NoToken, Attempts: rec.attempts, Odds: rec.next.oddsOf(NoToken)}
	}
	if unscored := t.scoreSkipped(ctx, model, rec.grammar); unscored != nil && err == nil {
		err = fmt.Errorf("scoring the tokens that the model was not asked for: %w", unscored)
	}
	return t, err
}

// A wholeModel hides that its model may be a [decode.PartialModel], which would leave
// out the logits of the refused tokens.
type wholeModel struct{ decode.Model }

// A recorder is the [observe.Observer] that collects steps.
type recorder struct {
	prompt  []int
	grammar *grammar.Grammar
	steps   []Step

	// What is known of the place after the steps.
	next     *distribution
	attempts []Attempt

	// previous is the last step's distribution. Near the limit the loop tries
	// many tokens at one place, and asks the model only once.
	previous *distribution
}

func (r *recorder) Begin(prompt []int, g *grammar.Grammar) {
	r.prompt, r.grammar = slices.Clone(prompt), g
}

func (r *recorder) Score(logits []float32, allowed constraint.Mask) {
	r.next = newDistribution(logits, allowed)
}

func (r *recorder) Add(token int, cause observe.Cause) {
	if cause == observe.Chosen && len(r.attempts) > 0 {
		cause = r.attempts[len(r.attempts)-1].Cause
	}
	r.steps = append(r.steps, Step{token, cause, r.attempts, r.next.oddsOf(token)})
	r.previous, r.next, r.attempts = r.next, nil, nil
}

func (r *recorder) TakeBack(keep int, cause observe.Cause) {
	dropped := r.steps[keep:]
	r.next, r.attempts = nil, dropped[0].Attempts
	if len(dropped) == 1 {
		r.next = r.previous
	}
	if first := dropped[0].Cause; first != observe.Forced && first != observe.Revised { // those were never the model's wish
		r.attempts = append(r.attempts, Attempt{tokensOf(dropped), cause})
	}
	r.steps, r.previous = r.steps[:keep], nil
}

func tokensOf(steps []Step) []int {
	tokens := make([]int, len(steps))
	for i, s := range steps {
		tokens[i] = s.Token
	}
	return tokens
}
