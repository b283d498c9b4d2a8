package hub

import (
	"context"
	"net/http"
	"regexp"
	"strconv"
	"time"

	"github.com/flangeway/flangeway/internal/plumbing/progress"
	"github.com/flangeway/flangeway/internal/plumbing/retry"
)

// maxAttempts is how many attempts may fail in a row without advancing. A poor
// connection may thus break any number of times in one large file.
const maxAttempts = 4

// longestPause is twice the window in which the hub counts a user's requests.
const longestPause = 10 * time.Minute

// noticeablePause is longer than any pause that the hub has not asked for.
const noticeablePause = 3 * time.Second

func retryPolicy(o options) retry.Policy {
	sleep := func(ctx context.Context, pause time.Duration) {
		if pause >= noticeablePause {
			progress.New(o.progress).Linef("waiting %v, as the hub asks", pause.Round(time.Second))
		}
		o.sleep(ctx, pause)
	}
	return retry.Policy{Attempts: maxAttempts, FirstPause: retry.FirstPause, LongestAsked: longestPause, Sleep: sleep}
}

// usedUpLimit matches a RateLimit header that leaves no requests, and has the seconds until there are new ones.
var usedUpLimit = regexp.MustCompile(`;\s*r\s*=\s*0\s*;\s*t\s*=\s*(\d{1,9})`)

// askedPause returns how long a refusal says to wait, or 0.
func askedPause(resp *http.Response) time.Duration {
	limit := usedUpLimit.FindStringSubmatch(resp.Header.Get("RateLimit"))
	if limit == nil || resp.StatusCode != http.StatusTooManyRequests {
		return retry.After(resp.Header)
	}
	seconds, _ := strconv.Atoi(limit[1])
	return time.Duration(seconds+1) * time.Second // The header may be rounded down.
}

// retry repeats an attempt that fails with a [retry.Transient].
func (c *client) retry(ctx context.Context, attempt func() error) error {
	err := c.retries.Do(ctx, attempt)
	if err != nil && ctx.Err() != nil {
		return ctx.Err() // The next fetch resumes, so the failures before do not matter.
	}
	return err
}
