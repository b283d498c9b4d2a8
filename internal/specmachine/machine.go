// Package specmachine recognises specs: {"sim":"S","op":"O","P":N,...}.
//
// Everything up to the end of the op's name is one of a fixed list of texts, so
// it is a path in a trie. So is each `,"P":` in the op's own trie, where the
// state counts the parameters below each node that can no longer be given: a
// node is alive while that count is short of all. Numbers are a small automaton
// with a length.
package specmachine

import "github.com/flangeway/flangeway/internal/machine"

// An Op is one way for a spec to begin, with the parameters that may follow.
type Op struct {
	Sim, Name string // Name is empty for a meta sim
	Params    []Param
}

// A Param is a parameter of an [Op].
type Param struct {
	Name string
}

// A Machine recognises the specs of a list of ops.
type Machine struct {
	heads     trie // leaves index ops
	ops       []op
	maxNodes  int // the most that any op has
	maxParams int
}

type op struct {
	keys   trie // leaves index params
	params []param
}

type param struct {
	Param
	leaf int32
}

// New compiles ops, whose names must be distinct and need no escapes.
func New(ops []Op) *Machine {
	m := &Machine{heads: newTrie(), ops: make([]op, len(ops))}
	for i, o := range ops {
		head := `{"sim":"` + o.Sim + `"`
		if o.Name != "" {
			head += `,"op":"` + o.Name + `"`
		}
		m.heads.add(head, i)
		compiled := op{keys: newTrie()}
		for j, p := range o.Params {
			compiled.params = append(compiled.params, param{p, compiled.keys.add(`,"`+p.Name+`":`, j)})
		}
		m.ops[i] = compiled
		m.maxNodes = max(m.maxNodes, len(compiled.keys))
		m.maxParams = max(m.maxParams, len(o.Params))
	}
	return m
}

// Start implements [machine.Machine].
func (m *Machine) Start() machine.State {
	return &state{m: m, spent: make([]int32, m.maxNodes), given: make([]int32, 0, m.maxParams)}
}
