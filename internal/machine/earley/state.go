package earley

import (
	"slices"

	"github.com/flangeway/flangeway/internal/machine"
)

// A snapshot is all that a state needs to go back, apart from its submachines' own marks.
type snapshot struct {
	set         *set
	lo, hi      int32     // the activations under way, which are the last in use in their arena
	accounts    []account // of the threads with a budget; sorted, and never changed
	carriedWork int       // the ambiguity of the sets so far, less what each byte is allowed

	kept   int64  // the bytes held for going back, beyond the text's share
	newest uint64 // the id of the newest set so far
}

// A state implements [machine.State]. It is a set, and the activations that run beside it.
type state struct {
	snapshot
	machine.Metered
	machine         *Machine
	marks           []snapshot
	activations     []activation // an arena, which also holds those that marks go back to
	submachineMarks []int        // for each mark, one for each of its activations
	masking         bool         // see [state.BeginMask]
	work            int          // of the mask under way
}

// ambiguityPerByte is the ambiguity that each byte has free. What a text takes beyond that
// is carried along and adds up, or else a grammar whose work grows with the text would be
// slow long before any one byte passed the limit.
const ambiguityPerByte = 1024 * overlapCost

func (s *state) Step(b byte) bool {
	next, work := nothing, 1
	if s.isOutOfWork() {
		return false
	}
	if !s.masking {
		s.AllowByte()
	}
	if s.set.first.Has(b) {
		var err error
		next, work, err = s.machine.table.step(s.Meter, s.set, b)
		if err != nil {
			return s.Refuse(err)
		}
	}
	s.spend(work)
	carriedWork := max(s.carriedWork+next.ambiguity-ambiguityPerByte, 0)
	switch {
	case carriedWork > s.machine.budget.Work:
		return s.Refuse(s.machine.tooAmbiguous())
	case s.lo < s.hi || len(s.set.entries) > 0:
		// A submachine may take the byte even if no thread does.
		if !s.stepSubmachines(b, next) {
			return false
		}
	case next == nothing:
		return false
	default:
		s.set = next
	}
	s.carriedWork = carriedWork
	// Only a set newer than all before it can hold calls that are not counted yet.
	if s.set.id > s.newest {
		s.newest = s.set.id
		s.kept += returnAddrBytes * int64(s.set.newReturns)
	}
	return true
}

func (s *state) Next() machine.ByteSet {
	next := s.set.mayRead
	for _, a := range s.live() {
		own := a.Next()
		next.Union(&own)
	}
	return next
}

func (s *state) Complete() bool { return s.set.complete }
func (s *state) Done() bool     { return s.set.complete && s.set.isEnd() && s.lo == s.hi }

func (s *state) Mark() int {
	s.marks = append(s.marks, s.snapshot)
	for _, a := range s.live() {
		s.submachineMarks = append(s.submachineMarks, a.Mark())
	}
	return len(s.marks) - 1
}

func (s *state) Rewind(mark int) {
	// Each mark has added one submachine mark for each activation that was live then.
	count := len(s.submachineMarks)
	for _, p := range s.marks[mark:] {
		count -= int(p.hi - p.lo)
	}
	s.snapshot = s.marks[mark]
	s.marks = s.marks[:mark]
	for i, a := range s.live() {
		a.Rewind(s.submachineMarks[count+i])
	}
	s.submachineMarks = s.submachineMarks[:count]
}

func (s *state) Clone() machine.State {
	c := &state{
		snapshot: s.snapshot, machine: s.machine,
		marks: slices.Clone(s.marks), activations: slices.Clone(s.activations[:s.hi]), submachineMarks: slices.Clone(s.submachineMarks),
	}
	c.InitLike(&s.Metered)
	// One submachine's state can be in the arena several times, and must stay one state.
	clones := map[machine.State]machine.State{}
	for i, a := range c.activations {
		if clones[a.State] == nil {
			clones[a.State] = c.adopt(a.Clone())
		}
		c.activations[i].State = clones[a.State]
	}
	return c
}
