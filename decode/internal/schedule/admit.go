package schedule

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/flangeway/flangeway/decode/internal/kvcache"
)

// When the calls do not fit in the cache together, some must wait. If all took turns, each would push the
// next one's tokens out, and every step would read a whole prompt. So those whose tokens are there already
// keep their place, and newcomers follow in order.

// mostPassed is how many passes a call waits for room in the cache before it takes it from others.
const mostPassed = 1000

// A hold keeps the place of a caller that has been answered, and may be back: it could be busy with a
// stream's reader. Only calls that were already waiting respect it, since any other may be that caller's next.
type hold struct {
	sequence []int
	until    time.Time
}

// admit returns the claims that fit in the cache together, oldest first. There are none only if holds are in the way.
func (p *planner) admit(claims []*claim) []*claim {
	p.holds = slices.DeleteFunc(p.holds, func(h hold) bool { return !time.Now().Before(h.until) })
	var held [][]int
	cells, full := 0, false
	take := func(sequence []int) {
		cells += len(sequence) - mostShared(sequence, held)
		held = append(held, sequence)
	}
	for _, c := range slices.SortedStableFunc(slices.Values(claims), func(a, b *claim) int { return cmp.Compare(p.rank(a), p.rank(b)) }) {
		isOverdue := c.passed >= mostPassed
		if c.passed > 0 && !isOverdue {
			for _, h := range p.holds {
				take(h.sequence)
			}
		}
		isFirst := held == nil
		for _, sequence := range c.sequences {
			take(sequence)
		}
		full = full || cells > p.Cache && !isFirst
		switch {
		case full:
			c.passed++
			c.sequences = nil
		case !isOverdue: // one that has taken its place by force keeps it until it is answered
			c.passed = 0
		}
	}
	p.isFull = full
	return slices.DeleteFunc(claims, func(c *claim) bool { return c.sequences == nil })
}

// rank orders the claims to the cache: the overdue, then those that it has nearly whole, then the rest.
func (p *planner) rank(c *claim) int {
	length := len(c.sequences[0])
	switch missing := length - c.cached[0]; {
	case c.passed >= mostPassed:
		return -1
	case missing <= max(p.share(), length/4):
		return missing
	}
	return math.MaxInt
}

// hold keeps an answered call's place if others wait for it, for a quarter of the time that reading it again would take.
func (p *planner) hold(c *call) {
	if !p.isFull {
		return
	}
	sequence := c.sequences[0]
	p.holds = slices.DeleteFunc(p.holds, func(h hold) bool { return 2*kvcache.Shared(h.sequence, sequence) > len(h.sequence) })
	p.holds = append(p.holds, hold{sequence, time.Now().Add(min(time.Duration(len(sequence))*p.rowTime/4, longestHold))})
}

const longestHold = 2 * time.Second
