// Package retry repeats a request whose failure may pass. It uses only the standard
// library, as decode/remote must.
package retry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"
)

const (
	// FirstPause is the usual pause after a first failure.
	FirstPause = 500 * time.Millisecond
	// LongestPause is the most that is waited between two attempts, unless a Policy allows more.
	LongestPause = time.Minute
)

// A Transient is a failure that another attempt may not meet. Any other error is final.
type Transient struct {
	Err      error
	After    time.Duration // the pause that the server asked for; over the Policy's LongestAsked, it is final
	Advanced bool          // the attempt got further than any before it, so the count starts again
	NoPause  bool          // time will not mend it, so the next attempt follows at once
}

func (e Transient) Error() string { return e.Err.Error() }
func (e Transient) Unwrap() error { return e.Err }

// A Policy says how often and how soon to try again.
type Policy struct {
	Attempts   int           // how many may fail in a row
	FirstPause time.Duration // each further pause is twice the last
	Jitter     bool          // adds up to half to a pause, so that many requests do not come back at once

	LongestAsked time.Duration // the longest pause that a server may ask for; 0 means LongestPause

	Sleep func(context.Context, time.Duration) // nil means the function Sleep
}

// Do calls attempt until it succeeds, fails for good, or has failed too often. If ctx
// ends first, the error is its own, and tells of the failure that the time was lost to.
func (p Policy) Do(ctx context.Context, attempt func() error) error {
	var last error // the failure of the last attempt that ran its course
	failures, backoff := 0, p.FirstPause
	for ctx.Err() == nil {
		err := attempt()
		if err == nil {
			return nil
		}
		if ctx.Err() != nil {
			break
		}
		transient, ok := errors.AsType[Transient](err)
		if transient.Advanced {
			failures, backoff = 0, p.FirstPause
		}
		failures++
		switch {
		case !ok, p.Attempts == 1:
			return err
		case failures >= p.Attempts:
			return fmt.Errorf("after %d attempts: %w", failures, err)
		case transient.After > cmp.Or(p.LongestAsked, LongestPause):
			return fmt.Errorf("%w; it asks for a pause of %v", err, transient.After.Round(time.Second))
		case !transient.NoPause:
			p.pause(ctx, backoff, transient.After)
			backoff = min(2*backoff, LongestPause/2) // which leaves room for the jitter
		}
		last = err
	}
	return interrupted(ctx, last)
}

func (p Policy) pause(ctx context.Context, backoff, asked time.Duration) {
	if p.Jitter {
		backoff += time.Duration(rand.Float64() * float64(backoff/2))
	}
	sleep := p.Sleep
	if sleep == nil {
		sleep = Sleep
	}
	sleep(ctx, max(backoff, asked))
}

// Sleep waits for d, or until ctx ends.
func Sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}

func interrupted(ctx context.Context, last error) error {
	err := ctx.Err()
	// A batch passes on the deadline of a request's own context as the cause of a cancellation.
	if cause := context.Cause(ctx); cause == context.DeadlineExceeded {
		err = cause
	}
	if last == nil {
		return err
	}
	return fmt.Errorf("%w; before that, %v", err, last)
}

// After returns the pause that a response's Retry-After asks for, or 0. A date counts from
// the response's own, since the two clocks may differ.
func After(header http.Header) time.Duration {
	const mostSeconds = 1e9 // many more would overflow a Duration
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, mostSeconds) * float64(time.Second))
	}
	date, err := http.ParseTime(value)
	if err != nil {
		return 0
	}
	if now, err := http.ParseTime(header.Get("Date")); err == nil {
		return max(date.Sub(now), 0)
	}
	return max(time.Until(date), 0)
}
