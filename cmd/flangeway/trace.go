package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/flangeway/flangeway/cmd/flangeway/internal/trace"
	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/internal/machine"
)

const traceHelp = `Generate the text that run would, and write a page that shows what the grammar did.

The page is one HTML file. Each token is coloured by the probability that the grammar
removed there. Point at it, or focus it, to see what the model wanted and what was allowed.
Under a schema it also shows each value's confidence, and each quotation in the prompt.
A generation that fails still gets its page, up to the failure.

The flags and the prompt are those of run. There is no --server, since a trace needs all
of the model's logits, and no --batch.

The exit status is 0 on success, 1 if the generation failed, and 2 on wrong usage.`

const traceExamples = `  flangeway trace --schema person.json "Maria Silva is 34 and lives in Lisbon."
  flangeway trace --regex '[0-9]{4}' -o year.html "When did Apollo 11 land?"
  flangeway trace --schema person.json --temperature 0.8 --seed 7 "Invent a pirate."`

// A tracer is the command trace, with its flags.
type tracer struct {
	*app
	generationFlags
	answers answerFlags
	page    output
}

func (a *app) traceCommand() *cobra.Command {
	t := &tracer{app: a, page: output{flag: "output"}}
	cmd := &cobra.Command{
		Use:     "trace [flags] [PROMPT]",
		Short:   "Show where a grammar overruled the model, as an HTML page",
		Long:    traceHelp,
		Example: traceExamples,
		RunE:    func(cmd *cobra.Command, args []string) error { return t.run(cmd.Context(), args) },
	}
	flags := cmd.Flags()
	flags.StringVarP(&t.page.path, t.page.flag, "o", "trace.html", "write the page to `FILE`; - is standard output")
	t.generationFlags.register(flags)
	t.answers.register(flags)
	return cmd
}

// run finds all that is wrong with the flags and files before it loads the model.
func (t *tracer) run(ctx context.Context, args []string) error {
	if err := cmp.Or(t.check(), t.answers.check(), t.model.check()); err != nil {
		return err
	}
	t.grammar.quotesPrompt = !t.answers.plain
	q, err := t.readQuestion(&t.console, args)
	if err != nil {
		return err
	}
	if err := cmp.Or(t.answers.checkFormats(q.Format), t.checkOutputs(t.page)); err != nil {
		return err
	}
	// A spec keeps no source, and its instructions list the catalog's ops.
	source := cmp.Or(machine.Of(q.Format.Grammar).Source.Text, q.Format.Instructions)

	ctx, stop := interruptible(ctx)
	defer stop()
	return t.withModel(ctx, t.model, func(model decode.Model) error {
		record := trace.Record
		if t.answers.isTyped(q.Format) {
			record = trace.RecordAnswer
		}
		recorded, err := record(ctx, model, t.answers.request(&t.generationFlags, t.prompt.layout(model), q, 0))
		return errors.Join(err, t.report(recorded, trace.Caption{Model: t.model.name, Grammar: source, Source: q.Text}))
	})
}

// report writes the page, and then the text, so that a closed pipe cannot lose the page.
func (t *tracer) report(recorded *trace.Trace, caption trace.Caption) error {
	var page bytes.Buffer
	if err := recorded.WriteHTML(&page, caption); err != nil {
		return err
	}
	if recorded.Result.Stop == decode.StopCutShort {
		t.notef("warning: %s", cutShort(recorded.Result))
	}
	if err := t.write(t.page, page.Bytes()); err != nil || !t.page.isFile() {
		return err
	}
	t.notef("wrote %s", t.page.path)
	if recorded.Err != nil {
		return nil
	}
	_, err := fmt.Fprintln(t.stdout, recorded.Result.Text)
	return err
}
