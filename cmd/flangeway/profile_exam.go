package main

import (
	"errors"
	"io"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/textfile"
)

// An exam is the inputs of a profile. It keeps them as text, so that each
// configuration can compile grammars of its own.
type exam struct {
	prompts file
	grammar grammarSource
	style   []grammar.Option
	prompt  promptFlags
}

// readExam reads the grammar and the prompts, and reports their faults and warnings.
func (p *profiler) readExam(path string) (e exam, err error) {
	e = exam{style: p.style.options(), prompt: p.prompt}
	if e.grammar, err = p.grammar.read(&p.console); err != nil {
		return e, err
	}
	if e.prompts, err = p.readJSONLines(path); err != nil {
		return e, err
	}
	tasks, err := e.parse(&p.console)
	for _, t := range tasks {
		if err := t.key.Check(); err != nil {
			p.notef(`warning: %s: "expected" does not follow the grammar: %s`, place(e.prompts.name, t.line), explain(err))
		}
	}
	return e, err
}

// tasks compiles the exam afresh, without repeating its warnings.
func (e exam) tasks() ([]task, error) { return e.parse(&console{stderr: io.Discard}) }

// parse refuses a file with any faulty line: shares of only some of the prompts would mislead.
func (e exam) parse(c *console) (tasks []task, err error) {
	r := taskReader{hideGrammar: e.prompt.hideGrammar}
	if r.styled, err = e.batchReader(c, e.style); err != nil {
		return nil, err
	}
	if r.unstyled, err = e.batchReader(&console{stderr: io.Discard}, nil); err != nil {
		return nil, err
	}
	var faults []error
	for number, line := range textfile.Records(e.prompts.text) {
		if t, err := r.parse(number, line); err != nil {
			faults = append(faults, err)
		} else {
			tasks = append(tasks, t)
		}
	}
	switch {
	case len(faults) > 0 && len(tasks) == 0:
		return nil, faults[0] // more likely the wrong file or flags than many slips
	case len(faults) > 0:
		return nil, errors.Join(faults...)
	case len(tasks) == 0:
		return nil, inputError{e.prompts.name, errors.New("the file has no prompts")}
	}
	return tasks, nil
}

func (e exam) batchReader(c *console, style []grammar.Option) (*batchReader, error) {
	format, err := e.grammar.compile(c, style)
	return newBatchReader(c, e.prompts.name, question{system: e.prompt.system, format: format}, style), err
}
