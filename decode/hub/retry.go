package hub

import (
	"context"

	"github.com/flangeway/flangeway/internal/plumbing/retry"
)

// maxAttempts is how many attempts may fail in a row without advancing. A poor
// connection may thus break any number of times in one large file.
const maxAttempts = 4

// retry repeats an attempt that fails with a [retry.Transient].
func (c *client) retry(ctx context.Context, attempt func() error) error {
	err := retry.Policy{Attempts: maxAttempts, FirstPause: c.backoff}.Do(ctx, attempt)
	if err != nil && ctx.Err() != nil {
		return ctx.Err() // The next fetch resumes, so the failures before do not matter.
	}
	return err
}
