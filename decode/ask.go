package decode

import (
	"context"
	"iter"
	"slices"

	"github.com/flangeway/flangeway/decode/internal/typed"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/request"
	"github.com/flangeway/flangeway/internal/request/prompts"
)

// An Answer is a value that a model gave, with how sure it was.
type Answer[T any] struct {
	Value T
	Result

	// Confidence is from 0 to 1 for each string, number, boolean and null, by its JSON
	// Pointer. It is the model's probability for the whole value, so it falls with the length
	// of free text. Use it to rank the values of one field, or to find those to check.
	Confidence map[string]float64

	// Quotes says where each quotation stands in the source, by its JSON Pointer.
	Quotes map[string]Span

	// Warnings are the probable slips in the schema, as [grammar.Grammar.Warnings] lists them.
	Warnings []*grammar.SchemaError

	Err error // set only by [AskBatch] and its like, which have no other place for it
}

// A Span is the bytes source[Start:End].
type Span struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

// Ask asks the model for a T, under the grammar of grammar.For. Beyond keeping the answer
// valid, it uses the model's probabilities to get it right:
//
//   - A string with the tag jsonschema:"quote" is a passage of the [Source].
//   - An optional value that the text does not state is left out.
//   - An enum or a boolean is chosen by the probability of each whole label, corrected for
//     the model's liking for it.
//   - Where the grammar has overruled the model, the most probable legal value is searched for.
//
// Above temperature 0, values are sampled token by token instead. docs/answers.md has the details.
// A server gives no logits, so there values are only checked, and have no confidence.
//
// With an error the answer is zero, except that one which [FinishWithinLimit] has shortened
// comes with [ErrCutShort].
func Ask[T any](ctx context.Context, model Model, prompt Prompt, opts ...Option) (Answer[T], error) {
	r := Request{Prompt: prompt, Options: opts}
	if s, ok := serverOf(model); ok {
		return askServer[T](ctx, s, r)
	}
	call := newCall[T](ctx, model, r)
	defer call.stop()
	call.finish(ctx, model)
	return call.answer, call.err
}

// AskBatch is [Ask] for many prompts, which it runs together as [Batch] does. A request's
// grammar, unless it is nil, is as if given with [WithGrammar]. Each answer has its error in Err.
func AskBatch[T any](ctx context.Context, model Model, requests []Request) iter.Seq2[int, Answer[T]] {
	if s, ok := serverOf(model); ok {
		return concurrently(ctx, requests, func(ctx context.Context, r Request) Answer[T] {
			answer, err := askServer[T](ctx, s, r)
			answer.Err = err
			return answer
		})
	}
	return together(ctx, model, len(requests), func(i int) (*task, func() Answer[T]) {
		c := newCall[T](ctx, model, requests[i])
		return &c.task, func() Answer[T] {
			c.answer.Err = c.err
			return c.answer
		}
	})
}

// A call is a request for a T on its way, over all its attempts.
type call[T any] struct {
	task
	question *typed.Question
	writer   *writer // of the attempt under way
	answer   Answer[T]
	err      error
}

// newCall starts a call, and runs it until it first needs the model.
func newCall[T any](ctx context.Context, model Model, r Request) *call[T] {
	c := new(call[T])
	c.start(r.Context, func() { c.answer, c.err = c.run(ctx, model, r) })
	return c
}

func (c *call[T]) run(ctx context.Context, model Model, r Request) (answer Answer[T], err error) {
	if c.question, err = newQuestion[T](&r); err != nil {
		return answer, err
	}
	var spent Result // by the earlier attempts
	answer.Value, err = typed.Settle[T](c.question, func() (_ string, err error) {
		spent.Steps, spent.Duration = spent.Steps+answer.Steps, spent.Duration+answer.Duration
		r.Prompt = newPrompt(c.question.Prompt)
		c.writer = newWriter(start(ctx, model, r), c.question, model, c.score)
		answer.Result, err = c.writer.write()
		return answer.Text, err
	})
	if err != nil {
		return Answer[T]{}, err
	}
	answer.Steps, answer.Duration = answer.Steps+spent.Steps, answer.Duration+spent.Duration
	answer.Warnings = c.question.Warnings()
	answer.Confidence, answer.Quotes = c.writer.confidence(), quotesIn(c.question, answer.Text)
	if answer.Stop == StopCutShort {
		err = ErrCutShort
	}
	return answer, err
}

// newQuestion reads a request for a T, and gives it the grammar and options of its generations.
func newQuestion[T any](r *Request) (*typed.Question, error) {
	if r.Grammar != nil {
		r.Options = append(slices.Clip(r.Options), WithGrammar(r.Grammar))
	}
	o, err := request.NewTyped(r.Options)
	if err != nil {
		return nil, err
	}
	q, err := typed.New[T](prompts.Of(r.Prompt), o)
	if err != nil {
		return nil, err
	}
	r.Grammar, r.Options = q.Grammar, append(slices.Clip(r.Options), request.TypedApplied())
	return q, nil
}

func quotesIn(q *typed.Question, text string) map[string]Span {
	quotes := map[string]Span{}
	for pointer, span := range q.Quotes(text) {
		quotes[pointer] = Span(span)
	}
	return quotes
}
