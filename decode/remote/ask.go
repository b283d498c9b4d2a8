package remote

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/decode/internal/typed"
	"github.com/flangeway/flangeway/internal/request"
	"github.com/flangeway/flangeway/internal/request/prompts"
)

// Ask is [decode.Ask] on a server, which has no logits to give. A quotation is checked as it
// arrives, and asked for again if the source does not have it. Values are not weighed, so
// the answer has no confidence, and the options [decode.MinConfidence], [decode.SearchBudget]
// and [decode.Uncorrected] are [errors.ErrUnsupported].
func Ask[T any](ctx context.Context, server *Server, prompt decode.Prompt, opts ...decode.Option) (decode.Answer[T], error) {
	return ask[T](server, prompt, opts, func(q *typed.Question, opts []decode.Option) (decode.Result, error) {
		return Generate(ctx, server, promptOf(q), q.Grammar, opts...)
	})
}

// AskStream is [Ask] as an iterator. A server's attempt can be refused up to its end, so no
// value is final before the last partial, and a partial's text is that of the attempt so far.
// Between attempts the stream yields [ErrRestart], as [Stream] does.
func AskStream[T any](ctx context.Context, server *Server, prompt decode.Prompt, opts ...decode.Option) iter.Seq2[decode.Partial[T], error] {
	return func(yield func(decode.Partial[T], error) bool) {
		text := ""
		restart := func() bool {
			text = ""
			return yield(decode.Partial[T]{}, ErrRestart)
		}
		answer, err := ask[T](server, prompt, opts, func(q *typed.Question, opts []decode.Option) (result decode.Result, _ error) {
			if text != "" && !restart() { // the validator has refused it
				return result, errAbandoned
			}
			for chunk, err := range Stream(ctx, server, promptOf(q), q.Grammar, opts...) {
				wanted := true
				text += chunk.Text
				switch {
				case err == ErrRestart:
					wanted = restart()
				case err != nil:
					return result, err
				case chunk.Result != nil:
					result = *chunk.Result
				default:
					value, _ := typed.ReadPrefix[T](q, text)
					wanted = yield(decode.Partial[T]{Value: value, Text: text}, nil)
				}
				if !wanted {
					return result, errAbandoned
				}
			}
			return result, nil
		})
		if err == nil {
			yield(decode.Partial[T]{Value: answer.Value, Final: typed.Pointers(answer.Text), Text: answer.Text, Answer: &answer}, nil)
		} else if err != errAbandoned {
			yield(decode.Partial[T]{}, err)
		}
	}
}

// AskBatch is [decode.AskBatch] on a server, and runs as [Batch] does.
func AskBatch[T any](ctx context.Context, server *Server, requests []decode.Request) iter.Seq2[int, decode.Answer[T]] {
	return each(ctx, requests, func(ctx context.Context, r decode.Request) decode.Answer[T] {
		if r.Grammar != nil {
			r.Options = append(slices.Clip(r.Options), decode.WithGrammar(r.Grammar))
		}
		answer, err := Ask[T](ctx, server, r.Prompt, r.Options...)
		answer.Err = err
		return answer
	})
}

func ask[T any](server *Server, prompt decode.Prompt, opts []decode.Option, generate func(*typed.Question, []decode.Option) (decode.Result, error)) (answer decode.Answer[T], err error) {
	o, err := request.NewTyped(opts)
	if err != nil {
		return answer, err
	}
	for _, name := range []string{"MinConfidence", "SearchBudget", "Uncorrected"} {
		if o.Has(name) {
			return answer, fmt.Errorf("remote: %w", unsupportedf("the option %s needs the model's logits, which a server does not give", name))
		}
	}
	q, err := typed.New[T](prompts.Of(prompt), o)
	if err != nil {
		return answer, err
	}
	opts = append(slices.Clip(opts), request.TypedApplied())
	answer.Value, err = settle[T](server, q, func() (string, error) {
		result, err := generate(q, opts)
		result.Steps, result.Duration = result.Steps+answer.Steps, result.Duration+answer.Duration
		answer.Result = result
		return result.Text, err
	})
	if err != nil {
		return decode.Answer[T]{}, err
	}
	answer.Warnings, answer.Quotes = q.Warnings(), map[string]decode.Span{}
	for pointer, span := range q.Quotes(answer.Text) {
		answer.Quotes[pointer] = decode.Span(span)
	}
	return answer, nil
}

// Into is [decode.Into] on a server. With an error the value is zero.
func Into[T any](ctx context.Context, server *Server, prompt decode.Prompt, opts ...decode.Option) (value T, err error) {
	q, err := typed.Plain[T](prompts.Of(prompt))
	if err != nil {
		return value, err
	}
	return settle[T](server, q, func() (string, error) {
		result, err := Generate(ctx, server, promptOf(q), q.Grammar, opts...)
		return result.Text, err
	})
}

// settle is [typed.Settle], but keeps the server's key out of an error that quotes its text.
func settle[T any](server *Server, q *typed.Question, attempt func() (string, error)) (T, error) {
	value, err := typed.Settle[T](q, attempt)
	if e, ok := errors.AsType[*typed.Unreadable](err); ok {
		err = fmt.Errorf("remote: %v refuses a text that its schema allows: %w", e.Type, server.conceal(e.Err))
	}
	return value, err
}

func promptOf(q *typed.Question) decode.Prompt { return decode.Prompt(prompts.New(q.Prompt)) }
