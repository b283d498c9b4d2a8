package remote

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"
)

const (
	firstPause   = 500 * time.Millisecond
	longestPause = time.Minute
)

// A transientError is a failure that another attempt may not meet.
type transientError struct{ error }

func (e transientError) Unwrap() error { return e.error }

func transient(err error) error { return transientError{err} }

// classify marks a server's failure as transient, if its status says so.
func classify(e *StatusError) error {
	if e.Code == http.StatusRequestTimeout || e.Code == http.StatusTooManyRequests || e.Code >= 500 && e.Code != http.StatusNotImplemented {
		return transient(e)
	}
	return e
}

// retry calls attempt until it succeeds, fails for good, or has failed too often.
func (s *Server) retry(ctx context.Context, attempt func() error) error {
	backoff := firstPause
	var last error // the failure of the last attempt that ran its course
	for n := 1; ctx.Err() == nil; n++ {
		err := attempt()
		_, isTransient := errors.AsType[transientError](err)
		var asked time.Duration
		if status, ok := errors.AsType[*StatusError](err); ok {
			asked = status.RetryAfter
		}
		switch {
		case err == nil, err == errAbandoned:
			return err
		case ctx.Err() != nil:
			return interrupted(ctx, last)
		case !isTransient, s.attempts == 1:
			return err
		case n == s.attempts:
			return fmt.Errorf("after %d attempts: %w", n, err)
		case asked > longestPause:
			return fmt.Errorf("%w; it asks for a pause of %v", err, asked.Round(time.Second))
		case !errors.Is(err, ErrInvalid):
			// The random part keeps the requests of a batch from coming back all at once.
			s.sleep(ctx, max(asked, backoff+rand.N(backoff/2)))
			backoff = min(2*backoff, longestPause/2)
		}
		last = err
	}
	return interrupted(ctx, last)
}

// interrupted returns the error of a context that has ended, and says what the time was lost to.
func interrupted(ctx context.Context, last error) error {
	err := ctx.Err()
	if cause := context.Cause(ctx); cause == context.DeadlineExceeded {
		err = cause // that of a request's own context, in a batch
	}
	if last == nil {
		return err
	}
	return fmt.Errorf("%w; before that, %v", err, last)
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}

// retryAfter returns the pause that a response asks for. A date counts from the response's
// own, since the two clocks may differ.
func retryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, 1e9) * float64(time.Second))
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
