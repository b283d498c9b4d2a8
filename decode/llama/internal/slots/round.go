package slots

import (
	"errors"
	"slices"

	"github.com/flangeway/flangeway/decode/internal/kvcache"
	"github.com/flangeway/flangeway/decode/internal/schedule"
	"github.com/flangeway/flangeway/decode/llama/internal/llamacpp"
)

// A job is a part on its way through a pass.
type job struct {
	schedule.Part
	logits *[]float32
	isDone bool
}

// A round is one call to llama.cpp. Its rows form trees, each of which grows from the first
// tokens of a slot. Each leaf ends up in a slot, and a row belongs to those of all the leaves below it.
type round struct {
	*Cache
	rows     []llamacpp.Row
	branches []*branch
	ends     map[*job]int // the jobs that it completes, with their last rows
}

// A branch is the way to a leaf.
type branch struct {
	tokens []int
	source int   // the slot that it grows from
	base   int   // how many tokens it takes from there
	rows   []int // of the others
	target int
}

func (c *Cache) newRound(jobs []job) *round {
	c.clock++
	r := &round{Cache: c, ends: map[*job]int{}}
	for i := range jobs {
		j := &jobs[i]
		known := j.Tokens
		if j.Scored {
			known = known[:len(known)-1]
		}
		source, base := c.find(known)
		if source != none {
			c.touch(source)
		}
		j.isDone = base == len(j.Tokens)
		// A branch needs two slots: its source must stay until all are copied.
		if !j.isDone && 2*len(r.branches) < len(c.slots)-1 {
			r.add(j, &branch{tokens: j.Tokens[:r.reach(j, base, jobs)], source: source, base: base})
		}
	}
	return r
}

// reach returns how far a job can get in this round. A recurrent state exists only at the end of a
// branch, so one must end wherever two jobs part.
func (r *round) reach(j *job, base int, jobs []job) int {
	end := len(j.Tokens)
	for i := 0; i < len(jobs) && !r.rollsBack; i++ {
		other := jobs[i]
		shared := kvcache.Shared(j.Tokens, other.Tokens)
		if shared > base {
			end = min(end, shared)
		}
	}
	return end
}

// add puts a job's branch into the trees, as far as there are rows left.
func (r *round) add(j *job, b *branch) {
	var nearest *branch
	for _, other := range r.branches {
		if shared := kvcache.Shared(b.tokens, other.tokens) - b.base; other.base == b.base && shared > len(b.rows) {
			nearest, b.source, b.rows = other, other.source, slices.Clone(other.rows[:shared])
		}
	}
	shared := len(b.rows)
	for at := b.base + shared; at < len(b.tokens) && len(r.rows) < r.Cache.rows; at++ {
		b.rows, r.rows = append(b.rows, len(r.rows)), append(r.rows, llamacpp.Row{Token: b.tokens[at], Position: at})
	}
	b.tokens = b.tokens[:b.base+len(b.rows)]
	if len(b.tokens) == len(j.Tokens) {
		last := b.rows[len(b.rows)-1]
		r.ends[j], r.rows[last].Scored = last, r.rows[last].Scored || j.Scored
	}
	switch {
	case len(b.rows) == shared: // it ends on the way to another leaf
	case nearest != nil && len(nearest.rows) == shared:
		*nearest = *b
	default:
		r.branches = append(r.branches, b)
	}
}

func (r *round) isSource(i int) bool {
	return slices.ContainsFunc(r.branches, func(b *branch) bool { return b.source == i })
}

func (r *round) isTarget(i int) bool {
	return slices.ContainsFunc(r.branches, func(b *branch) bool { return b.target == i })
}

// prepare gives each branch a slot that holds its base.
func (r *round) prepare() {
	for _, b := range r.branches {
		b.target = none
	}
	for _, b := range r.branches {
		isWhole := b.source != none && b.base == len(r.slots[b.source].tokens)
		if isWhole && r.rollsBack && !r.isTarget(b.source) {
			b.target = b.source
		} else {
			r.copyBase(b, isWhole)
		}
		for _, row := range b.rows {
			r.rows[row].Sequences = append(r.rows[row].Sequences, b.target)
		}
	}
}

func (r *round) copyBase(b *branch, isWhole bool) {
	b.target = r.cheapest(func(i int) bool { return !r.isSource(i) && !r.isTarget(i) })
	r.forget(b.target)
	if isWhole {
		r.memory.Copy(b.source, b.target, -1) // some kinds of cache take no range
	} else if b.source != none {
		r.memory.Copy(b.source, b.target, b.base)
	}
}

func (r *round) run() error {
	if len(r.rows) == 0 {
		return nil
	}
	r.prepare()
	logits, err := r.decode()
	for _, b := range r.branches {
		r.set(b.target, b.tokens)
	}
	if err != nil {
		for _, b := range r.branches {
			r.forget(b.target)
		}
		// Sequences that were computed apart hold their common tokens twice. Now that the
		// cache is empty, the next round computes them once.
		if errors.Is(err, llamacpp.ErrNoRoom) && slices.ContainsFunc(r.branches, func(b *branch) bool { return b.base > 0 }) {
			return nil
		}
		return err
	}
	for i, s := range r.slots {
		r.slots[i].floor = min(r.memory.Floor(i), len(s.tokens))
	}
	for j, row := range r.ends {
		j.isDone = true
		if j.Scored {
			*j.logits = slices.Clone(logits[row]) // two jobs may end in one row
		}
	}
	return nil
}

// decode makes room until the rows fit.
func (r *round) decode() ([][]float32, error) {
	for {
		logits, err := r.memory.Decode(r.rows)
		if !errors.Is(err, llamacpp.ErrNoRoom) {
			return logits, err
		}
		// What was used in this round may be a prompt that is half read, so the oldest goes first.
		oldest := none
		for i, s := range r.slots {
			if s.tokens != nil && !r.isTarget(i) && (oldest == none || s.used < r.slots[oldest].used) {
				oldest = i
			}
		}
		if oldest == none {
			return nil, err
		}
		r.forget(oldest)
	}
}
