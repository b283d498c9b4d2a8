package main

import (
	"github.com/spf13/pflag"

	"github.com/flangeway/flangeway/cmd/flangeway/internal/files"
	"github.com/flangeway/flangeway/cmd/flangeway/internal/question"
	"github.com/flangeway/flangeway/decode"
)

// generationFlags are those of every command that runs a model.
type generationFlags struct {
	grammar  grammarFlags
	model    modelFlags
	prompt   promptFlags
	sampling samplingFlags
}

func (f *generationFlags) register(flags *pflag.FlagSet) {
	f.grammar.register(flags)
	f.model.register(flags)
	f.prompt.register(flags)
	f.sampling.register(flags)
}

// check finds what is wrong with the flags that name no file.
func (f *generationFlags) check() error {
	if err := files.CheckText("--system", f.prompt.system); err != nil {
		return err
	}
	return f.sampling.check()
}

// readQuestion compiles the grammar, and reads the prompt that the arguments give.
func (f *generationFlags) readQuestion(c *console, args []string) (q question.Question, err error) {
	q.System = f.prompt.system
	if q.Format, err = f.grammar.compile(c, f.grammar.style()); err != nil {
		return q, err
	}
	q.Text, err = c.readPrompt(args)
	return q, err
}

// readQuestions reads a file of questions, and the grammar if there is one. What a line
// leaves out comes from the flags.
func (f *generationFlags) readQuestions(c *console, path string) (file question.File, err error) {
	file = question.File{System: f.prompt.system, Style: f.grammar.style()}
	if f.grammar.tools != nil {
		file.Tools = &f.grammar.tools.ToolRules
	}
	if file.Grammar, err = f.grammar.read(c); err != nil {
		return file, err
	}
	file.File, err = c.readAsSaved(path)
	return file, err
}

// request puts a run's nth question to a model.
func (f *generationFlags) request(layout question.Layout, q question.Question, n int) decode.Request {
	return decode.Request{Prompt: layout.Prompt(q), Grammar: q.Format.Grammar, Options: f.sampling.options(n)}
}
