package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/flangeway/flangeway/engines"
	"github.com/flangeway/flangeway/engines/astro"
)

// A line is a line of the file that `flangeway profile` reads.
type line struct {
	Prompt   string          `json:"prompt"`
	Expected json.RawMessage `json:"expected"`
	System   string          `json:"system,omitzero"`
	Examples []line          `json:"examples,omitzero"`
}

// export writes catalog.json and questions.jsonl for `flangeway profile`, which with
// --hide-grammar then gives a model the same prompts as examine does. It takes so many
// of the questions, evenly spaced, or all of them for 0.
func export(dir string, questions []question, count int) error {
	if count < 0 || count > len(questions) {
		return fmt.Errorf("the count is %d, and the set has %d questions", count, len(questions))
	} else if count == 0 {
		count = len(questions)
	}
	registry, err := engines.New(astro.Sims()...)
	if err != nil {
		return err
	}
	catalog, err := json.Marshal(registry.Catalog())
	if err != nil {
		return err
	}
	var lines bytes.Buffer
	for i := range count {
		q := questions[i*len(questions)/count]
		l := line{Prompt: q.Text, Expected: q.Spec, System: registry.Instructions()}
		for _, e := range registry.ExamplesFor(q.Text) {
			l.Examples = append(l.Examples, line{Prompt: e.Question, Expected: json.RawMessage(e.Spec)})
		}
		if err := json.NewEncoder(&lines).Encode(l); err != nil {
			return err
		}
	}
	return errors.Join(
		os.WriteFile(filepath.Join(dir, "catalog.json"), catalog, 0o666),
		os.WriteFile(filepath.Join(dir, "questions.jsonl"), lines.Bytes(), 0o666))
}
