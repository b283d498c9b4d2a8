package earley

import (
	"sync"
	"sync/atomic"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/rules"
	"github.com/flangeway/flangeway/internal/regex"
)

// A Machine recognises the texts of a rule.
type Machine struct {
	*program
	root  *rules.Rule
	table table
	start *set
	bound atomic.Pointer[Machine] // the result of Bind for the latest vocabulary
	paths func() *paths           // with the submachines' true lengths, which only finishing needs

	startsBefore func() *[256]machine.ByteSet // see findStartsBefore
	capturing    func() (*Machine, error)     // the same rules, compiled for captures
}

// Compile returns the machine of an expression. The error is a [*rules.Error] for a
// named rule that can never end, or wraps [machine.ErrEmpty] or [machine.ErrLimit].
func Compile(root rules.Expr, budget *machine.Budget) (*Machine, error) {
	return compile(&budget.Compiling, &rules.Rule{Body: root}, &program{budget: budget, automata: regex.NewPool(budget)})
}

// compile fills in a program that has only its budget, its pool and perhaps a vocabulary.
func compile(meter *machine.Meter, root *rules.Rule, p *program) (*Machine, error) {
	err := p.build(meter, root)
	if err != nil {
		return nil, err
	}
	p.runs = p.findRuns()
	m := &Machine{program: p, root: root, startsBefore: sync.OnceValue(p.findStartsBefore)}
	m.paths = sync.OnceValue(func() *paths {
		lengths := p.submachineLengths()
		return p.shortestPaths(func(sub *submachine) int32 { return lengths[sub] })
	})
	m.capturing = sync.OnceValues(func() (*Machine, error) {
		return compile(new(machine.Meter), root, &program{budget: p.budget, automata: p.automata, vocabulary: p.vocabulary, forCaptures: true})
	})
	m.start, err = m.table.init(meter, p)
	return m, err
}

// Start implements [machine.Machine].
func (m *Machine) Start() machine.State {
	s := &state{machine: m, snapshot: snapshot{set: m.start}}
	s.Init(m.budget)
	return s
}

// Bind implements [machine.Binder].
func (m *Machine) Bind(v machine.Vocabulary) (machine.Machine, error) {
	if !m.namesTokens {
		return m, nil
	}
	bound := m.bound.Load()
	if bound == nil || bound.vocabulary != v {
		var err error
		bound, err = compile(new(machine.Meter), m.root, &program{budget: m.budget, automata: m.automata, vocabulary: v})
		if err != nil {
			return nil, err
		}
		m.bound.Store(bound)
	}
	return bound, nil
}

// Root returns what m was compiled from, to make it a part of another grammar.
func (m *Machine) Root() *rules.Rule { return m.root }

// Submachines returns the machines of other kinds that m runs.
func (m *Machine) Submachines() []machine.Machine {
	machines := make([]machine.Machine, len(m.submachines))
	for i, sub := range m.submachines {
		machines[i] = sub.Machine
	}
	return machines
}
