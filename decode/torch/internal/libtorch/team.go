//go:build native

package libtorch

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/sugarme/gotch/libtch"
)

// A Team is the threads that run computations, one computation at a time: a
// leader and its helpers. A caller's thread never enters libtorch, which would
// leave megabytes of buffers on every thread that a goroutine passes through.
type Team struct {
	size    int
	runs    chan func(*Scope)   // for the leader; closed by Close
	errs    chan error          // the leader's answers
	job     atomic.Pointer[job] // the latest
	wake    chan struct{}       // a token for each helper that may be asleep; closed by Close
	threads sync.WaitGroup
	kept    sync.Map // the set of tensors that outlive their scope
}

// spinTime is how long a thread polls before it sleeps. Waking a thread takes
// about as long as a task does, and the gaps within a forward pass are shorter
// than this.
const spinTime = 300 * time.Microsecond

const yieldTime = 20 * time.Microsecond

// NewTeam starts a team of size threads.
func NewTeam(size int) *Team {
	t := &Team{size: size, runs: make(chan func(*Scope)), errs: make(chan error), wake: make(chan struct{}, size-1)}
	t.threads.Go(t.lead)
	for range size - 1 {
		t.threads.Go(t.help)
	}
	return t
}

// Close stops the threads and frees the kept tensors. Nothing may follow it.
func (t *Team) Close() {
	close(t.runs)
	close(t.wake)
	t.threads.Wait()
	for tensor := range t.kept.Range {
		libtch.AtFree(tensor.(Tensor).c)
	}
	t.kept.Clear()
}

// Run calls f with a new scope, ends the scope and returns its error.
func (t *Team) Run(f func(s *Scope)) error {
	t.runs <- f
	return <-t.errs
}

func (t *Team) lead() {
	defer enterThread()()
	s := t.newScope()
	for f := range t.runs {
		f(s)
		t.errs <- s.end()
	}
}

// Threads returns how many tasks [Scope.Parallel] can run at once.
func (s *Scope) Threads() int { return s.team.size }

// Parallel runs n tasks on the team and returns their results, which s then
// owns. A task uses only the scope that it is given, though it may read any
// live tensor, and it does not call Parallel.
func (s *Scope) Parallel(n int, task func(s *Scope, i int) Tensor) []Tensor {
	results := make([]Tensor, n)
	if s.err != nil || n == 0 {
		return results
	}
	j := &job{task: task, outcomes: make([]outcome, n), done: make(chan struct{})}
	j.unfinished.Store(int64(n))
	if n > 1 {
		s.team.post(j, n-1)
	}
	j.work(s.team.newScope())
	if !spinUntil(func() bool { return j.unfinished.Load() == 0 }) {
		<-j.done
	}
	for i, o := range j.outcomes {
		s.Fail(o.err)
		results[i] = o.result
		if o.owned {
			s.owned = append(s.owned, o.result)
		}
	}
	return results
}

// post offers j to the helpers, and wakes as many as it has use for.
func (t *Team) post(j *job, helpers int) {
	t.job.Store(j)
	for range min(helpers, cap(t.wake)) - len(t.wake) {
		t.wake <- struct{}{}
	}
}

func (t *Team) help() {
	defer enterThread()()
	s := t.newScope()
	var last *job
	for range t.wake {
		for spinUntil(func() bool { return t.job.Load() != last }) {
			last = t.job.Load()
			last.work(s)
		}
	}
}

// spinUntil polls for at most spinTime, and reports whether ready came true.
// On a busy machine the thread that it waits for may need this very core, so it
// soon offers the core between polls.
func spinUntil(ready func() bool) bool {
	for start := time.Now(); !ready(); {
		switch waited := time.Since(start); {
		case waited > spinTime:
			return false
		case waited > yieldTime:
			yieldCore()
		}
	}
	return true
}

// A job is the tasks of one call to Parallel. They go to whichever thread asks
// first, so on a busy machine nobody waits for a helper that is not running.
type job struct {
	task       func(s *Scope, i int) Tensor
	outcomes   []outcome
	taken      atomic.Int64
	unfinished atomic.Int64
	done       chan struct{} // closed when unfinished reaches zero
}

type outcome struct {
	result Tensor
	owned  bool // whether the task made result, and did not give it to the team
	err    error
}

func (j *job) work(s *Scope) {
	for {
		i := int(j.taken.Add(1)) - 1
		if i >= len(j.outcomes) {
			return
		}
		o := &j.outcomes[i]
		o.result = j.task(s, i)
		o.owned = s.disown(o.result)
		o.err = s.end()
		if j.unfinished.Add(-1) == 0 {
			close(j.done)
		}
	}
}
