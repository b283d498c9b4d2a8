package earley

import "github.com/flangeway/flangeway/internal/machine"

// This file bounds the work of a mask, and the memory that a state holds.

// BeginMask implements [vocab.Filler].
func (s *state) BeginMask() {
	s.masking = true
	s.work = 0
	s.Limit() // A mask is a step of its own.
}

// EndMask implements [vocab.Filler].
func (s *state) EndMask() (work int, err error) {
	defer func() { s.masking = false }()
	if s.isOutOfWork() {
		return s.work, s.machine.tooSlow()
	}
	return s.work, s.Meter.Err()
}

// spend counts work against the mask under way, if there is one.
func (s *state) spend(work int) {
	if s.masking {
		s.work += work
	}
}

func (s *state) isOutOfWork() bool { return s.masking && s.work > s.machine.budget.Work }

func (p *program) tooSlow() error {
	return p.budget.Passed(machine.Work, "the grammar reads the next tokens in too many ways")
}

// pendingPerAlternative is how many returns that lie ahead count as one way to go on.
const pendingPerAlternative = 8

func (p *program) tooAmbiguous() error {
	return p.budget.Passed(machine.Work, "the grammar reads the text in too many ways")
}

// activationCost is what a submachine that reads the text counts for among the alternatives.
const activationCost = 256

// fewSubmachines is how many may be active at once however low the limits are.
const fewSubmachines = 4

// checkActivations returns the limit that so many activations at once pass, or nil.
func (p *program) checkActivations(submachines int) error {
	if submachines > max(p.budget.Alternatives/activationCost, fewSubmachines) {
		return p.tooManySubmachines()
	}
	return nil
}

func (p *program) tooManySubmachines() error {
	return p.budget.Passed(machine.Alternatives, "too many schemas would read the text at once")
}

// A state that can be rolled back keeps the set after each token, the calls in those, and
// every submachine that has read a part of the text. It adds up their bytes, less a share
// for each byte of the text. A text mostly comes back to the same sets, so only those count
// that are newer than all before them.
const (
	threadBytes, returnAddrBytes, activationBytes = 24, 16, 32
	keptPerByte, keptPerAlternative               = 1536, 384
)

// accountToken adds to s.kept for a token of some bytes, given the newest set before it.
func (s *state) accountToken(newest uint64, bytes int) {
	if s.set.id > newest {
		s.newest = max(s.newest, s.set.id)
		s.kept += threadBytes * int64(len(s.set.threads))
	}
	s.kept -= keptPerByte * int64(bytes)
	if len(s.marks) == 0 {
		s.kept = 0 // Nothing can go back.
	}
}

// footprint estimates the bytes that a submachine holds.
func (a activation) footprint() int64 {
	const least = 4096
	if sized, ok := a.State.(interface{ Footprint() int64 }); ok {
		return least + sized.Footprint()
	}
	return least
}

// holdsTooMuch reports whether the live activations and so many other bytes are more
// than a state may hold.
func (s *state) holdsTooMuch(bytes int64) bool {
	for _, a := range s.live() {
		bytes += a.footprint()
	}
	return bytes > keptPerAlternative*int64(max(s.machine.budget.Alternatives, fewSubmachines*activationCost))
}
