// Package specmachine recognises specs: {"sim":"S","op":"O","P":N,...}.
//
// Everything up to the end of the op's name is one of a fixed list of texts, so
// it is a path in a trie. So is each `,"P":` in the op's own trie, where the
// state counts the parameters below each node that can no longer be given: a
// node is alive while that count is short of all. Numbers are package decimal's,
// within a length.
package specmachine

import (
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/schema/decimal"
)

// An Op is one way for a spec to begin, with the parameters that may follow.
type Op struct {
	Sim, Name string // Name is empty for a meta sim
	Params    []Param
}

// head is the op's specs up to their parameters.
func (o Op) head() string {
	if o.Name == "" {
		return `{"sim":"` + o.Sim + `"`
	}
	return `{"sim":"` + o.Sim + `","op":"` + o.Name + `"`
}

// A Param is a parameter of an [Op].
type Param struct {
	Name     string
	Numbers  *decimal.Spelling // nil for any
	Required bool
	Group    string // exactly one parameter of a group must be given
}

func (p Param) key() string    { return `,"` + p.Name + `":` }
func (p Param) isNeeded() bool { return p.Required || p.Group != "" }

// MaxNumber is the most characters that a spec's number has.
const MaxNumber = 12

// A Machine recognises the specs of a list of ops.
type Machine struct {
	heads     trie // leaves index ops
	ops       []op
	source    []Op
	maxNodes  int // the most that any op has
	maxParams int
}

type op struct {
	keys     trie // leaves index params
	params   []param
	needed   int32 // required parameters and groups
	shortest int   // about how many bytes they take
}

type param struct {
	Param
	spends []int32 // the leaves that giving it uses up: its own, or all of its group
}

// New compiles ops, whose names must be distinct and need no escapes.
func New(ops []Op) *Machine {
	m := &Machine{heads: newTrie(), ops: make([]op, len(ops)), source: ops}
	for i, o := range ops {
		m.heads.add(o.head(), i)
		m.ops[i] = compileOp(o.Params)
		m.maxNodes = max(m.maxNodes, len(m.ops[i].keys))
		m.maxParams = max(m.maxParams, len(o.Params))
	}
	return m
}

func compileOp(params []Param) op {
	o := op{keys: newTrie(), shortest: shortestParams(params)}
	groups := map[string][]int32{}
	for i, p := range params {
		leaf := o.keys.add(p.key(), i)
		o.params = append(o.params, param{p, []int32{leaf}})
		if p.Group != "" {
			groups[p.Group] = append(groups[p.Group], leaf)
		} else if p.Required {
			o.needed++
		}
	}
	for i, p := range params {
		if p.Group != "" {
			o.params[i].spends = groups[p.Group]
		}
	}
	o.needed += int32(len(groups))
	return o
}

// Start implements [machine.Machine].
func (m *Machine) Start() machine.State {
	return &state{m: m, spent: make([]int32, m.maxNodes), given: make([]int32, 0, m.maxParams)}
}
