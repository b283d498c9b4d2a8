package remote

import (
	"context"
	"net/http"

	"github.com/flangeway/flangeway/internal/plumbing/retry"
)

// retry repeats an attempt that fails with a [retry.Transient].
func (s *Server) retry(ctx context.Context, attempt func() error) error {
	return retry.Policy{Attempts: s.attempts, FirstPause: retry.FirstPause, Jitter: true, Sleep: s.sleep}.Do(ctx, attempt)
}

func transient(err error) error { return retry.Transient{Err: err} }

// classify marks a server's failure as transient, if its status says so.
func classify(e *StatusError) error {
	if e.Code == http.StatusRequestTimeout || e.Code == http.StatusTooManyRequests || e.Code >= 500 && e.Code != http.StatusNotImplemented {
		return retry.Transient{Err: e, After: e.RetryAfter}
	}
	return e
}
