package machine

import "math/rand/v2"

// A Writer adds to a state's text and keeps what it has added. Machines write
// their completions with it, so a completion is only ever what Step has taken.
type Writer struct {
	State
	Text   []byte
	Named  []NamedToken          // those among the text that the grammar asks for by name
	Room   int                   // the most bytes that are worth writing
	Tokens func(text string) int // how many it takes to spell a text
	Random *rand.Rand            // if not nil, choices that a check may refuse are varied with it

	// Arrive, if not nil, is told of each landmark. It reports whether the way on from there is
	// known, so that no more need be written.
	Arrive func(landmark uint64) bool

	Search
	retry retryPoint
}

// A retryPoint is where a writer goes back to, to try something else.
type retryPoint struct {
	mark, length, guesses int
	triesLeft             int
}

// A Search is what machines keep between the steps of one completion.
type Search struct {
	Guesses    int    // how often a machine has gone on without knowing that it helps
	Work       int    // what a machine has spent on looking for distinct values
	Effort     int    // the steps of choosing among alternatives, which count against the limit on work
	Retries    int    // how often the writer has gone back
	LastNumber string // that was written as a distinct value
}

// A Landmarker is a state that can tell when it comes to a point where another has been.
type Landmarker interface {
	// Landmark returns a hash that is equal only for states which one completion suits. It
	// reports false where it has none, which may be nearly everywhere.
	Landmark() (uint64, bool)
}

// A NamedToken stands before some offset of a [Writer]'s text.
type NamedToken struct{ Token, Offset int }

// mostWork bounds [Writer.Work].
const mostWork = 100_000

// WriteOut completes the text, or takes it to a known landmark. It reports false if the writer
// is full or out of work first, or if the machine finds no way on.
func (w *Writer) WriteOut() bool {
	w.retry = retryPoint{} // The caller may have gone back beyond an earlier one.
	for !w.Complete() && !w.hasArrived() {
		if w.IsFull() || w.IsOutOfWork() || !w.Finish(w) && !w.goBack() {
			return false
		}
	}
	return true
}

// AllowRetries says that what comes next may be refused only at its end, as a duplicate is. The
// writer then comes back here, and varies its choices.
func (w *Writer) AllowRetries() {
	const tries = 24
	if w.retry.triesLeft == 0 || w.retry.length != len(w.Text) {
		w.retry = retryPoint{length: len(w.Text), triesLeft: tries + 1}
	}
	w.retry.mark, w.retry.guesses = w.Mark(), w.Guesses
}

func (w *Writer) goBack() bool {
	const workPerRetry = 16
	if w.retry.triesLeft <= 1 || w.HasLimit() {
		return false
	}
	w.retry.triesLeft--
	w.Retries++
	w.Work += workPerRetry
	w.Rewind(w.retry.mark)
	w.Text, w.Guesses = w.Text[:w.retry.length], max(w.retry.guesses, 1)
	if w.Random == nil {
		w.Random = rand.New(rand.NewPCG(0, 0))
	}
	return true
}

func (w *Writer) hasArrived() bool {
	const short = 64 // bytes, which are quicker to write again than to look up
	s, ok := w.State.(Landmarker)
	if !ok || w.Arrive == nil || len(w.Text) < short {
		return false
	}
	landmark, ok := s.Landmark()
	return ok && w.Arrive(landmark)
}

// IsFull reports whether more was written than there is room for.
func (w *Writer) IsFull() bool { return len(w.Text)+len(w.Named) > w.Room }

// IsOutOfWork reports whether a machine has spent more work than it may.
func (w *Writer) IsOutOfWork() bool { return w.Work > mostWork }

// TryToken adds a token if the state names it.
func (w *Writer) TryToken(token int) bool {
	ok := StepToken(w.State, token, nil)
	if ok {
		w.Named = append(w.Named, NamedToken{token, len(w.Text)})
	}
	return ok
}

// TryByte adds a byte if it is taken.
func (w *Writer) TryByte(b byte) bool {
	ok := w.Step(b)
	if ok {
		w.Text = append(w.Text, b)
	}
	return ok
}

// Try adds text if there is some, and all of it is taken. Of a text that does not fit, it
// looks only at as much as fills the writer.
func (w *Writer) Try(text string) bool {
	text = text[:min(len(text), max(w.Room-len(w.Text), 0)+1)]
	if len(text) == 1 {
		return w.TryByte(text[0])
	}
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
		if w.TryByte(bytes[i]) {
			return true
		}
	}
	return false
}

// Forced returns the bytes that every complete text must go on with, up to limit.
func Forced(s State, limit int) (forced []byte) {
	defer s.Rewind(s.Mark())
	for len(forced) < limit && !s.Complete() && !namesTokens(s) {
		only, count := byte(0), 0
		for b := range s.Next().All {
			mark := s.Mark()
			taken := s.Step(b)
			if taken {
				only, count = b, count+1
			}
			// A byte that a limit has refused may well be a choice.
			if s.Rewind(mark); count > 1 || !taken && s.HasLimit() {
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
