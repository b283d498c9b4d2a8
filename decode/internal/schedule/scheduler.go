// Package schedule lets the goroutines that use one model share its forward passes.
//
// Calls wait in a queue. One goroutine plans a pass from all that fit in the cache
// (admit.go, plan.go), has the runtime run it, and answers the calls that are then complete. A long prompt
// takes several passes, each of which leaves more of it in the runtime's cache.
package schedule

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/flangeway/flangeway/decode/internal/kvcache"
)

// ErrClosed is the error of a call to something that was closed before or during it.
var ErrClosed = errors.New("already closed")

// A Runtime is a model with a cache. Only one goroutine calls it at a time.
type Runtime interface {
	// Cached returns how many of a sequence's first tokens need not be computed again.
	Cached(sequence []int) int

	// Pass computes what the cache lacks of the parts, and returns the logits after each that is
	// scored. It should give up soon after interrupted returns an error.
	Pass(parts []Part, interrupted func() error) ([][]float32, error)
}

// A Part is a sequence, or as much of it as is to be in the cache after a pass.
type Part struct {
	Tokens []int
	Scored bool
	Wanted []int // the tokens whose scores matter, or nil for all
}

// Limits are the sizes of a [Runtime].
type Limits struct {
	Vocabulary, Context int
	Cache               int // the tokens that it holds; a single sequence always fits
	Rows                int // the tokens of one pass
}

// A Scheduler serves the calls to one runtime.
type Scheduler struct {
	planner planner
	crowd   atomic.Int64 // how many texts shared the latest pass

	mu      sync.Mutex
	queue   []*call // oldest first
	arrived chan struct{}

	closing, stopped chan struct{}
	close            sync.Once
}

// A call is one request for logits. Once it is in the queue, only the scheduler's goroutine changes it.
type call struct {
	ctx       context.Context
	sequences [][]int
	wanted    [][]int
	rows      [][]float32 // of the first sequences
	passed    int         // how many passes in a row have left it out
	done      chan error
}

// New starts a scheduler, which must be closed.
func New(runtime Runtime, limits Limits) *Scheduler {
	s := &Scheduler{
		planner: planner{Limits: limits, runtime: runtime},
		arrived: make(chan struct{}, 1), closing: make(chan struct{}), stopped: make(chan struct{}),
	}
	go s.run()
	return s
}

// Close ends all calls with [ErrClosed], and returns when the runtime is no longer in use.
func (s *Scheduler) Close() {
	s.close.Do(func() { close(s.closing) })
	<-s.stopped
}

// Closing is closed when Close is first called.
func (s *Scheduler) Closing() <-chan struct{} { return s.closing }

// PassCost turns a runtime's time for a pass of some rows into what a text now pays for so many. The
// more texts divide a pass's fixed cost, the less is saved by doing without one.
func (s *Scheduler) PassCost(tokens int, timeOf func(rows int) float64) float64 {
	crowd := int(max(s.crowd.Load(), 1))
	return 1 + (timeOf(crowd-1+tokens)-timeOf(crowd))/(timeOf(crowd)/float64(crowd))
}

// Logits returns the scores that follow each sequence. wanted has an entry for each, as a [Part] has.
func (s *Scheduler) Logits(ctx context.Context, sequences, wanted [][]int) ([][]float32, error) {
	if err := s.planner.check(sequences, wanted); err != nil {
		return nil, err
	}
	if err := s.stopsFor(ctx); err != nil || len(sequences) == 0 {
		return nil, err
	}
	// A cancelled caller leaves at once and may reuse its slices, while a pass still reads them.
	c := &call{ctx: ctx, sequences: cloneAll(sequences), wanted: cloneAll(wanted), done: make(chan error, 1)}
	s.mu.Lock()
	s.queue = append(s.queue, c)
	s.mu.Unlock()
	select {
	case s.arrived <- struct{}{}:
	default:
	}

	select {
	case err := <-c.done:
		if err != nil {
			return nil, err
		}
		return c.rows, nil
	case <-ctx.Done():
		s.finish(c, nil)
		return nil, ctx.Err()
	case <-s.closing:
		return nil, ErrClosed
	}
}

func cloneAll(lists [][]int) [][]int {
	clones := make([][]int, len(lists))
	for i, list := range lists {
		clones[i] = slices.Clone(list)
	}
	return clones
}

func (l *Limits) check(sequences, wanted [][]int) error {
	if len(wanted) != len(sequences) {
		return fmt.Errorf("there are %d lists of tokens for %d sequences", len(wanted), len(sequences))
	}
	for i, sequence := range sequences {
		unknown := slices.IndexFunc(sequence, func(token int) bool { return token < 0 || token >= l.Vocabulary })
		switch {
		case len(sequence) == 0:
			return fmt.Errorf("sequence %d is empty", i)
		case len(sequence) > l.Context:
			return fmt.Errorf("sequence %d has %d tokens, and the model's context holds %d", i, len(sequence), l.Context)
		case unknown >= 0:
			return fmt.Errorf("sequence %d has token id %d at position %d, and the model's ids are from 0 to %d",
				i, sequence[unknown], unknown, l.Vocabulary-1)
		case len(wanted[i]) > 0 && slices.Min(wanted[i]) < 0:
			return fmt.Errorf("sequence %d asks for the score of token %d", i, slices.Min(wanted[i]))
		}
	}
	return nil
}

func (s *Scheduler) stopsFor(ctx context.Context) error {
	select {
	case <-s.closing:
		return ErrClosed
	default:
		return ctx.Err()
	}
}

// finish takes a call out of the queue and answers it, unless that has happened.
func (s *Scheduler) finish(c *call, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.Index(s.queue, c); i >= 0 {
		s.queue = slices.Delete(s.queue, i, i+1)
		c.done <- err
	}
}

func (s *Scheduler) waiting() []*call {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.queue)
}

// A caller that has got its logits is usually back within a millisecond. Starting without it
// would split the callers into groups that take turns, each paying for a whole pass. So the
// scheduler waits for them, for a time that is small beside the last pass.
const (
	lingerShare = 8
	mostLinger  = 10 * time.Millisecond
)

func (s *Scheduler) run() {
	defer close(s.stopped)
	expected, linger := 0, time.Duration(0)
	for {
		calls := s.gather(expected, linger)
		if calls == nil {
			return
		}
		parts, owners := s.planner.plan(calls)
		if parts == nil {
			// Wait for a caller that has a hold to come back, or for the oldest hold to end.
			expected, linger = len(calls)+1, time.Until(s.planner.holds[0].until)
			continue
		}
		began := time.Now()
		expected = s.pass(parts, owners)
		linger = min(time.Since(began)/lingerShare, mostLinger)
	}
}

// gather returns the queue when it has the expected number of calls, or after a time when it has
// any. It returns nil when the scheduler is closing.
func (s *Scheduler) gather(expected int, linger time.Duration) []*call {
	timeout := time.After(linger)
	for s.stopsFor(context.Background()) == nil {
		if calls := s.waiting(); len(calls) >= max(expected, 1) {
			return calls
		}
		select {
		case <-s.arrived:
		case <-timeout:
			expected = 0
		case <-s.closing:
		}
	}
	return nil
}

// pass runs one pass, and returns how many calls the next may expect: all that have not been
// answered, and another from each caller that has.
func (s *Scheduler) pass(parts []Part, owners []*call) (expected int) {
	began := time.Now()
	s.crowd.Store(int64(countTexts(parts)))
	present := slices.Compact(slices.Clone(owners))
	rows, err := s.planner.runtime.Pass(parts, func() (err error) {
		// The pass goes on for as long as one of its calls wants it.
		for _, c := range present {
			if err = s.stopsFor(c.ctx); err == nil {
				break
			}
			s.finish(c, err)
		}
		return err
	})
	if rowTime := time.Since(began) / time.Duration(s.planner.rows); err == nil {
		s.planner.rowTime = min(cmp.Or(s.planner.rowTime, rowTime), rowTime)
	}
	expected = len(s.waiting())
	for i, c := range owners {
		if err == nil && parts[i].Scored {
			c.rows = append(c.rows, rows[i])
		}
		if err != nil || len(c.rows) == len(c.sequences) {
			s.planner.hold(c)
			s.finish(c, err)
		}
	}
	return expected
}

// countTexts counts a sequence and the drafts that continue it as one.
func countTexts(parts []Part) (n int) {
	for i, p := range parts {
		if i == 0 || kvcache.Shared(parts[i-1].Tokens, p.Tokens) < len(parts[i-1].Tokens) {
			n++
		}
	}
	return n
}
