package earley

import (
	"cmp"
	"slices"
	"sync"

	"github.com/flangeway/flangeway/internal/machine"
)

// A guest is a machine of another kind that serves as a terminal.
type guest struct {
	machine.Machine
	first func() *machine.ByteSet // the bytes that its texts start with
}

func newGuest(m machine.Machine) *guest {
	return &guest{m, sync.OnceValue(func() *machine.ByteSet {
		first, s := new(machine.ByteSet), m.Start()
		for b := range s.Next().All {
			if machine.Takes(s, []byte{b}) || s.Limit() != nil {
				first.Add(b)
			}
		}
		return first
	})}
}

// A visit is a guest that is reading the text. Whenever it has read a complete one,
// the threads after it join the set.
type visit struct {
	machine.State
	after *set
}

func (s *state) live() []visit { return s.visits[s.lo:s.hi] }

// stepGuests is the rest of Step where guests take part. It is given the set that
// the threads lead to. All that can fail comes before any guest under way moves.
func (s *state) stepGuests(b byte, next *set) bool {
	if len(s.live()) > fewGuests && s.overloaded(0) {
		return s.Refuse(s.machine.tooManyGuests())
	}
	t, visits := &s.machine.table, s.visits[:s.hi]
	var ended int64 // the bytes of the guests that end here
	for i := range s.set.doors {
		d := &s.set.doors[i]
		if !d.guest.first().Has(b) {
			continue
		}
		const startCost = 32
		s.spend(startCost)
		guest := d.guest.Start()
		if !guest.Step(b) {
			s.Refuse(guest.Limit())
			continue
		}
		after, err := t.pass(s.set, d)
		if err := cmp.Or(err, s.machine.crowded(len(visits)+1-int(s.lo))); err != nil {
			return s.Refuse(err)
		}
		visits = append(visits, visit{guest, after})
	}
	s.spend(4 * len(s.live()))
	for _, v := range s.live() {
		if v.Step(b) {
			visits = append(visits, v)
		} else {
			s.Refuse(v.Limit())
			ended += v.footprint()
		}
	}
	if next == nothing && len(visits) == int(s.hi) {
		return false
	}
	going := slices.DeleteFunc(visits[s.hi:], func(v visit) bool {
		if !v.Complete() {
			return false
		}
		s.spend(len(next.threads))
		next = t.union(next, v.after)
		if !v.Done() {
			return false
		}
		ended += v.footprint()
		return true
	})
	s.set, s.visits, s.kept = next, visits, s.kept+ended
	switch {
	case slices.Equal(going, s.live()):
	case len(s.marks) == 0:
		s.lo, s.hi = 0, int32(copy(visits, going))
	default:
		s.lo, s.hi = s.hi, s.hi+int32(len(going))
		s.kept += visitBytes * int64(len(going))
	}
	return true
}
