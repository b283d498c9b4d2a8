package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/flangeway/flangeway/internal/textfile"
)

// questions yields args, or if there are none the lines of in that are not blank.
func questions(args []string, in io.Reader) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		for _, arg := range args {
			if !yield(arg, nil) {
				return
			}
		}
		if len(args) > 0 {
			return
		}
		for line, err := range textfile.Lines(in) {
			if err != nil {
				yield("", err)
				return
			}
			for _, question := range textfile.Records(line) {
				if !yield(strings.TrimSpace(question), nil) {
					return
				}
			}
		}
	}
}

// answerAll prints each answer as it comes. A question that fails does not stop
// the rest, but makes the whole run an error.
func answerAll(ctx context.Context, a *answerer, questions iter.Seq2[string, error], out io.Writer, asJSON bool) error {
	asked, failed := 0, 0
	for question, err := range questions {
		if err != nil {
			return fmt.Errorf("reading questions: %w", err)
		}
		answer := a.ask(ctx, question)
		if asked++; answer.Error != "" {
			failed++
		}
		if asJSON {
			err = json.NewEncoder(out).Encode(answer)
		} else {
			_, err = fmt.Fprintln(out, answer)
		}
		if err != nil {
			return err
		}
	}
	if failed > 0 {
		return fmt.Errorf("%d of %d questions failed", failed, asked)
	}
	return nil
}

func (a answer) String() string {
	text := a.Question + "\n"
	if a.Spec != nil {
		text += "  " + string(a.Spec) + "\n"
	}
	switch {
	case a.Error != "":
		return text + "  error: " + a.Error
	case len(a.Result) == 0:
		return text + "  no engine answers this question"
	}
	return text + "  " + a.Result.String()
}
