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
	s.marks = make([]snapshot, 0, 16)
	s.cursors = make([]cursor, 0, 16)
	// Frame 0 stands for the whole text, and has one thread, whose item is the root schema.
	s.frames = append(make([]frame, 0, 8), frame{})
	s.threads = append(make([]thread, 0, 16), thread{item: m.Schema.Root})
	s.nFrames = 1
	s.nThreads = 1
	s.live = span{0, 1}
	return s
}
