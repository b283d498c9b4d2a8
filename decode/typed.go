package decode

import (
	"context"

	"github.com/flangeway/flangeway/decode/internal/typed"
	"github.com/flangeway/flangeway/internal/request/prompts"
)

// Into asks the model for a T by masks alone, token by token. [Ask] is right far more often,
// and gives the value with its result.
//
// With an error the value is zero, except that one which [FinishWithinLimit] has shortened
// comes with [ErrCutShort].
func Into[T any](ctx context.Context, model Model, prompt Prompt, opts ...Option) (value T, err error) {
	q, err := typed.Plain[T](prompts.Of(prompt))
	if err != nil {
		return value, err
	}
	var result Result
	value, err = typed.Settle[T](q, func() (_ string, err error) {
		result, err = Generate(ctx, model, newPrompt(q.Prompt), q.Grammar, opts...)
		return result.Text, err
	})
	if s, ok := serverOf(model); ok {
		return value, s.Conceal(err)
	}
	if err == nil && result.Stop == StopCutShort {
		err = ErrCutShort
	}
	return value, err
}
