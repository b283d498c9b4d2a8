package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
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
		lines := bufio.NewReader(transform.NewReader(in, unicode.BOMOverride(transform.Nop)))
		for {
			line, err := lines.ReadString('\n')
			if err != nil && err != io.EOF {
				yield("", err)
				return
			}
			for question := range strings.SplitSeq(line, "\r") {
				// Files that were joined with cat have byte-order marks in the middle.
				question = strings.TrimSpace(strings.TrimLeft(question, "\uFEFF"))
				if question != "" && !yield(question, nil) {
					return
				}
			}
			if err == io.EOF {
				return
			}
		}
	}
}

// checkText refuses a question in a code page, which the model would read as another.
func checkText(question string) error {
	column := 1
	for i, r := range question {
		if r == 0 || r == utf8.RuneError && !strings.HasPrefix(question[i:], "\uFFFD") {
			return fmt.Errorf("column %d: this is not UTF-8 text: found the byte %#x; save it as UTF-8", column, question[i])
		}
		column++
	}
	return nil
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
	if len(a.Spec) > 0 {
		text += "  " + string(a.Spec) + "\n"
	}
	for _, doubt := range a.Doubts {
		text += "  warning: " + doubt.String() + "\n"
	}
	switch {
	case a.Error != "":
		return text + "  error: " + a.Error
	case len(a.Result) == 0:
		return text + "  no engine answers this question"
	}
	return text + "  " + a.Result.String()
}
