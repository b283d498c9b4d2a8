package retry

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var errBusy = errors.New("busy")

// play makes attempts that fail as listed and then succeed. It returns the second at
// which each was made.
func play(ctx context.Context, p Policy, failures ...error) (seconds []float64, err error) {
	start := time.Now()
	err = p.Do(ctx, func() error {
		seconds = append(seconds, time.Since(start).Seconds())
		if len(seconds) > len(failures) {
			return nil
		}
		return failures[len(seconds)-1]
	})
	return seconds, err
}

func TestPausesAndLimits(t *testing.T) {
	busy := Transient{Err: errBusy}
	for name, c := range map[string]struct {
		attempts int
		failures []error
		seconds  []float64
		err      string
	}{
		"doubling":     {4, []error{busy, busy, busy}, []float64{0, 1, 3, 7}, ""},
		"capped":       {9, slices.Repeat([]error{busy}, 7), []float64{0, 1, 3, 7, 15, 31, 61, 91}, ""},
		"too often":    {2, []error{busy, busy}, []float64{0, 1}, "after 2 attempts: busy"},
		"only once":    {1, []error{busy}, []float64{0}, "busy"},
		"final":        {4, []error{busy, errBusy}, []float64{0, 1}, "busy"},
		"advancing":    {3, []error{busy, busy, Transient{Err: errBusy, Advanced: true}, busy}, []float64{0, 1, 3, 4, 6}, ""},
		"no pause":     {4, []error{Transient{Err: errBusy, NoPause: true}, busy}, []float64{0, 0, 1}, ""},
		"asked":        {4, []error{Transient{Err: errBusy, After: LongestPause}}, []float64{0, 60}, ""},
		"asked an age": {4, []error{Transient{Err: errBusy, After: time.Hour}}, []float64{0}, "busy; it asks for a pause of 1h0m0s"},
	} {
		synctest.Test(t, func(t *testing.T) {
			seconds, err := play(t.Context(), Policy{Attempts: c.attempts, FirstPause: time.Second}, c.failures...)
			assert.Equal(t, c.seconds, seconds, name)
			if c.err == "" {
				assert.NoError(t, err, name)
			} else {
				assert.EqualError(t, err, c.err, name)
			}
		})
	}
}

func TestJitterSpreadsRequests(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pauses := map[float64]bool{}
		for range 20 {
			seconds, err := play(t.Context(), Policy{Attempts: 2, FirstPause: time.Second, Jitter: true}, Transient{Err: errBusy})
			require.NoError(t, err)
			assert.InDelta(t, 1.25, seconds[1], 0.25)
			pauses[seconds[1]] = true
		}
		assert.Greater(t, len(pauses), 10)
	})
}

func TestADeadlineEndsAPause(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		start := time.Now()
		_, err := play(ctx, Policy{Attempts: 2, FirstPause: time.Minute}, Transient{Err: errBusy})
		assert.ErrorIs(t, err, context.DeadlineExceeded)
		assert.ErrorContains(t, err, "before that, busy")
		assert.Equal(t, time.Second, time.Since(start))
	})
}

func TestAfterIgnoresNonsenseAndThePast(t *testing.T) {
	assert.Equal(t, 1500*time.Millisecond, After(http.Header{"Retry-After": {"1.5"}}))
	for _, value := range []string{"", "soon", "-5", "NaN", "Sun, 06 Nov 1994 08:49:37 GMT"} {
		assert.Zero(t, After(http.Header{"Retry-After": {value}}), value)
	}
}
