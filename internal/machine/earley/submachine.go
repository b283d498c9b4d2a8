package earley

import (
	"cmp"
	"slices"
	"sync"

	"github.com/flangeway/flangeway/internal/machine"
)

// This file runs submachines. Their states are mutable and cannot be interned, so they are
// kept beside the set and not in it. The set has only an entry where one may start.

// A submachine is a machine of another kind that serves as a terminal.
type submachine struct {
	machine.Machine
	first func() *machine.ByteSet // the bytes that its texts start with
}

func newSubmachine(m machine.Machine) *submachine {
	return &submachine{m, sync.OnceValue(func() *machine.ByteSet {
		first := new(machine.ByteSet)
		s := m.Start()
		for b := range s.Next().All {
			// A byte that a limit refused counts too, so that stepping it reports the limit.
			if machine.Takes(s, []byte{b}) || s.Limit() != nil {
				first.Add(b)
			}
		}
		return first
	})}
}

// An activation is a submachine that is reading the text. Whenever it has read a complete
// one, the threads of after join the set.
type activation struct {
	machine.State
	after *set
}

// live returns the activations under way.
func (s *state) live() []activation { return s.activations[s.lo:s.hi] }

// adopt has a submachine's state count on the meter of s.
func (s *state) adopt(sub machine.State) machine.State {
	if metered, ok := sub.(interface{ ShareMeter(*machine.Meter) }); ok {
		metered.ShareMeter(s.Meter)
	}
	return sub
}

// The work of starting a submachine, and of giving one a byte.
const startCost, stepCost = 32, 4

// stepSubmachines is the rest of Step where submachines take part. It is given the set that
// the threads lead to. A refusal must change nothing, so all that can fail comes before
// any activation under way moves.
func (s *state) stepSubmachines(b byte, next *set) bool {
	if len(s.live()) > fewSubmachines && s.holdsTooMuch(0) {
		return s.Refuse(s.machine.tooManySubmachines())
	}
	t := &s.machine.table
	// Those that take b are appended after s.hi, where no mark refers to anything.
	arena := s.activations[:s.hi]
	for i := range s.set.entries {
		e := &s.set.entries[i]
		if !e.first.Has(b) {
			continue
		}
		s.spend(startCost)
		started := s.adopt(e.submachine.Start())
		taken := started.Step(b)
		if !taken {
			s.Refuse(started.Limit())
			continue
		}
		after, err := t.afterEntry(s.Meter, s.set, e)
		if err := cmp.Or(err, s.machine.checkActivations(len(arena)+1-int(s.lo))); err != nil {
			return s.Refuse(err)
		}
		arena = append(arena, activation{started, after})
	}
	var ended int64 // the bytes held by the activations that end here
	s.spend(stepCost * len(s.live()))
	for _, a := range s.live() {
		taken := a.Step(b)
		if taken {
			arena = append(arena, a)
		} else {
			s.Refuse(a.Limit())
			ended += a.footprint()
		}
	}
	if next == nothing && len(arena) == int(s.hi) {
		return false // nothing took b, so nothing has moved
	}

	// A complete activation lets the text go on after it, but may also read on, as a number
	// does. Only one that is done is dropped.
	going := arena[s.hi:s.hi]
	for _, a := range arena[s.hi:] {
		complete := a.Complete()
		if complete {
			s.spend(len(next.threads))
			next = t.union(s.Meter, next, a.after)
		}
		if complete && a.Done() {
			ended += a.footprint()
		} else {
			going = append(going, a)
		}
	}
	clear(arena[int(s.hi)+len(going):])
	s.set = next
	s.activations = arena
	s.kept += ended
	switch {
	case slices.Equal(going, s.live()):
	// The same ones go on, as they do for most bytes, so the arena need not grow.
	case len(s.marks) == 0:
		// Nothing can go back to the earlier ones, so they are overwritten.
		copy(arena, going)
		s.lo, s.hi = 0, int32(len(going))
	default:
		s.lo, s.hi = s.hi, s.hi+int32(len(going))
		s.kept += activationBytes * int64(len(going))
	}
	return true
}
