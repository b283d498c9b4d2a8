// Package profile compares configurations of a model on prompts with known answers:
// how fast each is, how often it is valid and right, and whether its outputs differ
// from a baseline's.
//
// [Workload.Measure] makes a [Run] of one configuration, and [Compare] makes a
// [Report] of several runs.
package profile

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/grammar"
)

// A Generator is [decode.Generate], or something to compare with it, such as [Unconstrained].
type Generator func(context.Context, decode.Model, decode.Prompt, *grammar.Grammar, ...decode.Option) (decode.Result, error)

// A Case is a prompt with what it should get.
type Case struct {
	Line    int // in the user's file
	Prompt  decode.Prompt
	Grammar *grammar.Grammar
	Key     Key
}

// A Workload is what a configuration is asked to do.
type Workload struct {
	Cases   []Case
	Samples int // of each case
	Options []decode.Option

	// WarmUp starts as the cases' prompts do. It is run first and not timed, so that
	// what a program pays only once does not count.
	WarmUp decode.Prompt

	// Seeds gives each sample its seed. Runs that will be compared must not get the
	// same seeds: the test takes their samples to be independent.
	Seeds rand.Source

	Progress func() // if set, called after each sample
}

// A Run is what a configuration wrote.
type Run struct {
	Name    string
	Outputs [][]Output // by case and sample

	// Time is that of each case's first sample. The others find their prompt in the
	// model's cache, as no real request would.
	Time time.Duration
}

// An Output is one sample, judged.
type Output struct {
	Line     int    `json:"line"`
	Text     string `json:"text"`
	Valid    bool   `json:"valid"`
	Right    bool   `json:"right"`
	CutShort bool   `json:"cut_short,omitzero"`
	Error    string `json:"error,omitzero"` // why the generation failed
}

// Measure generates the samples one at a time. A generation that fails is an invalid
// output, and only the end of ctx stops the run.
func (w Workload) Measure(ctx context.Context, name string, model decode.Model, generate Generator) (Run, error) {
	if len(w.Cases) == 0 || w.Samples < 1 || w.Seeds == nil {
		return Run{}, errors.New("profile: a workload needs cases, samples and seeds")
	}
	// One token is seldom a whole text, and a real fault will show again in the cases.
	_, _ = generate(ctx, model, w.WarmUp, w.Cases[0].Grammar, decode.MaxTokens(1), decode.NoForcedTokens())

	run := Run{Name: name, Outputs: make([][]Output, len(w.Cases))}
	for i, c := range w.Cases {
		for sample := range w.Samples {
			opts := append(slices.Clip(w.Options), decode.Seed(w.Seeds.Uint64()))
			began := time.Now()
			result, err := generate(ctx, model, c.Prompt, c.Grammar, opts...)
			if sample == 0 {
				run.Time += time.Since(began)
			}
			if ctx.Err() != nil {
				return Run{}, ctx.Err()
			}
			run.Outputs[i] = append(run.Outputs[i], c.judge(result, err))
			if w.Progress != nil {
				w.Progress()
			}
		}
	}
	return run, nil
}

func (c Case) judge(r decode.Result, err error) Output {
	o := Output{Line: c.Line, Text: r.Text, CutShort: r.Stop == decode.StopCutShort}
	if err == nil {
		o.Valid, o.Right = c.Key.Judge(r.Text)
		return o
	}
	if unfinished, ok := errors.AsType[*decode.UnfinishedError](err); ok {
		o.Text = unfinished.Text
	}
	o.Error = err.Error()
	return o
}
