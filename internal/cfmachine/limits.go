package cfmachine

import "github.com/flangeway/flangeway/internal/machine"

// This file bounds the work of a mask, and the memory that a state holds.

// BeginMask implements [lexicon.Filler].
func (s *state) BeginMask() { s.masking, s.work, s.Refusal = true, 0, machine.Refusal{} }

// EndMask implements [lexicon.Filler].
func (s *state) EndMask() (work int, err error) {
	defer func() { s.masking = false }()
	if s.isWeary() {
		return s.work, s.machine.tooSlow()
	}
	return s.work, nil
}

func (s *state) spend(work int) {
	if s.masking {
		s.work += work
	}
}

func (s *state) isWeary() bool { return s.masking && s.work > s.machine.budget.Work }

func (p *program) tooSlow() error {
	return p.budget.Passed(machine.Work, "the grammar reads the next tokens in too many ways")
}

// pendingPerAlternative is how many returns that lie ahead count as one way to go on.
const pendingPerAlternative = 8

func (p *program) tooAmbiguous() error {
	return p.budget.Passed(machine.Work, "the grammar reads the text in too many ways")
}

// visitCost is what a guest that reads the text counts for among the alternatives.
const visitCost = 256

// crowded returns the limit that so many guests at once pass, or nil. A few always have room.
func (p *program) crowded(guests int) error {
	const few = 4
	if guests > max(p.budget.Alternatives/visitCost, few) {
		return p.budget.Passed(machine.Alternatives, "too many schemas would read the text at once")
	}
	return nil
}

// keep accounts for the set after a token, which is kept so that the token can be rolled
// back. A text mostly comes back to the same sets, so only one counts that is newer than all
// before the token. So do the exits of new calls, which Step adds. Each byte has a share.
func (s *state) keep(newestBefore uint64, bytes int) {
	const perByte = 32
	if s.set.id > newestBefore {
		s.newest, s.kept = max(s.newest, s.set.id), s.kept+len(s.set.threads)
	}
	s.kept = max(s.kept-perByte*bytes, 0)
}

// overloaded returns the limit that keeps a state from taking another token, or nil.
func (s *state) overloaded() error {
	const keptPerAlternative = 16
	if s.kept/keptPerAlternative > s.machine.budget.Alternatives {
		return s.machine.budget.TooMuchKept()
	}
	return nil
}
