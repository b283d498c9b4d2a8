package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/trace"
)

func init() { commands = append(commands, (*app).traceCommand) }

const traceHelp = `Generate the text that run would, and write a page that shows what the grammar did.

The page is one HTML file. Each token is coloured by the probability that the grammar
removed there. Point at it, or focus it, to see what the model wanted and what was allowed.
A generation that fails still gets its page, up to the failure.

The flags and the prompt are those of run. There is no --server, since a trace needs all
of the model's logits, and no --batch.

The exit status is 0 on success, 1 if the generation failed, and 2 on wrong usage.`

const traceExamples = `  flangeway trace --schema person.json "Maria Silva is 34 and lives in Lisbon."
  flangeway trace --regex '[0-9]{4}' -o year.html "When did Apollo 11 land?"
  flangeway trace --schema person.json --temperature 0.8 --seed 7 "Invent a pirate."`

// A tracer is the command trace. Its runner never has a server or a batch.
type tracer struct {
	runner
	output string
}

func (a *app) traceCommand() *cobra.Command {
	t := &tracer{runner: runner{app: a}}
	cmd := &cobra.Command{
		Use:     "trace [flags] [PROMPT]",
		Short:   "Show where a grammar overruled the model, as an HTML page",
		Long:    traceHelp,
		Example: traceExamples,
		PreRunE: refuseEmpty("schema", "spec", "regex", "gbnf", "lark", "model", "device", "output"),
		RunE:    func(cmd *cobra.Command, args []string) error { return t.trace(cmd.Context(), args) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVarP(&t.output, "output", "o", "trace.html", "write the page to `FILE`; - is standard output")
	t.grammar.register(flags)
	t.style.register(flags)
	t.model.register(flags)
	t.prompt.register(flags)
	t.sampling.register(flags)
	return cmd
}

// trace finds all that is wrong with the flags and files before it loads the model.
func (t *tracer) trace(ctx context.Context, args []string) error {
	q, err := t.readQuestion(args)
	if err != nil {
		return err
	}
	if err := t.checkOutput(); err != nil {
		return err
	}
	return t.withBackend(ctx, func(ctx context.Context, b backend) error {
		g := q.format.grammar
		request := decode.Request{Prompt: t.prompt.layout(b)(q), Grammar: g, Options: t.sampling.options(0)}
		recorded, err := trace.Record(ctx, b.(localBackend).model, request)
		// A spec keeps no source, and its instructions list the catalog's ops.
		source := cmp.Or((*machine.Grammar)(g).Source().Text, q.format.instructions)
		return errors.Join(err, t.report(recorded, trace.Caption{Model: t.model.name, Grammar: source}))
	})
}

func (t *tracer) readQuestion(args []string) (q question, err error) {
	q.system = t.prompt.system
	if err := checkText(file{"--system", q.system}); err != nil {
		return q, err
	}
	if err := t.sampling.check(&t.console); err != nil {
		return q, err
	}
	if q.format, err = t.grammar.compile(&t.console, t.style.options()); err != nil {
		return q, err
	}
	if q.format == nil {
		return q, errNoGrammar()
	}
	q.text, err = t.readPrompt(args)
	return q, err
}

func (t *tracer) checkOutput() error {
	if t.output == "-" {
		return nil
	}
	for i, kind := range grammarKinds {
		if !kind.inline && pageFile(t.output).isSameAs(t.grammar.values[i]) {
			return usagef("--output would replace %s, the file of --%s", t.output, kind.flag)
		}
	}
	if err := pageFile(t.output).check(); err != nil {
		return inputError{t.output, err}
	}
	return nil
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
	if t.output == "-" {
		_, err := page.WriteTo(t.stdout)
		return err
	}
	if err := pageFile(t.output).write(page.Bytes()); err != nil {
		return fmt.Errorf("%s: %w", t.output, err)
	}
	t.notef("wrote %s", t.output)
	if recorded.Err != nil {
		return nil
	}
	_, err := fmt.Fprintln(t.stdout, recorded.Result.Text)
	return err
}
