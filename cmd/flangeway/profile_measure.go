package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime/debug"

	"github.com/flangeway/flangeway/cmd/flangeway/internal/files"
	"github.com/flangeway/flangeway/cmd/flangeway/internal/profile"
	"github.com/flangeway/flangeway/cmd/flangeway/internal/question"
	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/internal/cache"
	"github.com/flangeway/flangeway/internal/plumbing/progress"
)

// measureAll returns the runs that finished, even with an error. There are none if
// the baseline's did not.
func (p *profiler) measureAll(ctx context.Context, configs []configuration, file question.File, seed uint64) (runs []profile.Run, failure error) {
	ctx, stop := interruptible(ctx)
	defer stop()

	for i, c := range configs {
		p.notef("%d of %d: %s", i+1, len(configs), c.name)
		run, err := p.measure(ctx, c, file, rand.NewPCG(seed, uint64(i)))
		switch {
		case err == nil:
			runs = append(runs, run)
			p.noteTroubles(file.Name, run)
		case ctx.Err() != nil:
			return runs, ctx.Err()
		case i == 0:
			return nil, err
		default:
			p.notef("%s", explain(err))
			failure = fmt.Errorf("%d of %d configurations could not be run", i+1-len(runs), len(configs))
		}
	}
	return runs, failure
}

// measure starts from nothing that another configuration warmed: the model is loaded
// again, the grammars are compiled again, and the cache that they share is emptied.
func (p *profiler) measure(ctx context.Context, c configuration, file question.File, seeds rand.Source) (run profile.Run, err error) {
	cache.SetLimit(cache.SetLimit(0))
	exam, err := profile.ReadExam(file)
	if err != nil {
		return profile.Run{}, err
	}
	debug.FreeOSMemory() // the last model's
	err = p.withModel(ctx, c.model, func(model decode.Model) (err error) {
		run, err = p.answer(ctx, c, model, exam, seeds)
		return err
	})
	return run, err
}

// answer puts the exam to a configuration's model.
func (p *profiler) answer(ctx context.Context, c configuration, model decode.Model, exam profile.Exam, seeds rand.Source) (profile.Run, error) {
	bar := progress.New(p.stderr).Count(len(exam.Lines) * p.samples)
	defer bar.Hide()
	work := exam.Workload(p.prompt.layout(model))
	work.Samples, work.Options, work.Seeds, work.Progress = p.samples, p.sampling.options(0), seeds, bar.Advance
	if c.unforced {
		work.Options = append(work.Options, decode.NoForcedTokens())
	}
	if c.unconstrained {
		return work.Measure(ctx, c.name, model, profile.Unconstrained)
	}
	return work.Measure(ctx, c.name, model, decode.Generate)
}

// noteTroubles says what the shares alone would hide.
func (p *profiler) noteTroubles(name string, run profile.Run) {
	var failed, cut []profile.Output
	for _, samples := range run.Outputs {
		for _, o := range samples {
			if o.Error != "" {
				failed = append(failed, o)
			} else if o.CutShort {
				cut = append(cut, o)
			}
		}
	}
	all := len(run.Outputs) * p.samples
	if len(failed) > 0 {
		p.notef("warning: %d of %d generations failed and count as invalid, first at %s: %s",
			len(failed), all, files.At(name, failed[0].Line), explain(errors.New(failed[0].Error)))
	}
	if len(cut) > 0 {
		p.notef("warning: %d of %d texts were cut short, first at %s; %s", len(cut), all, files.At(name, cut[0].Line), moreRoom)
	}
}
