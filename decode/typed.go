package decode

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"

	"github.com/flangeway/flangeway/decode/internal/typed"
)

// Into asks the model for a T. It shows the model the schema of T, as
// [Prompt.WithSchema] does, generates under grammar.For, and
// unmarshals the text. With an error the value is zero, except
// that one which [FinishWithinLimit] has shortened comes with [ErrCutShort].
//
// For a prompt that is wholly your own, or for the grammar's options, call
// [Generate] with grammar.For and unmarshal the result.
func Into[T any](ctx context.Context, model Model, prompt Prompt, opts ...Option) (T, error) {
	var zero, value T
	g, err := typed.GrammarOf[T]()
	if err != nil {
		return zero, err
	}
	result, err := Generate(ctx, model, prompt.WithSchema(g.Schema()), g, opts...)
	if err != nil {
		return zero, err
	}
	if err := json.Unmarshal([]byte(result.Text), &value); err != nil {
		return zero, fmt.Errorf("decode: %v refuses %s, which its schema allows: %w", reflect.TypeFor[T](), result.Text, err)
	}
	if result.Stop == StopCutShort {
		return value, ErrCutShort
	}
	return value, nil
}
