// Package jsonmachine follows a JSON text under a compiled schema.
//
// The text alone says how it nests, so there is one stack, with a frame for each
// open container. What the text leaves open is which of the schema's alternatives
// it will meet. The top frame has a thread for each alternative of its container
// that is still alive, and a string or number has a cursor for each of its own.
// They all read each byte together, and the byte is refused if none is left.
//
// Every thread and cursor is alive only while it can be finished, and so can the
// thread that it serves in the frame below. That is why a text that is allowed so
// far can always be completed, apart from the checks that package schema defers.
//
// Nothing is ever changed in place, save through a log. New threads, cursors and
// frames go to the end of their arenas, so a small struct of indexes, the place,
// describes the whole state, and going back is copying one.
package jsonmachine

import (
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/schema"
)

// Options narrow the spellings of a value.
type Options struct {
	Compact        bool // no whitespace
	NoLeadingSpace bool // none before the value
	Ordered        bool // known keys in the schema's order, and before all others
}

// A Machine recognises the JSON texts that a schema allows.
type Machine struct {
	Schema  *schema.Schema
	options Options
	names   namesCache
	costs   costs
}

// New returns the machine of a schema.
func New(s *schema.Schema, options Options) *Machine { return &Machine{Schema: s, options: options} }

// A run of whitespace has room for a line break and an indent of 8 at any depth.
const spaceCap, spaceCapPerLevel = 64, 8

// Start implements [machine.Machine].
func (m *Machine) Start() machine.State {
	s := &state{Options: m.options, machine: m, budget: m.Schema.Budget()}
	s.text = make([]byte, 0, 256)
	s.marks = make([]place, 0, 16)
	s.cursors = make([]cursor, 0, 16)
	s.frames = append(make([]frame, 0, 8), frame{})
	s.threads = append(make([]thread, 0, 16), thread{item: m.Schema.Root})
	s.live, s.nThreads, s.nFrames = span{0, 1}, 1, 1
	return s
}
