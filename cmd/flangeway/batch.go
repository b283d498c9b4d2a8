package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/flangeway/flangeway/decode"
)

// runBatch answers each line of the batch file. What a line leaves out comes from the flags.
func (r *runner) runBatch(ctx context.Context) error {
	grammar, err := r.grammar.read(&r.console)
	if err != nil {
		return err
	}
	format, err := grammar.compile(&r.console, r.style.options())
	if err != nil {
		return err
	}
	source, err := r.readJSONLines(r.batch)
	if err != nil {
		return err
	}
	reader := newBatchReader(&r.console, source.name, question{system: r.prompt.system, format: format}, r.style.options())
	jobs := reader.jobs(source.text)
	if len(jobs) == 0 {
		r.notef("warning: %s has no prompts", source.name)
		return nil
	}
	if !slices.ContainsFunc(jobs, func(j job) bool { return j.err == nil }) {
		return jobs[0].err // more likely the wrong file or flags than many slips
	}
	for _, j := range jobs {
		if j.err != nil {
			r.notef("%v", j.err) // now, while it costs nothing to stop and mend it
		}
	}
	return r.withBackend(ctx, func(ctx context.Context, model backend) error {
		return r.answerAll(ctx, model, source.name, jobs)
	})
}

func (r *runner) answerAll(ctx context.Context, model backend, name string, jobs []job) error {
	out := newRecordWriter(r.stdout, len(jobs))
	layout := r.prompt.layout(model)
	var requests []decode.Request
	var owners []int // of each request, the index of its job
	for i, j := range jobs {
		if j.err != nil {
			out.put(i, newRecord(j, decode.Outcome{Err: j.err}))
			continue
		}
		requests = append(requests, decode.Request{Prompt: layout(j.question), Grammar: j.format.grammar, Options: r.sampling.options(i)})
		owners = append(owners, i)
	}

	bar := newProgressBar(r.stderr, len(requests))
	for n, outcome := range model.batch(ctx, requests) {
		if errors.Is(outcome.Err, context.Canceled) {
			continue // others may have ended in the same step
		}
		j := jobs[owners[n]]
		bar.hide()
		if outcome.Err != nil {
			r.notef("%s: %s", place(name, j.line), explain(outcome.Err))
		} else if outcome.Stop == decode.StopCutShort {
			r.notef("warning: %s: %s", place(name, j.line), cutShort(outcome.Result))
		}
		if out.put(owners[n], newRecord(j, outcome)); out.err != nil {
			return out.err
		}
		bar.advance()
	}
	bar.hide()

	switch out.flush(); {
	case out.err != nil:
		return out.err
	case out.written < len(jobs):
		r.notef("wrote %d of %d lines", out.written, len(jobs))
		return context.Canceled
	case out.failed > 0:
		return fmt.Errorf("%d of %d lines failed", out.failed, len(jobs))
	}
	return nil
}
