package main

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/flangeway/flangeway/cmd/flangeway/internal/files"
	"github.com/flangeway/flangeway/cmd/flangeway/internal/question"
	"github.com/flangeway/flangeway/decode"
	"github.com/flangeway/flangeway/internal/plumbing/progress"
	"github.com/flangeway/flangeway/tool"
)

// runBatch answers each line of the batch file.
func (r *runner) runBatch(ctx context.Context) error {
	file, err := r.readQuestions(&r.console, r.batch)
	if err != nil {
		return err
	}
	list, err := file.Read()
	if err != nil {
		return err
	}
	if len(list.Lines) == 0 {
		r.notef("warning: %s has no prompts", list.Name)
		return nil
	}
	if err := r.grammar.adopt(&r.console, list.Formats...); err != nil {
		return err
	}
	if err := r.answers.checkFormats(list.Formats...); err != nil {
		return err
	}
	for _, fault := range list.Faults() {
		r.notef("%v", fault) // now, while it costs nothing to stop and mend it
	}
	return r.withBackend(ctx, func(ctx context.Context, model decode.Model) error { return r.answerAll(ctx, model, list) })
}

func (r *runner) answerAll(ctx context.Context, model decode.Model, list question.List) error {
	out := newRecordWriter(r.stdout, len(list.Lines))
	for i, line := range list.Lines {
		if line.Err != nil {
			out.put(i, r.newRecord(line, outcome{answer: answer{Err: line.Err}}))
		}
	}
	bar := progress.New(r.stderr).Count(len(list.Lines) - len(list.Faults()))
	for i, outcome := range r.answersTo(ctx, model, list.Lines) {
		if errors.Is(outcome.Err, context.Canceled) {
			continue // others may have ended in the same step
		}
		line := list.Lines[i]
		bar.Hide()
		if outcome.Err != nil {
			r.notef("%s: %s", files.At(list.Name, line.Number), explain(outcome.Err))
		} else if outcome.Stop == decode.StopCutShort {
			r.notef("warning: %s: %s", files.At(list.Name, line.Number), cutShort(outcome.Result))
		}
		out.put(i, r.newRecord(line, outcome))
		if out.err != nil {
			return out.err
		}
		bar.Advance()
	}
	bar.Hide()

	switch out.flush(); {
	case out.err != nil:
		return out.err
	case out.written < len(list.Lines):
		r.notef("wrote %d of %d lines", out.written, len(list.Lines))
		return context.Canceled
	case out.failed > 0:
		return fmt.Errorf("%d of %d lines failed", out.failed, len(list.Lines))
	}
	return nil
}

// An outcome is the answer to a line, with the model's reply if the line has tools.
type outcome struct {
	answer
	reply tool.Reply
}

// answersTo yields the outcome of each line that can be asked, with the line's index. Each
// kind of line has its own call of package decode, and so is a batch of its own.
func (r *runner) answersTo(ctx context.Context, model decode.Model, lines []question.Line) iter.Seq2[int, outcome] {
	layout := r.prompt.layout(model)
	return func(yield func(int, outcome) bool) {
		give := func(i int, o outcome) bool {
			if o.Err == decode.ErrCutShort {
				o.Err = nil // the result says so too
			}
			return yield(i, o)
		}
		for _, typed := range []bool{true, false} {
			var requests []decode.Request
			var owners []int // of each request, the index of its line
			for i, line := range lines {
				if line.Err == nil && !hasTools(line.Format) && r.answers.isTyped(line.Format) == typed {
					requests, owners = append(requests, r.answers.request(&r.generationFlags, layout, line.Question, i)), append(owners, i)
				}
			}
			for n, got := range batch(ctx, model, requests, typed) {
				if !give(owners[n], outcome{answer: got}) {
					return
				}
			}
		}
		var requests []decode.ToolRequest
		var owners []int
		for i, line := range lines {
			if line.Err == nil && hasTools(line.Format) {
				requests, owners = append(requests, r.toolRequest(layout, line.Question, i)), append(owners, i)
			}
		}
		for n, turn := range decode.AskToolsBatch(ctx, model, requests) {
			if !give(owners[n], outcome{r.answerOfTurn(turn, requests[n].Tools), turn.Reply}) {
				return
			}
		}
	}
}
