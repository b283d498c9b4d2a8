package machine

// A Writer adds to a state's text and keeps what it has added. Machines write
// their completions with it, so a completion is only ever what Step has taken.
type Writer struct {
	State
	Text    []byte
	Room    int // the writer gives up once Text is longer
	Guesses int // how often a machine has gone on without knowing that it helps
}

// Try adds text if all of it is taken.
func (w *Writer) Try(text string) bool {
	if !Takes(w.State, text) {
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

// IsFull reports whether the text has outgrown its room.
func (w *Writer) IsFull() bool { return len(w.Text) > w.Room }

// Digit adds a character to a number: one that lets it end if there is one.
func (w *Writer) Digit(ends func() bool) bool {
	const chars = "0123456789.e-"
	for i := range len(chars) {
		mark := w.Mark()
		ok := w.Step(chars[i]) && ends()
		if w.Rewind(mark); ok {
			return w.TryAny(chars[i : i+1])
		}
	}
	return w.TryAny("1234567890.-e")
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
