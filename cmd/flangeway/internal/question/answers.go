package question

import (
	"errors"
	"fmt"

	"github.com/flangeway/flangeway/cmd/flangeway/internal/files"
	"github.com/flangeway/flangeway/cmd/flangeway/internal/grammarfile"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// parseAnswers reads the fields "expected" and "examples", once a line's format is known.
func parseAnswers(line *Line, text string, object *jsonvalue.Value) (err error) {
	if line.Expected, err = expected(line.Format, text, object); err != nil {
		return err
	}
	list := object.Get("examples")
	if list == nil {
		return nil
	} else if list.Kind != jsonvalue.Array {
		return errors.New(`"examples" must be an array of objects with "prompt" and "expected"`)
	}
	line.Examples = make([]grammarfile.Example, len(list.Items))
	for i, item := range list.Items {
		prompt := item.Get("prompt")
		if prompt == nil || prompt.Kind != jsonvalue.String || prompt.Text == "" || len(item.Items) != 2 {
			return fmt.Errorf(`example %d must have a string "prompt", "expected", and nothing else`, i+1)
		}
		answer, err := expected(line.Format, text, &item)
		if err != nil {
			return fmt.Errorf("example %d: %w", i+1, err)
		}
		line.Examples[i] = grammarfile.Example{Question: prompt.Text, Answer: answer}
	}
	return nil
}

// expected returns what a model would write for an object's field "expected".
func expected(format *grammarfile.Format, text string, object *jsonvalue.Value) (string, error) {
	switch v := object.Get("expected"); {
	case v == nil:
		return "", errors.New(`"expected" is missing`)
	case !format.PlainText:
		return files.Spelling(text, v), nil
	case v.Kind != jsonvalue.String:
		return "", errors.New(`"expected" must be a string under --regex, --gbnf or --lark`)
	default:
		return v.Text, nil
	}
}
