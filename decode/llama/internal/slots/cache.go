// Package slots makes llama.cpp's cache one that finds prefixes by itself.
//
// llama.cpp keeps a few numbered sequences, here called slots. One can be continued, or its start
// copied to another, which then shares those cells. So a pass finds for each of its parts the slot
// that has the most of it, and goes on there or in a copy.
//
// A model with a recurrent state cannot go back: a slot is of use only to a sequence that starts with
// all of it. For such a model every step is made in a copy, and the old slots stay as checkpoints
// for as long as there is room. What no checkpoint leads to is read again from the start.
package slots

import (
	"slices"

	"github.com/flangeway/flangeway/decode/internal/kvcache"
	"github.com/flangeway/flangeway/decode/internal/schedule"
	"github.com/flangeway/flangeway/decode/llama/internal/llamacpp"
)

// Memory is llama.cpp's side of the cache. [llamacpp.Model] describes the methods.
type Memory interface {
	Decode(rows []llamacpp.Row) ([][]float32, error)
	Copy(from, to, n int)
	Forget(sequence int)
	Floor(sequence int) int
}

// A Cache is a [schedule.Runtime].
type Cache struct {
	memory    Memory
	rows      int // the most of one call to Decode
	rollsBack bool
	slots     []slot
	clock     int // counts the rounds
}

type slot struct {
	tokens []int // none if it is free
	floor  int   // the fewest of them that can be gone on from
	used   int   // when
	shared []int // for each slot, how many first tokens the two have in common
}

const none = -1

// New returns the cache over an empty memory with so many slots.
func New(memory Memory, slots, rows int, rollsBack bool) *Cache {
	c := &Cache{memory: memory, rows: rows, rollsBack: rollsBack, slots: make([]slot, slots)}
	for i := range c.slots {
		c.slots[i].shared = make([]int, slots)
	}
	return c
}

// Cached implements [schedule.Runtime].
func (c *Cache) Cached(sequence []int) int {
	_, n := c.find(sequence[:len(sequence)-1]) // the last token is computed for its scores
	return n
}

// find returns the slot from which most of a sequence can be taken, and how much that is.
func (c *Cache) find(sequence []int) (best, most int) {
	best = none
	for i, s := range c.slots {
		n := s.gives(kvcache.Shared(s.tokens, sequence))
		// One that ends there can be continued as it is.
		if n > most || n == most && n > 0 && n == len(s.tokens) {
			best, most = i, n
		}
	}
	return best, most
}

// gives returns how many tokens the slot spares a sequence that has so many in common with it.
func (s slot) gives(shared int) int {
	if shared < s.floor {
		return 0
	}
	return shared
}

// set notes what a slot holds.
func (c *Cache) set(i int, tokens []int) {
	c.slots[i].tokens, c.slots[i].floor, c.slots[i].used = tokens, 0, c.clock
	for j := range c.slots {
		n := kvcache.Shared(tokens, c.slots[j].tokens)
		c.slots[i].shared[j], c.slots[j].shared[i] = n, n
	}
}

// touch notes the use of a slot, and of the checkpoints on the way to it.
func (c *Cache) touch(i int) {
	for j, s := range c.slots {
		if s.shared[i] == len(s.tokens) {
			c.slots[j].used = c.clock
		}
	}
}

func (c *Cache) forget(i int) {
	if c.slots[i].tokens != nil {
		c.memory.Forget(i)
		c.set(i, nil)
	}
}

// own returns how many of a slot's tokens no other slot could give.
func (c *Cache) own(i int) int {
	elsewhere := 0
	for j, other := range c.slots {
		if j != i {
			elsewhere = max(elsewhere, other.gives(other.shared[i]))
		}
	}
	return len(c.slots[i].tokens) - elsewhere
}

// cheapest returns the slot, of those that may go, that will be missed least: the one with the fewest
// tokens of its own for the time since it was used. So a guess that was wrong goes before a
// prompt, and checkpoints stay evenly spread.
func (c *Cache) cheapest(mayGo func(i int) bool) int {
	best, least := none, 0.0
	for i, s := range c.slots {
		if !mayGo(i) {
			continue
		}
		if s.tokens == nil {
			return i
		}
		if worth := float64(c.own(i)) / float64(1+c.clock-s.used); best == none || worth < least {
			best, least = i, worth
		}
	}
	return best
}

// Pass implements [schedule.Runtime]. It usually takes one round.
func (c *Cache) Pass(parts []schedule.Part, interrupted func() error) ([][]float32, error) {
	logits := make([][]float32, len(parts))
	waiting := make([]job, len(parts))
	for i, p := range parts {
		waiting[i] = job{Part: p, logits: &logits[i]}
	}
	for len(waiting) > 0 {
		if err := interrupted(); err != nil {
			return nil, err
		}
		if err := c.newRound(waiting).run(); err != nil {
			return nil, err
		}
		waiting = slices.DeleteFunc(waiting, func(j job) bool { return j.isDone })
	}
	return logits, nil
}
