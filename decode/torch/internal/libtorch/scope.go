//go:build native

package libtorch

import (
	"slices"

	"github.com/sugarme/gotch/libtch"
)

// A Tensor is a handle to native memory. It is valid until its scope ends.
type Tensor struct {
	c libtch.Ctensor
}

// A Scope owns the tensors that its operations return, and frees them when it
// ends. It belongs to the goroutine that it was handed to.
//
// The first error sticks: later operations do nothing and return the zero
// Tensor, so a formula needs no check between its steps.
type Scope struct {
	team  *Team
	owned []Tensor
	out   *libtch.Ctensor // where libtch puts a result; cgo refuses a field's address
	err   error
}

func (t *Team) newScope() *Scope { return &Scope{team: t, out: new(libtch.Ctensor)} }

// Err returns the scope's first error.
func (s *Scope) Err() error { return s.err }

// Fail makes err the scope's error, unless it is nil or there is one already.
func (s *Scope) Fail(err error) {
	if s.err == nil {
		s.err = err
	}
}

// do runs an operation of libtch, which leaves out empty if it throws.
func (s *Scope) do(op func(out *libtch.Ctensor)) Tensor {
	if s.err != nil {
		return Tensor{}
	}
	*s.out = nil
	op(s.out)
	result := Tensor{*s.out}
	if result.c == nil {
		s.err = lastError()
	} else {
		s.owned = append(s.owned, result)
	}
	return result
}

// Step frees the tensors that f makes as soon as f returns, so that the next
// step finds their memory in the CPU's cache. f may keep or free only its own.
func (s *Scope) Step(f func()) {
	mark := len(s.owned)
	f()
	s.freeFrom(mark)
}

func (s *Scope) freeFrom(mark int) {
	for _, t := range s.owned[mark:] {
		libtch.AtFree(t.c)
	}
	s.owned = s.owned[:mark]
}

// Keep gives t, which s owns, to the team. It then lives until [Scope.Free] or [Team.Close].
func (s *Scope) Keep(t Tensor) Tensor {
	if s.disown(t) {
		s.team.kept.Store(t, nil)
	}
	return t
}

// Free frees t early, if s owns it or the team keeps it.
func (s *Scope) Free(t Tensor) {
	if _, kept := s.team.kept.LoadAndDelete(t); kept || s.disown(t) {
		libtch.AtFree(t.c)
	}
}

func (s *Scope) disown(t Tensor) bool {
	i := slices.Index(s.owned, t)
	if i >= 0 {
		s.owned = slices.Delete(s.owned, i, i+1)
	}
	return i >= 0
}

// end frees everything, and leaves s ready for use again.
func (s *Scope) end() error {
	s.freeFrom(0)
	err := s.err
	s.err = nil
	return err
}
