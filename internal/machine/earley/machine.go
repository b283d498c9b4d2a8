// Package earley follows a text under a context-free grammar.
//
// It is Earley's algorithm on bytes. There is no lexer, so no way to read the text is
// ever dropped for being the shorter match. The rules are compiled to a program with
// calls, and a thread is a place in that program with the call that it will return
// from. A call stands for all the callers that entered a rule at one point of the text,
// which is what keeps ambiguity polynomial and lets a rule start with itself.
//
// Earley's items point back to places in the text. Here a call holds only what its
// rule returns to, and is interned by that, as is each set of threads. Two texts that
// can go on in the same ways thus tend to reach the very same set. A set remembers where
// each byte leads and which tokens it allows, so the parser turns into an automaton as
// far as it is used, and going back is copying a pointer. A call in last place passes on
// its caller's returns, so right recursion goes round in a circle and costs nothing.
//
// Repetitions without recursion are folded into the lazy automata of package regex, and
// a thread runs one of those as a single terminal. Another terminal is a submachine: a
// machine of another kind, such as a JSON Schema's, which runs beside the set.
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
	bound atomic.Pointer[Machine] // for the latest vocabulary
	paths func() *paths           // with the submachines' true lengths, which only finishing needs
}

// Compile returns the machine of an expression. The error is a [*rules.Error] for a
// named rule that can never end, or wraps [machine.ErrEmpty] or [machine.ErrLimit].
func Compile(root rules.Expr, budget *machine.Budget) (*Machine, error) {
	return compile(&rules.Rule{Body: root}, &program{budget: budget, automata: regex.NewPool(budget)})
}

// compile takes a program without code.
func compile(root *rules.Rule, p *program) (*Machine, error) {
	err := p.build(root)
	if err != nil {
		return nil, err
	}
	m := &Machine{program: p, root: root}
	m.paths = sync.OnceValue(func() *paths {
		lengths := p.submachineLengths()
		return p.shortestPaths(func(sub *submachine) int32 { return lengths[sub] })
	})
	m.start, err = m.table.init(p)
	return m, err
}

// Start implements [machine.Machine].
func (m *Machine) Start() machine.State { return &state{machine: m, snapshot: snapshot{set: m.start}} }

// Bind implements [machine.Binder].
func (m *Machine) Bind(v machine.Vocabulary) (machine.Machine, error) {
	if !m.namesTokens {
		return m, nil
	}
	bound := m.bound.Load()
	if bound == nil || bound.vocabulary != v {
		var err error
		if bound, err = compile(m.root, &program{budget: m.budget, automata: m.automata, vocabulary: v}); err != nil {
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
