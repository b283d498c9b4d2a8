package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/flangeway/flangeway/cmd/flangeway/internal/question"
	"github.com/flangeway/flangeway/decode"
)

const runHelp = `Run a model on a prompt, and write a text that follows the grammar.

The prompt is the argument, or standard input if there is none. "PROMPT -" is both.
Only the text goes to standard output. If the token limit comes near, the text is
closed in time, so it is still valid, and standard error says that it was cut short.

Under a schema, whole values are weighed, unless --plain is given. A string marked
"x-quote": true is a passage of the prompt, an optional value that the prompt does not
state is left out, and an enum is chosen by the probability of each whole label.

With --tools, the model answers in words or calls tools, in the form of its chat template.
Its words are printed, and then a line of JSON for each call. Nothing is run.

With --server, the model runs there. Its text is checked, and asked for again if it is
not valid. The token limit is then a failure, and --model names one of its models.

With --batch, each line of FILE is a prompt as a JSON string, or an object with
"prompt" and optionally "id", "system", "schema", "examples", "tools" and "tool_choice".
Each gets a line of JSON with "output", "calls" or "error", in the same order.

The exit status is 0 on success, 1 if a generation failed, and 2 on wrong usage.`

const runExamples = `  flangeway run --schema person.json "Maria Silva is 34 and lives in Lisbon."
  flangeway run --schema invoice.json "Extract the invoice in this mail:" - < mail.txt
  flangeway run --schema person.json --temperature 0.8 --seed 7 "Invent a pirate."
  flangeway run --spec catalog.json "How fast does a satellite go at 420 km?"
  flangeway run --regex '[0-9]{4}-[0-9]{2}-[0-9]{2}' "When did Apollo 11 land?"
  flangeway run --tools tools.json "Is it raining in Oslo?"
  flangeway run --gbnf chess.gbnf "Play a short game of chess."
  flangeway run --schema person.json --server http://localhost:8000 "Tom Reed is 61."
  flangeway run --schema person.json --batch prompts.jsonl > people.jsonl`

// A runner is the command run, with its flags.
type runner struct {
	*app
	generationFlags
	answers    answerFlags
	server     serverFlags
	batch      string
	confidence bool

	warned []string // what has been said of the model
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
	r.grammar.tools = new(toolFlags)
	r.generationFlags.register(flags)
	flags.Var(&r.prompt.variables, "variable", "give the chat template `NAME=VALUE`, such as enable_thinking=false")
	r.answers.register(flags)
	flags.BoolVar(&r.confidence, "confidence", false, "give the confidence of each of a schema's values, and of each choice of tool")
	r.server.register(flags)
	flags.StringVar(&r.batch, "batch", "", "run each line of the JSON Lines `FILE`; - is standard input")
	return cmd
}

// run finds all that is wrong with the flags and files before it loads the model.
func (r *runner) run(ctx context.Context, args []string) error {
	if r.batch != "" && len(args) > 0 {
		return usagef("give a prompt or --batch, not both")
	}
	if r.prompt.noChat && r.prompt.variables != nil {
		return usagef("--variable does not apply with --no-chat")
	}
	if err := cmp.Or(r.check(), r.answers.check(), r.grammar.tools.check()); err != nil {
		return err
	}
	r.grammar.quotesPrompt = !r.answers.plain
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
	if err := r.answers.checkFormats(q.Format); err != nil {
		return err
	}
	return r.withBackend(ctx, func(ctx context.Context, model decode.Model) error {
		pieces := r.stream(ctx, model, q)
		if r.server.url != "" && !isTerminal(r.stdout) {
			pieces = whole(pieces)
		}
		got, err := printStream(r.stdout, pieces)
		if got.Stop == decode.StopCutShort {
			r.notef("warning: %s", cutShort(got.Result))
		}
		if r.confidence {
			for _, pointer := range slices.Sorted(maps.Keys(got.Confidence)) {
				r.notef("confidence %.3g at %q", got.Confidence[pointer], pointer)
			}
		}
		return err
	})
}

func (r *runner) stream(ctx context.Context, model decode.Model, q question.Question) iter.Seq2[piece, error] {
	layout := r.prompt.layout(model)
	if hasTools(q.Format) {
		return r.streamTurn(ctx, model, r.toolRequest(layout, q, 0))
	}
	return stream(ctx, model, r.answers.request(&r.generationFlags, layout, q, 0), r.answers.isTyped(q.Format))
}

// printStream writes a text as it comes. It ends the line after a failure too, so
// that the message has one of its own.
func printStream(w io.Writer, pieces iter.Seq2[piece, error]) (result answer, err error) {
	begun := false
	for p, err := range pieces {
		if err == decode.ErrRestart {
			p.text = " [taken back]\n"
		} else if err != nil {
			if begun {
				_, unwritten := fmt.Fprintln(w)
				err = errors.Join(err, unwritten)
			}
			return result, err
		}
		if p.answer != nil {
			result = *p.answer
			p.text += "\n"
		}
		if _, err := io.WriteString(w, p.text); err != nil {
			return result, err
		}
		begun = true
	}
	return result, nil
}

func cutShort(r decode.Result) string {
	return fmt.Sprintf("the text is valid, but was cut short at %d tokens; %s", r.OutputTokens, moreRoom)
}
