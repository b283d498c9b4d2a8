package decode

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/cache"
	"github.com/flangeway/flangeway/internal/goschema"
)

// Into asks the model for a T. It shows the model the schema of T, generates under
// [grammar.For], and unmarshals the text. With an error, the value is zero.
//
// In a [Chat] the schema opens the user's last turn, and a system message stays as
// it is. A [Text] stands between the schema and a cue to answer. [Tokens] reach the
// model unchanged, so it is held to the schema without having seen it.
//
// For a prompt that is wholly your own, or for the grammar's options, call
// [Generate] with grammar.For and unmarshal the result.
func Into[T any](ctx context.Context, model Model, prompt Prompt, opts ...Option) (T, error) {
	var zero, value T
	g, err := grammarOf[T]()
	if err != nil {
		return zero, err
	}
	if prompt, err = showSchema(prompt, g.Schema()); err != nil {
		return zero, err
	}
	result, err := Generate(ctx, model, prompt, g, opts...)
	if err != nil {
		return zero, err
	}
	if err := json.Unmarshal([]byte(result.Text), &value); err != nil {
		return zero, fmt.Errorf("decode: %v refuses %s, which its schema allows: %w", reflect.TypeFor[T](), result.Text, err)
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

// showSchema returns the prompt with a request for JSON that follows a schema. That
// comes before the question, where small models heed both better, and where calls
// share it as a cached prefix. It is no system message, since some chat templates
// refuse one and others would drop their default for it.
//
// An empty prompt stays empty, for Generate to refuse.
func showSchema(p Prompt, schema []byte) (Prompt, error) {
	brief, err := goschema.Brief(string(schema))
	if err != nil {
		return Prompt{}, fmt.Errorf("decode: the schema: %w", err)
	}
	request := "Answer in JSON that follows this schema:\n" + brief
	switch {
	case p.form == asText && p.text != "":
		return Text(request + "\n\n" + p.text + "\n\nJSON:\n"), nil
	case p.form == asChat && len(p.messages) > 0:
		messages := slices.Clone(p.messages)
		if last := &messages[len(messages)-1]; last.Role == User {
			last.Content = request + "\n\n" + last.Content
			return Chat(messages...), nil
		}
		return Chat(append(messages, Message{Role: User, Content: request})...), nil
	}
	return p, nil
}
