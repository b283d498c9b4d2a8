package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/flangeway/flangeway/cmd/flangeway/internal/files"
	"github.com/flangeway/flangeway/cmd/flangeway/internal/verdict"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/toolform"
)

const checkHelp = `Say whether the text in FILE, or on standard input, follows the grammar.

The answer is complete, prefix (it stops too soon) or invalid. The last two come with
the place, and with what was expected there. A file's final newline is not part of the
text unless the grammar asks for one, and neither is any whitespace after JSON.

A text is judged by the schema's own meaning: keys come in any order, and objects are
open. With --sample, random valid texts are printed instead; they have the key order
and the closed objects of run, unless --any-order or --open-objects is given.

With --tools, the text is a model's reply, with its calls in the form of the chat template
that --template gives. Without one, they are in the form for a model that has none.

The exit status is 0 for complete, 1 for prefix or invalid, and 2 on wrong usage or if
the text passes a limit and cannot be judged.`

const checkExamples = `  flangeway check --schema person.json maria.json
  echo 1969-07-20 | flangeway check --regex '[0-9]{4}-[0-9]{2}-[0-9]{2}'
  flangeway check --tools tools.json --template chat_template.jinja reply.txt
  flangeway check --gbnf chess.gbnf --sample 5
  flangeway check --schema person.json --sample 100 --seed 7 > people.jsonl`

// A checker is the command check, with its flags.
type checker struct {
	*app
	grammar  grammarFlags
	source   string
	samples  int
	seed     uint64
	quote    bool
	template string
}

func (a *app) checkCommand() *cobra.Command {
	c := &checker{app: a}
	cmd := &cobra.Command{
		Use:     "check [flags] [FILE]",
		Short:   "Judge a text by a grammar, or print samples of the grammar",
		Long:    checkHelp,
		Example: checkExamples,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := c.readToolFlags(); err != nil {
				return err
			}
			if cmd.Flags().Changed("source") {
				source, err := c.read(c.source)
				if err != nil {
					return err
				}
				c.grammar.source = &source.Text
			}
			if cmd.Flags().Changed("sample") {
				return c.printSamples(args)
			}
			if err := refuse(cmd.Flags().Changed, "needs --sample", "seed", "quote", "any-order", "open-objects"); err != nil {
				return err
			}
			return c.judge(args)
		},
	}
	flags := cmd.Flags()
	flags.SetNormalizeFunc(eitherNumber("sample"))
	c.grammar.tools = new(toolFlags)
	c.grammar.register(flags)
	flags.StringVar(&c.template, "template", "", "hold calls to the form of the chat template in `FILE`")
	flags.StringVar(&c.source, "source", "", "hold the strings marked x-quote to the text in `FILE`")
	flags.IntVar(&c.samples, "sample", 0, "print `N` random valid texts")
	flags.Uint64Var(&c.seed, "seed", 0, "draw the samples from seed `N` (default 0)")
	flags.BoolVar(&c.quote, "quote", false, "print each sample as a JSON string, on one line")
	return cmd
}

// readToolFlags settles the form, since there is no model to have one.
func (c *checker) readToolFlags() error {
	f := c.grammar.tools
	if err := f.check(); err != nil {
		return err
	}
	if c.template == "" {
		f.Form = cmp.Or(f.Form, toolform.Default.Name)
		return nil
	}
	template, err := c.read(c.template)
	f.Template = &template
	return err
}

func (c *checker) judge(args []string) error {
	if len(args) > 1 {
		return usagef("found %d arguments, expected one file", len(args))
	}
	format, err := c.grammar.compile(&c.console, c.grammar.meaning())
	if err != nil {
		return err
	}
	if len(args) == 0 && isTerminal(c.stdin) {
		return usagef("give a text, in a file or on standard input")
	}
	source, err := c.readAsSaved(append(args, "-")[0])
	if err != nil {
		return err
	}

	v, err := verdict.Of(format.Grammar, source.Text)
	at := files.At(source.Name, v.Line, v.Column)
	if err != nil {
		return at.Errorf("cannot judge the text: %w\n%s", err, v.Excerpt)
	}
	if v.Status == grammar.Complete {
		_, err = fmt.Fprintln(c.stdout, v.Status)
		return err
	}
	if v.Pointer != "" {
		v.Reason = v.Pointer + ": " + v.Reason
	}
	if _, err := fmt.Fprintf(c.stdout, "%v\n%s: %s\n%s\n", v.Status, at, v.Reason, v.Excerpt); err != nil {
		return err
	}
	return errReported
}
