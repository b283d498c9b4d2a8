package grammar

import (
	"fmt"

	"github.com/flangeway/flangeway/internal/machine"
)

// A State follows one text as it grows. It refuses a byte that would make the
// text invalid, and is then as it was before. A State is not safe for
// concurrent use.
type State struct {
	state machine.State // nil under the zero Grammar
	limit error
}

// Start returns the state of the empty text.
func (g *Grammar) Start() *State {
	if m := machine.Of(g).Machine; m != nil {
		return &State{state: m.Start()}
	}
	return &State{}
}

// Step appends b to the text and reports whether it was taken. It also refuses a byte
// that would pass a limit, which [State.Err] then reports.
func (s *State) Step(b byte) bool {
	if s.state == nil {
		return false
	}
	taken := s.state.Step(b)
	if !taken {
		s.noteLimit()
	}
	return taken
}

// Feed appends text up to the first byte that is refused, and returns how many
// bytes it took.
func (s *State) Feed(text string) int {
	if s.state == nil {
		return 0
	}
	n := machine.Feed(s.state, text)
	if n < len(text) {
		s.noteLimit()
	}
	return n
}

// noteLimit keeps the first limit that was in the way of a byte, and lets the state start afresh.
func (s *State) noteLimit() {
	if err := s.state.Limit(); err != nil && s.limit == nil {
		s.limit = fmt.Errorf("grammar: %w", err)
	}
}

// Err returns nil unless a limit has been in the way of some byte so far. Then it returns an
// error that wraps a [*LimitError], and a refusal may not mean that the text is invalid.
func (s *State) Err() error {
	if s.state != nil {
		s.noteLimit()
	}
	return s.limit
}

// Status returns the status of the bytes taken so far.
func (s *State) Status() Status {
	switch {
	case s.state == nil:
		return Invalid
	case s.state.Complete():
		return Complete
	}
	return Prefix
}

// Done reports whether the text is complete and nothing can be added to it.
func (s *State) Done() bool { return s.state != nil && s.state.Done() }

// Clone returns an independent copy of s.
func (s *State) Clone() *State {
	if s.state == nil {
		return &State{}
	}
	return &State{s.state.Clone(), s.Err()}
}
