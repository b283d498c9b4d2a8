package machine

import "math/rand/v2"

// A Writer adds to a state's text and keeps what it has added. Machines write
// their completions with it, so a completion is only ever what Step has taken.
type Writer struct {
	State
	Text   []byte
	Tokens func(text string) int // how many it takes to spell a text
	Random *rand.Rand            // if not nil, choices that a check may refuse are varied with it

	Guesses int // how often a machine has gone on without knowing that it helps
	Work    int // what a machine has spent beyond the bytes written
}

// Try adds text if there is some, and all of it is taken.
func (w *Writer) Try(text string) bool {
	if text == "" || !Takes(w.State, text) {
		return false
	}
	Feed(w.State, text)
	w.Text = append(w.Text, text...)
	return true
}

// TryAny adds the first of some bytes that is taken.
func (w *Writer) TryAny(bytes string) bool {
	for i := range len(bytes) {
		if w.Step(bytes[i]) {
			w.Text = append(w.Text, bytes[i])
			return true
		}
	}
	return false
}

// Forced returns the bytes that every complete text must go on with, up to limit.
func Forced(s State, limit int) (forced []byte) {
	defer s.Rewind(s.Mark())
	for len(forced) < limit && !s.Complete() {
		only, count := byte(0), 0
		for b := range s.Next().All {
			mark := s.Mark()
			if s.Step(b) {
				only, count = b, count+1
			}
			if s.Rewind(mark); count > 1 {
				return forced
			}
		}
		if count == 0 || !s.Step(only) {
			break
		}
		forced = append(forced, only)
	}
	return forced
}
