package main

import (
	"cmp"
	"context"
	"math/rand/v2"

	"github.com/spf13/cobra"

	"github.com/flangeway/flangeway/cmd/flangeway/internal/profile"
	"github.com/flangeway/flangeway/cmd/flangeway/internal/question"
)

const profileHelp = `Run prompts with known answers under several configurations, and compare each with
the first: speed-up, share valid, share right, and whether the outputs differ.

Each line of FILE is a JSON object with "prompt" and "expected", and optionally "id",
"system", "schema" and "examples". FILE may be - for standard input.

Each --config is a list of settings, separated by commas:

  model=NAME   device=DEVICE   precision=auto|float16|float32
  forced=on|off   grammar=on|off   name=LABEL

What it leaves out comes from the other flags, or is the first choice above. Without
--config, the model is compared with itself at forced=off and at grammar=off.

Greedy outputs are compared as text. With --temperature they are sampled, and compared
by Hotelling's T² test on a few of their features.

The exit status is 0 whatever is found, 1 if a model did not load, and 2 on wrong usage.`

const profileExamples = `  flangeway profile --schema person.json people.jsonl
  flangeway profile --schema person.json people.jsonl -t 0.8 -c precision=float32 -c precision=float16
  flangeway profile --spec catalog.json questions.jsonl --svg plot.svg --json report.json \
    -c model=HuggingFaceTB/SmolLM2-360M-Instruct -c model=HuggingFaceTB/SmolLM2-135M-Instruct,name=small`

// A profiler is the command profile, with its flags.
type profiler struct {
	*app
	generationFlags
	outputs reportFlags
	configs []string
	samples int
	alpha   float64
}

func (a *app) profileCommand() *cobra.Command {
	p := &profiler{app: a}
	cmd := &cobra.Command{
		Use:     "profile [flags] FILE",
		Short:   "Compare configurations by speed, quality and outputs",
		Long:    profileHelp,
		Example: profileExamples,
		RunE:    func(cmd *cobra.Command, args []string) error { return p.run(cmd.Context(), args) },
	}
	flags := cmd.Flags()
	flags.SetNormalizeFunc(eitherNumber("samples"))
	flags.StringArrayVarP(&p.configs, "config", "c", nil, "add a configuration with these `SETTINGS`; the first is the baseline")
	flags.IntVar(&p.samples, "samples", 4, "with --temperature above 0, sample each prompt `N` times")
	flags.Float64Var(&p.alpha, "alpha", 0.01, "with --temperature above 0, allow each comparison false alarms at the `RATE`")
	p.outputs.register(flags)
	p.generationFlags.register(flags)
	return cmd
}

// run finds all that is wrong with the flags and files before it loads a model.
func (p *profiler) run(ctx context.Context, args []string) error {
	if len(args) != 1 {
		return usagef("found %d arguments, expected one file of prompts", len(args))
	}
	if err := p.check(); err != nil {
		return err
	}
	method, err := p.method()
	if err != nil {
		return err
	}
	configs, err := parseConfigurations(p.configs, p.model)
	if err != nil {
		return err
	}
	file, err := p.readExam(args[0])
	if err != nil {
		return err
	}
	if err := p.checkOutputs(p.outputs.json, p.outputs.svg); err != nil {
		return err
	}

	runs, failure := p.measureAll(ctx, configs, file, method.Seed)
	if len(runs) == 0 {
		return failure
	}
	report, err := profile.Compare(runs, method)
	if err != nil {
		return err
	}
	return cmp.Or(p.outputs.write(&p.console, report), failure)
}

// readExam reports the faults and warnings of the grammar and the prompts. It returns them
// as text, so that each configuration can compile grammars of its own.
func (p *profiler) readExam(path string) (question.File, error) {
	file, err := p.readQuestions(&p.console, path)
	if err != nil {
		return file, err
	}
	exam, err := profile.ReadExam(file)
	if err != nil {
		return file, err
	}
	p.warn(exam.Doubts())
	return file, p.grammar.adopt(&p.console, exam.Formats...)
}

// method checks the flags that bear on sampling, and settles the samples and the seed.
func (p *profiler) method() (profile.Method, error) {
	m := profile.Method{Sampled: p.sampling.temperature > 0, Alpha: p.alpha, Seed: p.sampling.seed}
	switch {
	case p.samples < 1:
		return m, usagef("--samples is %d, and must be at least 1", p.samples)
	case !(profile.LeastAlpha <= p.alpha && p.alpha < 1):
		return m, usagef("--alpha is %v, and must be at least %v and below 1", p.alpha, profile.LeastAlpha)
	case m.Sampled && !p.sampling.given("seed"):
		m.Seed = uint64(rand.Uint32()) // short enough to type again
	case !m.Sampled:
		p.samples = 1
		return m, refuse(p.sampling.given, "needs a --temperature above 0", "samples", "alpha")
	}
	return m, nil
}
