package main

import (
	"github.com/spf13/pflag"

	"github.com/flangeway/flangeway/decode"
)

// generationFlags are those of every command that runs a model.
type generationFlags struct {
	grammar  grammarFlags
	style    styleFlags
	model    modelFlags
	prompt   promptFlags
	sampling samplingFlags
}

func (f *generationFlags) register(flags *pflag.FlagSet) {
	f.grammar.register(flags)
	f.style.register(flags)
	f.model.register(flags)
	f.prompt.register(flags)
	f.sampling.register(flags)
}

// check finds what is wrong with the flags that name no file.
func (f *generationFlags) check(c *console) error {
	if err := checkText(file{"--system", f.prompt.system}); err != nil {
		return err
	}
	return f.sampling.check(c)
}

// readQuestion compiles the grammar, and reads the prompt that the arguments give.
func (f *generationFlags) readQuestion(c *console, args []string) (q question, err error) {
	q.system = f.prompt.system
	if q.format, err = f.grammar.require(c, f.style.options()); err != nil {
		return q, err
	}
	q.text, err = c.readPrompt(args)
	return q, err
}

// request puts a single question to a model.
func (f *generationFlags) request(model backend, q question) decode.Request {
	return decode.Request{Prompt: f.prompt.layout(model)(q), Grammar: q.format.grammar, Options: f.sampling.options(0)}
}
