package schedule

import (
	"cmp"
	"slices"
	"time"

	"github.com/flangeway/flangeway/decode/internal/kvcache"
)

// sharesInPass says what a call's share is: a sixteenth of a pass's rows. On a CPU that many more
// tokens about double the time of a step, so a long prompt slows a short request no more than that.
const sharesInPass = 16

// A claim is what one call asks of a pass.
type claim struct {
	*call
	sequences [][]int // those that are unanswered and fit in the cache, as far as a pass could reach
	cached    []int   // of each, how many tokens the runtime has
	rows      int     // that they need
	granted   int
}

// A planner decides what each pass computes.
type planner struct {
	Limits
	runtime Runtime
	saved   int // the shares that prompts have not had yet

	rows    int           // of the last pass
	rowTime time.Duration // the least that a row has taken
	isFull  bool          // a call was left out of the last pass for lack of room
	holds   []hold
}

func (p *planner) share() int { return max(p.Rows/sharesInPass, 1) }

// plan returns the parts of the next pass, if one can run, and the call of each. A call's parts stand together.
func (p *planner) plan(calls []*call) (parts []Part, owners []*call) {
	claims := make([]*claim, len(calls))
	for i, c := range calls {
		claims[i] = p.newClaim(c)
	}
	claims = p.admit(claims)
	if len(claims) == 0 {
		return nil, nil
	}
	p.grant(claims)

	var planned [][]int
	for _, c := range claims {
		left := c.granted
		for i, sequence := range c.sequences {
			// What is in the cache, or an earlier part computes, costs no row.
			known := min(max(c.cached[i], mostShared(sequence, planned)), len(sequence)-1)
			end := min(known+left, len(sequence))
			left -= end - known
			// A part without a row still keeps its tokens from being forgotten.
			if end > 0 {
				planned = append(planned, sequence[:end])
				parts = append(parts, Part{sequence[:end], end == len(sequence), c.wanted[len(c.call.rows)+i]})
				owners = append(owners, c.call)
			}
			if end < len(sequence) {
				break
			}
		}
	}
	return parts, owners
}

func (p *planner) newClaim(of *call) *claim {
	c := &claim{call: of}
	cells := 0
	for _, sequence := range of.sequences[len(of.rows):] {
		shared := mostShared(sequence, c.sequences)
		cells += len(sequence) - shared
		if c.rows >= p.Rows || cells > p.Cache && c.sequences != nil {
			break
		}
		cached := p.runtime.Cached(sequence)
		c.sequences, c.cached = append(c.sequences, sequence), append(c.cached, cached)
		// Only keys and values are cached, so the last token is computed in any case.
		c.rows += max(len(sequence)-max(cached, shared), 1)
	}
	return c
}

// grant gives out a pass's rows.
//
// All calls in a pass wait for its end, so it finishes the steps and the shortest claim, and gives the
// prompts of the others only their shares. Those are saved up until they make half a pass, since few
// rows cost more each. They then go to the shortest first, as a prompt that is half read is of
// no use. Only the oldest keeps its own, so that it ends however many come after it.
func (p *planner) grant(claims []*claim) {
	shortestFirst := slices.SortedStableFunc(slices.Values(claims), func(a, b *claim) int { return cmp.Compare(a.rows, b.rows) })
	var steps, readers []*claim
	toRead := 0
	for i, c := range shortestFirst {
		if i == 0 || c.rows <= p.share() {
			steps = append(steps, c)
		} else {
			readers, toRead = append(readers, c), toRead+c.rows
		}
	}
	due := 0
	p.saved += p.share() * len(readers)
	if len(readers) == 0 || p.saved >= min(p.Rows/2, readers[0].rows) {
		due, p.saved = min(p.saved, toRead), 0
	}

	// However many steps there are, they leave up to half the pass to what is due.
	left := p.Rows - min(due, p.Rows/2)
	give := func(c *claim, rows int) int {
		rows = min(rows, c.rows-c.granted, left)
		c.granted, left = c.granted+rows, left-rows
		return rows
	}
	if oldest := claims[0]; oldest.rows <= p.share() || steps[0].rows > p.share() {
		give(oldest, p.share())
	}
	for _, c := range steps {
		give(c, c.rows)
	}
	left += min(due, p.Rows/2)
	due -= give(claims[0], due/max(len(readers), 1))
	for _, c := range readers {
		due -= give(c, due)
	}
	p.rows = p.Rows - left
}

// mostShared returns the length of the longest prefix that a sequence has in common with one of others.
func mostShared(sequence []int, others [][]int) (most int) {
	for _, other := range others {
		most = max(most, kvcache.Shared(sequence, other))
	}
	return most
}
