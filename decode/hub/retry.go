package hub

import (
	"context"
	"errors"
	"fmt"
	"time"
)

const (
	maxAttempts  = 4
	longestPause = time.Minute
)

// A transientError is a failure that another attempt may not meet.
type transientError struct {
	error
	after    time.Duration // the pause that the server asked for
	advanced bool          // the attempt got further than any before it
}

func (e transientError) Unwrap() error { return e.error }

// retry calls attempt until it succeeds, fails for good, or fails maxAttempts
// times in a row without advancing. A poor connection may thus break any number
// of times in one large file.
func retry(ctx context.Context, backoff time.Duration, attempt func() error) error {
	for failures := 1; ; failures++ {
		err := attempt()
		if err != nil && ctx.Err() != nil {
			return ctx.Err()
		}
		transient, ok := errors.AsType[transientError](err)
		if !ok {
			return err
		}
		if transient.advanced {
			failures = 1
		}
		if failures == maxAttempts {
			return fmt.Errorf("after %d attempts: %w", maxAttempts, err)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(min(max(backoff<<(failures-1), transient.after), longestPause)):
		}
	}
}
