package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/spf13/cobra"

	"github.com/flangeway/flangeway/decode"
)

const runHelp = `Run a model on a prompt, and write a text that follows the grammar.

The prompt is the argument, or standard input if there is none. "PROMPT -" is both.
Only the text goes to standard output. If the token limit comes near, the text is
closed in time, so it is still valid, and standard error says that it was cut short.

With --server, the model runs there. Its text is checked, and asked for again if it is
not valid. The token limit is then a failure, and --model names one of its models.

With --batch, each line of FILE is a prompt as a JSON string, or an object with
"prompt" and optionally "id", "system" and "schema". Each gets a line of JSON with
"output" or "error", in the same order.

The exit status is 0 on success, 1 if a generation failed, and 2 on wrong usage.`

const runExamples = `  flangeway run --schema person.json "Maria Silva is 34 and lives in Lisbon."
  flangeway run --schema invoice.json "Extract the invoice in this mail:" - < mail.txt
  flangeway run --schema person.json --temperature 0.8 --seed 7 "Invent a pirate."
  flangeway run --spec catalog.json "How fast does a satellite go at 420 km?"
  flangeway run --regex '[0-9]{4}-[0-9]{2}-[0-9]{2}' "When did Apollo 11 land?"
  flangeway run --gbnf chess.gbnf "Play a short game of chess."
  flangeway run --schema person.json --server http://localhost:8000 "Tom Reed is 61."
  flangeway run --schema person.json --batch prompts.jsonl > people.jsonl`

// A runner is the command run, with its flags.
type runner struct {
	*app
	generationFlags
	server serverFlags
	batch  string
}

func (a *app) runCommand() *cobra.Command {
	r := &runner{app: a}
	cmd := &cobra.Command{
		Use:     "run [flags] [PROMPT]",
		Short:   "Generate a text that follows a grammar",
		Long:    runHelp,
		Example: runExamples,
		RunE:    func(cmd *cobra.Command, args []string) error { return r.run(cmd.Context(), args) },
	}
	flags := cmd.Flags()
	r.generationFlags.register(flags)
	r.server.register(flags)
	flags.StringVar(&r.batch, "batch", "", "run each line of the JSON Lines `FILE`; - is standard input")
	return cmd
}

// run finds all that is wrong with the flags and files before it loads the model.
func (r *runner) run(ctx context.Context, args []string) error {
	if r.batch != "" && len(args) > 0 {
		return usagef("give a prompt or --batch, not both")
	}
	if err := r.check(); err != nil {
		return err
	}
	if err := r.checkBackend(ctx); err != nil {
		return err
	}
	if r.batch != "" {
		return r.runBatch(ctx)
	}
	q, err := r.readQuestion(&r.console, args)
	if err != nil {
		return err
	}
	return r.withBackend(ctx, func(ctx context.Context, model backend) error {
		result, err := printStream(r.stdout, model.stream(ctx, r.request(r.prompt.layout(model), q, 0)))
		if result.Stop == decode.StopCutShort {
			r.notef("warning: %s", cutShort(result))
		}
		return err
	})
}

// printStream writes a text as it comes. It ends the line after a failure too, so
// that the message has one of its own.
func printStream(w io.Writer, chunks iter.Seq2[decode.Chunk, error]) (result decode.Result, err error) {
	begun := false
	for chunk, err := range chunks {
		if err != nil {
			if begun {
				_, unwritten := fmt.Fprintln(w)
				err = errors.Join(err, unwritten)
			}
			return result, err
		}
		if chunk.Result != nil {
			result = *chunk.Result
			chunk.Text += "\n"
		}
		if _, err := io.WriteString(w, chunk.Text); err != nil {
			return result, err
		}
		begun = true
	}
	return result, nil
}

func cutShort(r decode.Result) string {
	return fmt.Sprintf("the text is valid, but was cut short at %d tokens; %s", r.OutputTokens, moreRoom)
}
