// Package filelock lets processes take turns at writing to a cache.
package filelock

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/gofrs/flock"
)

// pollInterval is how often a held lock is tried. A blocking call could not be cancelled.
const pollInterval = 50 * time.Millisecond

// Acquire takes an exclusive lock on the file at path, which it creates if need be. If
// someone else holds the lock, it first calls waiting. Closing the result releases the
// lock, and so does the death of the process, so no lock is ever stale.
func Acquire(ctx context.Context, path string, waiting func()) (io.Closer, error) {
	lock := flock.New(path, flock.SetPermissions(0o666)) // the umask decides who shares the cache
	locked, err := lock.TryLock()
	if err == nil && !locked {
		waiting()
		_, err = lock.TryLockContext(ctx, pollInterval)
	}
	if err != nil {
		return nil, fmt.Errorf("locking %s: %w", path, err)
	}
	return lock, nil
}
