package profile

import (
	"errors"
	"fmt"
	"strings"

	"github.com/flangeway/flangeway/cmd/flangeway/internal/files"
	"github.com/flangeway/flangeway/cmd/flangeway/internal/question"
)

// An Exam is questions with known answers. An answer is written in the style that the
// file asks for, but judged by the grammar's own meaning.
type Exam struct {
	question.List
	keys []Key // by line
}

// ReadExam compiles the file's grammars afresh. It refuses a file with any faulty line,
// since shares of only some of the prompts would mislead.
func ReadExam(f question.File) (e Exam, err error) {
	if e.List, err = readWhole(f); err != nil {
		return Exam{}, err
	}
	f.Style = nil
	unstyled, err := readWhole(f)
	for _, line := range unstyled.Lines {
		format := line.Format
		e.keys = append(e.keys, Key{Grammar: format.Grammar, Expected: line.Expected, JSON: !format.PlainText, Catalog: format.Catalog})
	}
	return e, err
}

func readWhole(f question.File) (question.List, error) {
	f.Answered = true
	list, err := f.Read()
	if err == nil && len(list.Lines) == 0 {
		err = files.At(f.Name).Errorf("the file has no prompts")
	}
	if err := errors.Join(append(list.Faults(), err)...); err != nil {
		return question.List{}, err
	}
	return list, nil
}

// Doubts returns a warning for each expected answer that the grammar does not allow. An
// example that several lines share gets one.
func (e Exam) Doubts() (warnings []error) {
	seen := map[[2]any]bool{} // grammars with examples' answers
	for i, line := range e.Lines {
		doubt := func(what, answer string) {
			key := e.keys[i]
			key.Expected = answer
			if err := key.Check(); err != nil {
				reason := strings.TrimPrefix(err.Error(), "grammar: ")
				warnings = append(warnings, files.At(e.Name, line.Number).Errorf("%s does not follow the grammar: %s", what, reason))
			}
		}
		doubt(`"expected"`, line.Expected)
		for n, example := range line.Examples {
			if pair := [2]any{line.Format, example.Answer}; !seen[pair] {
				seen[pair] = true
				doubt(fmt.Sprintf("example %d", n+1), example.Answer)
			}
		}
	}
	return warnings
}

// Workload returns the exam's cases and their warm-up, for the caller to add the rest.
func (e Exam) Workload(layout question.Layout) (w Workload) {
	for i, line := range e.Lines {
		w.Cases = append(w.Cases, Case{Line: line.Number, Prompt: layout.Prompt(line.Question), Grammar: line.Format.Grammar, Key: e.keys[i]})
		if i == 0 {
			line.Text = "Hello."
			w.WarmUp = layout.Prompt(line.Question)
		}
	}
	return w
}
