package decode

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/flangeway/flangeway/decode/internal/kvcache"
	"github.com/flangeway/flangeway/decode/internal/search"
)

// A task is a function that needs the model at many points, written as if it could call it.
// It runs as a coroutine, and is suspended while it waits. That lets one pass serve many
// tasks, and lets a stream look at one between passes.
type task struct {
	ctx     context.Context // its own; may be nil
	resume  func() ([][]int, bool)
	stop    func()
	suspend func([][]int) bool

	wanted [][]int // the sequences that it waits for; nil once it is over
	rows   [][]float32
	err    error // instead of the rows
}

// start runs work until it first calls [task.score].
func (t *task) start(ctx context.Context, work func()) {
	t.ctx = ctx
	t.resume, t.stop = iter.Pull(func(suspend func([][]int) bool) {
		t.suspend = suspend
		work()
	})
	t.wanted, _ = t.resume()
}

func (t *task) isOver() bool { return t.wanted == nil }

// score is the task's [search.Scorer].
func (t *task) score(sequences [][]int) ([][]float32, error) {
	if !t.suspend(sequences) {
		return nil, errLeft
	}
	return t.rows, t.err
}

func (t *task) reply(rows [][]float32, err error) {
	t.rows, t.err = rows, err
	t.wanted, _ = t.resume()
	t.rows = nil
}

// finish serves the task alone until it is over.
func (t *task) finish(ctx context.Context, model Model) {
	for !t.isOver() {
		serve(ctx, model, []*task{t})
	}
}

// together runs n tasks so that they share passes, and yields the outcome of each as it ends.
func together[O any](ctx context.Context, model Model, n int, begin func(i int) (_ *task, outcome func() O)) iter.Seq2[int, O] {
	return func(yield func(int, O) bool) {
		var running []*task
		var indexes []int
		var outcomes []func() O
		defer func() {
			for _, t := range running {
				t.stop()
			}
		}()
		for next := 0; next < n || len(running) > 0; {
			for ; next < n && len(running) < batchSize; next++ {
				t, outcome := begin(next)
				running, indexes, outcomes = append(running, t), append(indexes, next), append(outcomes, outcome)
			}
			i := slices.IndexFunc(running, (*task).isOver)
			if i < 0 {
				serve(ctx, model, running)
				continue
			}
			if !yield(indexes[i], outcomes[i]()) {
				return
			}
			running, indexes, outcomes = slices.Delete(running, i, i+1), slices.Delete(indexes, i, i+1), slices.Delete(outcomes, i, i+1)
		}
	}
}

// mostRows bounds the rows of logits that are held at once.
const mostRows = 128

// serve asks the model once for the first tasks, and moves each of those on.
func serve(ctx context.Context, model Model, tasks []*task) {
	for _, t := range tasks {
		if err := cancelled(ctx, t.ctx); err != nil {
			t.reply(nil, err)
			return
		}
	}
	tasks = tasks[:fitTasks(model, tasks)]

	// Tasks under one schema ask for the same blank prompts, so each sequence is sent once.
	var sequences [][]int
	index := map[string]int{}
	for _, t := range tasks {
		for _, sequence := range t.wanted {
			if _, ok := index[search.Key(sequence)]; !ok {
				index[search.Key(sequence)] = len(sequences)
				sequences = append(sequences, sequence)
			}
		}
	}
	rows, err := model.Logits(ctx, sequences)
	if err == nil && len(rows) != len(sequences) {
		err = fmt.Errorf("the model returned %d rows of logits for %d sequences", len(rows), len(sequences))
	}
	for _, t := range tasks {
		switch {
		case err == nil:
			own := make([][]float32, len(t.wanted))
			for i, sequence := range t.wanted {
				own[i] = rows[index[search.Key(sequence)]]
			}
			t.reply(own, nil)
		case len(tasks) > 1:
			serve(ctx, model, []*task{t}) // the fault may be one task's
		default:
			t.reply(nil, err)
		}
	}
}

// fitTasks returns how many of the first tasks can share a pass, and the model's cache.
func fitTasks(model Model, tasks []*task) int {
	var firsts [][]int
	rows := 0
	for _, t := range tasks {
		rows += len(t.wanted)
		if rows > mostRows && firsts != nil {
			break
		}
		firsts = append(firsts, t.wanted[0])
	}
	if caching, ok := model.(CachingModel); ok {
		// A search branches, so leave a part of the cache to what the first sequences do not show.
		return kvcache.Fit(firsts, caching.CacheLength()*3/4)
	}
	return len(firsts)
}

// cancelled returns the error of the first context that has ended. A context may be nil.
func cancelled(contexts ...context.Context) error {
	i := slices.IndexFunc(contexts, func(ctx context.Context) bool { return ctx != nil && ctx.Err() != nil })
	if i < 0 {
		return nil
	}
	return contexts[i].Err()
}
