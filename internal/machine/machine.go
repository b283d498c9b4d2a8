// Package machine defines what every kind of grammar has in common: a state
// that takes a text byte by byte and can go back.
//
// Package grammar builds machines and package constraint drives them. This
// package is where the two meet, so that neither exports its workings.
package machine

import "errors"

// ErrEmpty is wrapped by the error for a grammar that nothing can match.
var ErrEmpty = errors.New("nothing can match")

// A Machine is a compiled grammar. It is safe for concurrent use.
type Machine interface {
	// Start returns the state of the empty text.
	Start() State
}

// A State is a machine's place in one text, which is a prefix of some complete text.
// Only a check that waits for a closing bracket can still prove it wrong.
//
// Going back is a stack of marks rather than a copy of the state, because that
// is the one form which is cheap for all machines: counters are copied, while a
// stack of frames or a chart only grows and is cut back to its old length.
type State interface {
	// Step appends b to the text if that leaves a prefix or a complete text.
	// Otherwise it reports false and changes nothing.
	Step(b byte) bool

	// Next returns a set that holds every byte that Step would take, and
	// perhaps others. It lets a search skip most bytes without trying them.
	Next() ByteSet

	// Complete reports whether the text may end here.
	Complete() bool

	// Done reports whether the text must end here.
	Done() bool

	// Mark remembers the present state. Marks count up from 0.
	Mark() int

	// Rewind returns to a mark, and forgets it and all later ones.
	Rewind(mark int)

	// Clone returns an independent copy, marks included.
	Clone() State

	// Limit returns the limit that made Step refuse a byte since the last call
	// of Limit, or nil if every refusal was the grammar's own. So a call also forgets it.
	// Calls of Limit part the steps of a [Meter], so after a refusal it must be called.
	Limit() error

	// HasLimit reports whether Limit would return one.
	HasLimit() bool

	// Finish adds at least one byte or token through w, whose state this is, on a shortest
	// way to a complete text or one near it. It reports false if it finds no way on.
	Finish(w *Writer) bool

	// Expected describes what may come next, and gives the JSON Pointer of the
	// place if the text is JSON. If a text was refused here, it says why where it can.
	Expected(refused string) (what, pointer string)
}

// Feed steps through text and returns how many of its bytes were taken.
func Feed[T string | []byte](s State, text T) int {
	for i := range len(text) {
		if !s.Step(text[i]) {
			return i
		}
	}
	return len(text)
}

// Takes reports whether s would take all of text, and leaves s as it was.
func Takes[T string | []byte](s State, text T) bool {
	mark := s.Mark()
	ok := Feed(s, text) == len(text)
	s.Rewind(mark)
	return ok
}

// A Refusal keeps the limit behind a state's refusals, and gives the state its method Limit.
type Refusal struct{ limit error }

// Refuse notes the limit, if there is one, and returns false.
func (r *Refusal) Refuse(limit error) bool {
	if limit != nil {
		r.limit = limit
	}
	return false
}

// HasLimit reports whether Limit would return one.
func (r *Refusal) HasLimit() bool { return r.limit != nil }

// Limit implements [State].
func (r *Refusal) Limit() error {
	limit := r.limit
	r.limit = nil
	return limit
}
