package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/internal/jsonvalue"
	"github.com/flangeway/flangeway/internal/profile"
)

// A task is a line of an exam. Its format holds just what the model is to be shown.
type task struct {
	job
	key profile.Key
}

// A taskReader reads the lines of a batch with two more fields. A text is written in
// the style of the flags, but judged by the grammar's own meaning.
type taskReader struct {
	styled, unstyled *batchReader
	hideGrammar      bool
}

func (r *taskReader) parse(number int, line string) (task, error) {
	fault := func(err error) (task, error) { return task{}, inputError{place(r.styled.name, number), err} }
	v, err := jsonvalue.Parse(line)
	if err != nil {
		return task{}, jsonError(r.styled.name, number, err)
	}
	fields, forBatch, err := splitTask(line, v)
	if err != nil {
		return fault(err)
	}
	written, judged := job{question: r.styled.defaults, line: number}, job{question: r.unstyled.defaults, line: number}
	if err := r.styled.parse(&written, forBatch); err != nil {
		return task{}, err
	}
	if err := r.unstyled.parse(&judged, forBatch); err != nil {
		return task{}, err
	}

	key := profile.Key{Grammar: judged.format.grammar, JSON: !judged.format.plainText, Catalog: judged.format.catalog}
	if key.Expected, err = answerText(fields["expected"], key.JSON); err != nil {
		return fault(err)
	}
	shown := *written.format
	if r.hideGrammar {
		shown = format{grammar: shown.grammar}
	}
	if examples := fields["examples"]; examples != nil {
		if shown.examples, err = parseExamples(examples, key.JSON); err != nil {
			return fault(err)
		}
	}
	written.format = &shown
	return task{written, key}, nil
}

// splitTask returns a line's fields, and the line without those that a batch lacks.
func splitTask(line string, v *jsonvalue.Value) (fields map[string]json.RawMessage, forBatch string, err error) {
	if v.Kind != jsonvalue.Object {
		return nil, "", fmt.Errorf(`the line has type %v, expected an object with "prompt" and "expected"`, v.Kind)
	}
	if err := json.Unmarshal([]byte(line), &fields); err != nil {
		return nil, "", err
	}
	var members []string
	for _, field := range v.Items {
		if slices.Contains([]string{"prompt", "id", "system", "schema"}, field.Key) {
			members = append(members, fmt.Sprintf("%q:%s", field.Key, fields[field.Key]))
		} else if field.Key != "expected" && field.Key != "examples" {
			return nil, "", fmt.Errorf(`unknown field %q; the fields are prompt, expected, id, system, schema and examples`, field.Key)
		}
	}
	return fields, "{" + strings.Join(members, ",") + "}", nil
}

// answerText returns what a model would write for a value of "expected".
func answerText(value json.RawMessage, isJSON bool) (text string, err error) {
	switch {
	case value == nil:
		return "", errors.New(`"expected" is missing`)
	case isJSON:
		return string(value), nil
	case value[0] != '"':
		return "", errors.New(`"expected" must be a string under --regex, --gbnf or --lark`)
	}
	err = json.Unmarshal(value, &text)
	return text, err
}

func parseExamples(value json.RawMessage, isJSON bool) (examples []example, err error) {
	var items []map[string]json.RawMessage
	if json.Unmarshal(value, &items) != nil {
		return nil, errors.New(`"examples" must be an array of objects with "prompt" and "expected"`)
	}
	for i, item := range items {
		var e example
		if json.Unmarshal(item["prompt"], &e.asked) != nil || e.asked == "" || len(item) != 2 {
			return nil, fmt.Errorf(`example %d must have a string "prompt", "expected", and nothing else`, i+1)
		}
		if e.answer, err = answerText(item["expected"], isJSON); err != nil {
			return nil, fmt.Errorf("example %d: %w", i+1, err)
		}
		examples = append(examples, e)
	}
	return examples, nil
}
