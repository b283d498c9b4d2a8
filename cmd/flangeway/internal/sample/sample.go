// Package sample writes random texts that a grammar allows, for its author to read.
//
// A schema's text is made up value by value, from the schema's forms. Any other is made
// up character by character, from what its machine takes next. Both only propose: the
// machine's state has the last word, and completes a text that has gone on long enough.
package sample

import (
	"errors"
	"fmt"
	"hash/maphash"
	"iter"
	"math/rand/v2"

	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/jsonmachine"
)

// maxSize is the most bytes in a sample. Only a grammar that has no short texts comes near,
// and to find that out takes as long as to write so many.
const maxSize = 128 << 10

const (
	attempts          = 60 // at one sample, since a schema may have dead ends
	exhaustedAttempts = 4  // among them, that use up all the work that a machine may do
	repeats           = 8  // of earlier samples, before one is let through
)

var errTooLong = fmt.Errorf("%w: the grammar's texts are longer than %d bytes", grammar.ErrLimit, maxSize)

// Texts yields complete texts without end, and avoids repeats while that is easy. The
// same seed gives the same texts. It stops after an error, if it can find no text.
func Texts(g *grammar.Grammar, seed uint64) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		random := rand.New(rand.NewPCG(seed, 0))
		known := hints{submachinesOf(machine.Of(g).Machine), stringsIn(g.Schema())}
		key, seen := maphash.MakeSeed(), map[uint64]bool{}
		for tries := 1; ; tries++ {
			text, err := draw(g, known, random)
			if err != nil {
				yield("", err)
				return
			}
			if hash := maphash.String(key, text); !seen[hash] || tries > repeats {
				if seen[hash], tries = true, 0; !yield(text, nil) {
					return
				}
			}
		}
	}
}

func draw(g *grammar.Grammar, known hints, random *rand.Rand) (string, error) {
	m := machine.Of(g).Machine
	if m == nil {
		return "", errors.New("the grammar allows nothing")
	}
	attempt, exhausted, overflowed := 0, 0, false
	for ; attempt < attempts && exhausted < exhaustedAttempts; attempt++ {
		w := newWriter(m, random)
		w.hints = known
		shortest := attempt%4 == 3 || overflowed // the way that is least likely to go astray
		if json, ok := m.(*jsonmachine.Machine); ok && !shortest {
			w.value(json.Schema.Root, 0)
		} else if !shortest {
			w.roam()
		}
		// Completing drops alternatives from the state, so the grammar is asked afresh.
		if w.WriteOut() && !w.IsFull() && g.IsComplete(string(w.Text)) {
			return string(w.Text), nil
		}
		if overflowed = w.IsFull(); overflowed && shortest {
			return "", errTooLong
		}
		if w.IsOutOfWork() {
			exhausted++
		}
	}
	return "", fmt.Errorf("found no complete text in %d attempts; the grammar may allow none, or only very long ones", attempt)
}

// hints are what a state cannot tell of its grammar.
type hints struct {
	submachines []submachine
	mentioned   []string // keys that a check at the end of an object may be waiting for
}

// A writer makes up one text.
type writer struct {
	machine.Writer
	hints
	meter  machine.Meter // for what it asks of a schema beside the state
	misses int           // how many values were taken back
}

func newWriter(m machine.Machine, random *rand.Rand) *writer {
	return &writer{Writer: machine.Writer{State: m.Start(), Room: maxSize, Random: random, Tokens: func(text string) int { return len(text) }}}
}

// attempt takes back what write has written, unless it reports true.
func (w *writer) attempt(write func() bool) bool {
	mark, size := w.Mark(), len(w.Text)
	if write() {
		return true
	}
	w.Rewind(mark)
	w.Text = w.Text[:size]
	return false
}

func (w *writer) takes(text string) bool { return machine.Takes(w.State, text) }

func (w *writer) oneIn(n int) bool { return w.Random.IntN(n) == 0 }

func pick[T any](w *writer, choices []T) T { return choices[w.Random.IntN(len(choices))] }

// weighted picks among choices, of which there must be some, in proportion to their weights.
func weighted[T any](w *writer, choices []T, weight func(T) float64) (chosen T) {
	total := 0.0
	for _, c := range choices {
		x := weight(c)
		if total += x; w.Random.Float64()*total <= x {
			chosen = c
		}
	}
	return chosen
}
