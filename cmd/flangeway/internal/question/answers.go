package question

import (
	"fmt"

	"github.com/flangeway/flangeway/cmd/flangeway/internal/files"
	"github.com/flangeway/flangeway/cmd/flangeway/internal/grammarfile"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// parseAnswers reads the fields "expected" and "examples", once a line's format is known.
func parseAnswers(line *Line, text string, object *jsonvalue.Value, answered bool) (err error) {
	key := "output"
	if answered {
		key = "expected"
		if line.Expected, err = answerOf(line.Format, text, object, key); err != nil {
			return err
		}
	}
	list := object.Get("examples")
	if list == nil {
		return nil
	} else if list.Kind != jsonvalue.Array {
		return fmt.Errorf(`"examples" must be an array of objects with "prompt" and %q`, key)
	}
	line.Examples = make([]grammarfile.Example, len(list.Items))
	for i, item := range list.Items {
		prompt := item.Get("prompt")
		if prompt == nil || prompt.Kind != jsonvalue.String || prompt.Text == "" || len(item.Items) != 2 {
			return fmt.Errorf(`example %d must have a string "prompt", %q, and nothing else`, i+1, key)
		}
		answer, err := answerOf(line.Format, text, &item, key)
		if err != nil {
			return fmt.Errorf("example %d: %w", i+1, err)
		}
		line.Examples[i] = grammarfile.Example{Question: prompt.Text, Answer: answer}
	}
	return nil
}

// answerOf returns what a model would write for an object's field.
func answerOf(format *grammarfile.Format, text string, object *jsonvalue.Value, key string) (string, error) {
	switch v := object.Get(key); {
	case v == nil:
		return "", fmt.Errorf("%q is missing", key)
	case !format.PlainText:
		return files.Spelling(text, v), nil
	case v.Kind != jsonvalue.String:
		return "", fmt.Errorf("%q must be a string under --regex, --gbnf, --lark or --structural-tag", key)
	default:
		return v.Text, nil
	}
}
