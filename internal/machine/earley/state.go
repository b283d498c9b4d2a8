package earley

import (
	"slices"

	"github.com/flangeway/flangeway/internal/machine"
)

// A place is all that a state needs to go back, apart from its guests' own marks.
type place struct {
	set    *set
	lo, hi int32 // the visits under way, which are the last in their arena
	spent  int32 // the tokens in a row that began where a pattern has a budget
	debt   int   // the ambiguity of the sets so far, less what each byte is allowed

	kept   int64  // the bytes held for going back, beyond the text's share
	newest uint64 // the id of the newest set so far
}

type state struct {
	place
	machine.Refusal
	machine    *Machine
	marks      []place
	visits     []visit
	guestMarks []int // for each mark, one for each of its visits
	masking    bool  // see [state.BeginMask]
	work       int   // of the mask under way
}

// ambiguityPerByte is what a text may take for ever. What it takes beyond that adds up,
// or else a grammar whose work grows with the text would be slow long before any one
// byte passed the limit.
const ambiguityPerByte = 1024 * rivalCost

func (s *state) Step(b byte) bool {
	next, work := nothing, 1
	if s.isWeary() {
		return false
	}
	if s.set.first.Has(b) {
		var err error
		if next, work, err = s.machine.table.step(s.set, b); err != nil {
			return s.Refuse(err)
		}
	}
	s.spend(work)
	debt := max(s.debt+next.ambiguity-ambiguityPerByte, 0)
	switch {
	case debt > s.machine.budget.Work:
		return s.Refuse(s.machine.tooAmbiguous())
	case s.lo < s.hi || len(s.set.doors) > 0:
		if !s.stepGuests(b, next) {
			return false
		}
	case next == nothing:
		return false
	default:
		s.set = next
	}
	if s.debt = debt; s.set.id > s.newest {
		s.newest, s.kept = s.set.id, s.kept+exitBytes*int64(s.set.newExits)
	}
	return true
}

func (s *state) Next() machine.ByteSet {
	next := s.set.first
	for i := range s.set.doors {
		next.Union(s.set.doors[i].guest.first())
	}
	for _, v := range s.live() {
		own := v.Next()
		next.Union(&own)
	}
	return next
}

func (s *state) Complete() bool { return s.set.complete }
func (s *state) Done() bool     { return s.set.complete && s.set.isEnd() && s.lo == s.hi }

func (s *state) Mark() int {
	s.marks = append(s.marks, s.place)
	for _, v := range s.live() {
		s.guestMarks = append(s.guestMarks, v.Mark())
	}
	return len(s.marks) - 1
}

func (s *state) Rewind(mark int) {
	count := len(s.guestMarks)
	for _, p := range s.marks[mark:] {
		count -= int(p.hi - p.lo)
	}
	s.place, s.marks = s.marks[mark], s.marks[:mark]
	for i, v := range s.live() {
		v.Rewind(s.guestMarks[count+i])
	}
	s.guestMarks = s.guestMarks[:count]
}

func (s *state) Clone() machine.State {
	c := &state{
		place: s.place, machine: s.machine,
		marks: slices.Clone(s.marks), visits: slices.Clone(s.visits[:s.hi]), guestMarks: slices.Clone(s.guestMarks),
	}
	clones := map[machine.State]machine.State{}
	for i, v := range c.visits {
		if clones[v.State] == nil {
			clones[v.State] = v.Clone()
		}
		c.visits[i].State = clones[v.State]
	}
	return c
}
