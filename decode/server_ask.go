package decode

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/flangeway/flangeway/decode/internal/typed"
	"github.com/flangeway/flangeway/internal/request"
)

// askServer is [Ask] on a server.
func askServer[T any](ctx context.Context, s server, r Request) (Answer[T], error) {
	return settleOn[T](s, r, func(_ *typed.Question, r Request) (Result, error) { return s.Generate(ctx, r, nil) })
}

// askStreamFrom is [AskStream] on a server. An attempt can be refused up to its end, so no
// value is final before the last partial.
func askStreamFrom[T any](ctx context.Context, s server, r Request) iter.Seq2[Partial[T], error] {
	return func(yield func(Partial[T], error) bool) {
		text, wanted := "", true
		restart := func() { text, wanted = "", yield(Partial[T]{}, ErrRestart) }
		answer, err := settleOn[T](s, r, func(q *typed.Question, r Request) (Result, error) {
			if text != "" { // the validator has refused it
				if restart(); !wanted {
					return Result{}, errLeft
				}
			}
			for chunk, err := range streamFrom(ctx, s, r) {
				text += chunk.Text
				switch {
				case err == ErrRestart:
					restart()
				case err != nil:
					return Result{}, err
				case chunk.Result != nil:
					return *chunk.Result, nil
				default:
					value, _ := typed.ReadPrefix[T](q, text)
					wanted = yield(Partial[T]{Value: value, Text: text}, nil)
				}
				if !wanted {
					break
				}
			}
			return Result{}, errLeft
		})
		switch {
		case !wanted:
		case err != nil:
			yield(Partial[T]{}, err)
		default:
			yield(Partial[T]{answer.Value, typed.Pointers(answer.Text), answer.Text, &answer}, nil)
		}
	}
}

// settleOn asks a server for a T until the validator takes one. Each attempt goes through generate.
func settleOn[T any](s server, r Request, generate func(*typed.Question, Request) (Result, error)) (answer Answer[T], err error) {
	q, err := newQuestion[T](&r)
	if err != nil {
		return answer, err
	}
	if err := refuseWeighing(q.Typed); err != nil {
		return answer, err
	}
	answer.Value, err = typed.Settle[T](q, func() (string, error) {
		r.Prompt = newPrompt(q.Prompt)
		result, err := generate(q, r)
		result.Steps, result.Duration = result.Steps+answer.Steps, result.Duration+answer.Duration
		answer.Result = result
		return result.Text, err
	})
	if err != nil {
		return Answer[T]{}, s.Conceal(err)
	}
	answer.Warnings, answer.Quotes = q.Warnings(), quotesIn(q, answer.Text)
	return answer, nil
}

// refuseWeighing refuses the options that are about weighing values. To ask for
// no search is to ask for what a server does.
func refuseWeighing(o request.Typed) error {
	for _, name := range o.Given {
		if name == "MinConfidence" || name == "Uncorrected" || name == "SearchBudget" && o.SearchBudget > 0 {
			return fmt.Errorf("decode: %w: the option %s needs the model's logits, which a server does not give", errors.ErrUnsupported, name)
		}
	}
	return nil
}
