package decode

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/cache"
)

// Into asks the model for a T. It shows the model the schema of T, as
// [Prompt.WithSchema] does, generates under [grammar.For], and
// unmarshals the text. With an error the value is zero, except
// that one which [FinishWithinLimit] has shortened comes with [ErrCutShort].
//
// For a prompt that is wholly your own, or for the grammar's options, call
// [Generate] with grammar.For and unmarshal the result.
func Into[T any](ctx context.Context, model Model, prompt Prompt, opts ...Option) (T, error) {
	var zero, value T
	g, err := grammarOf[T]()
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

var typeGrammars = cache.New[reflect.Type, *grammar.Grammar]()

// grammarWeight is a guess at a compiled grammar's bytes for each byte of its schema.
const grammarWeight = 64

func grammarOf[T any]() (*grammar.Grammar, error) {
	t := reflect.TypeFor[T]()
	if g, ok := typeGrammars.Get(t); ok {
		return g, nil
	}
	g, err := grammar.For[T]()
	if err != nil {
		return nil, err
	}
	typeGrammars.Put(t, g, grammarWeight*len(g.Schema()))
	return g, nil
}
