package earley

import (
	"cmp"
	"slices"
	"sync"

	"github.com/flangeway/flangeway/internal/machine"
)

// A submachine is a machine of another kind that serves as a terminal.
type submachine struct {
	machine.Machine
	first func() *machine.ByteSet // the bytes that its texts start with
}

func newSubmachine(m machine.Machine) *submachine {
	return &submachine{m, sync.OnceValue(func() *machine.ByteSet {
		first, s := new(machine.ByteSet), m.Start()
		for b := range s.Next().All {
			if machine.Takes(s, []byte{b}) || s.Limit() != nil {
				first.Add(b)
			}
		}
		return first
	})}
}

// An activation is a submachine that is reading the text. Whenever it has read a complete one,
// the threads after it join the set.
type activation struct {
	machine.State
	after *set
}

func (s *state) live() []activation { return s.activations[s.lo:s.hi] }

// stepSubmachines is the rest of Step where submachines take part. It is given the set that
// the threads lead to. All that can fail comes before any submachine under way moves.
func (s *state) stepSubmachines(b byte, next *set) bool {
	if len(s.live()) > fewSubmachines && s.holdsTooMuch(0) {
		return s.Refuse(s.machine.tooManySubmachines())
	}
	t, activations := &s.machine.table, s.activations[:s.hi]
	var ended int64 // the bytes of the submachines that end here
	for i := range s.set.entries {
		e := &s.set.entries[i]
		if !e.submachine.first().Has(b) {
			continue
		}
		const startCost = 32
		s.spend(startCost)
		submachine := e.submachine.Start()
		if !submachine.Step(b) {
			s.Refuse(submachine.Limit())
			continue
		}
		after, err := t.afterEntry(s.set, e)
		if err := cmp.Or(err, s.machine.checkActivations(len(activations)+1-int(s.lo))); err != nil {
			return s.Refuse(err)
		}
		activations = append(activations, activation{submachine, after})
	}
	s.spend(4 * len(s.live()))
	for _, a := range s.live() {
		if a.Step(b) {
			activations = append(activations, a)
		} else {
			s.Refuse(a.Limit())
			ended += a.footprint()
		}
	}
	if next == nothing && len(activations) == int(s.hi) {
		return false
	}
	going := slices.DeleteFunc(activations[s.hi:], func(a activation) bool {
		if !a.Complete() {
			return false
		}
		s.spend(len(next.threads))
		next = t.union(next, a.after)
		if !a.Done() {
			return false
		}
		ended += a.footprint()
		return true
	})
	s.set, s.activations, s.kept = next, activations, s.kept+ended
	switch {
	case slices.Equal(going, s.live()):
	case len(s.marks) == 0:
		s.lo, s.hi = 0, int32(copy(activations, going))
	default:
		s.lo, s.hi = s.hi, s.hi+int32(len(going))
		s.kept += activationBytes * int64(len(going))
	}
	return true
}
