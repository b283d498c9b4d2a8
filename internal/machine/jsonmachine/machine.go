package jsonmachine

import (
	"cmp"
	"sync"
	"sync/atomic"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/vocab"
)

// Options choose among the spellings of a value.
type Options struct {
	Compact        bool // no whitespace
	NoLeadingSpace bool // none before the value
	Ordered        bool // known keys in the schema's order, and before all others
	Unordered      bool // keys in any order, even where Ordered or the schema itself asks for one
	MinimalEscapes bool // strings and keys only in their usual spelling
	MaxSpace       int  // if not 0, the most bytes of whitespace in a row
}

// A Machine recognises the JSON texts that a schema allows.
type Machine struct {
	Schema     *schema.Schema
	options    Options
	names      namesCache
	quotations vocab.QuotationCache
	costs      costs
	minimal    atomic.Pointer[Machine] // the same with minimal escapes, once it was asked for

	renewing sync.Mutex
	renewed  atomic.Pointer[Machine] // see current
}

// New returns the machine of a schema.
func New(s *schema.Schema, options Options) *Machine { return &Machine{Schema: s, options: options} }

// AnySpelling returns the grammar of the same schema with any whitespace and keys in any order.
// A grammar of another kind comes back as it is, with false.
func AnySpelling(g machine.Compiled) (machine.Compiled, bool) {
	m, ok := g.Machine.(*Machine)
	if ok {
		g = machine.Compiled{Machine: New(m.Schema, Options{Unordered: true}), Source: g.Source}
	}
	return g, ok
}

// ForGeneration returns the machine of the same schema, options and limits, with minimal escapes.
// If there is a source and the schema has quotations, it is compiled again to quote from that,
// and the error is a [*schema.Error]. Otherwise all calls return one machine.
func (m *Machine) ForGeneration(source *string) (*Machine, error) {
	options := m.options
	options.MinimalEscapes = true
	if source != nil && m.Schema.HasQuotations() {
		own, hasOwn := m.Schema.Source()
		if !hasOwn || own != *source {
			compiled, err := m.Schema.WithSource(*source)
			if err != nil {
				return nil, err
			}
			return New(compiled, options), nil
		}
	}
	if m.options.MinimalEscapes {
		return m, nil
	}
	// It is kept so that its caches serve every request.
	if m.minimal.Load() == nil {
		m.minimal.CompareAndSwap(nil, New(m.Schema, options))
	}
	return m.minimal.Load(), nil
}

// Loose returns the machine of the same schema that takes keys in any order, and whitespace.
func (m *Machine) Loose() *Machine {
	return New(m.Schema, Options{Unordered: true, MinimalEscapes: m.options.MinimalEscapes})
}

// Options returns those that the machine was made with.
func (m *Machine) Options() Options { return m.options }

// IsCompact reports whether the machine refuses whitespace.
func (m *Machine) IsCompact() bool { return m.options.Compact }

// escapes returns those that any string may have.
func (o Options) escapes() schema.Escapes {
	if o.MinimalEscapes {
		return schema.MinimalEscapes
	}
	return schema.AnyEscapes
}

// A run of whitespace has room for a line break and an indent of 8 at any depth.
const spaceCap, spaceCapPerLevel = 64, 8

// current returns the machine for a new text. Some schemas have more forms than fit in memory, so
// one that has built many is compiled again. The texts under way keep the one that they have.
func (m *Machine) current() *Machine {
	current := cmp.Or(m.renewed.Load(), m)
	if !current.Schema.IsOvergrown() || !m.renewing.TryLock() {
		return current
	}
	defer m.renewing.Unlock()
	if s, err := m.Schema.Renew(); err == nil {
		current = New(s, m.options)
		m.renewed.Store(current)
	}
	return current
}

// Start implements [machine.Machine].
func (m *Machine) Start() machine.State {
	m = m.current()
	return m.StartAt(m.Schema.Root)
}

// StartAt returns the state of the empty text under one of the conjunctions of m.Schema.
func (m *Machine) StartAt(root *schema.Conjunction) machine.State {
	s := &state{Options: m.options, machine: m, budget: m.Schema.Budget()}
	s.Init(s.budget)
	s.text = make([]byte, 0, 256)
	s.marks = make([]snapshot, 0, 16)
	s.cursors = make([]cursor, 0, 16)
	// Frame 0 stands for the whole text, and has one thread, whose item is the root schema.
	s.frames = append(make([]frame, 0, 8), frame{})
	s.threads = append(make([]thread, 0, 16), thread{item: root})
	s.nFrames = 1
	s.nThreads = 1
	s.live = span{0, 1}
	return s
}
