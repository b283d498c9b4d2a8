package specmachine

import (
	"slices"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

type phase uint8

const (
	inHead    phase = iota // at a node of the machine's heads
	afterHead              // a parameter or the closing brace is next
	inKey                  // at a node of the op's keys
	inNumber
	closed
)

// A place is the part of a state that a mark copies.
type place struct {
	phase  phase
	number number
	node   int32
	op     int32
	count  int32 // of parameters given
	met    int32 // how many of them were needed
}

type state struct {
	place
	m     *Machine
	given []int32 // the parameters so far
	spent []int32 // for each node of the op's keys, the leaves below it that are used up
	marks []place
}

func (s *state) Step(b byte) bool {
	switch s.phase {
	case inHead:
		child, ok := s.m.heads.child(s.node, b)
		if !ok {
			return false
		}
		if s.node = child; s.m.heads.isLeaf(child) {
			s.phase, s.op = afterHead, s.m.heads[child].value
		}
		return true
	case afterHead:
		return s.stepBetween(b)
	case inKey:
		return s.stepKey(s.node, b)
	case inNumber:
		if n, ok := s.number.step(b, s.param().Numbers); ok {
			s.number = n
			return true
		}
		return (b == ',' || b == '}') && s.number.ends(s.param().Numbers) && s.stepBetween(b)
	}
	return false
}

func (s *state) stepBetween(b byte) bool {
	if b == '}' && s.met == s.m.ops[s.op].needed {
		s.phase = closed
		return true
	}
	return s.stepKey(0, b)
}

func (s *state) stepKey(from int32, b byte) bool {
	keys := s.m.ops[s.op].keys
	child, ok := keys.child(from, b)
	if !ok || !s.live(child) {
		return false
	}
	s.phase, s.node = inKey, child
	if keys.isLeaf(child) {
		s.phase, s.number = inNumber, number{}
		s.given = append(s.given, keys[child].value)
		s.count++
		s.spend(keys[child].value, 1)
		if s.param().isNeeded() {
			s.met++
		}
	}
	return true
}

func (s *state) live(node int32) bool { return s.spent[node] < s.m.ops[s.op].keys[node].leaves }

// spend uses up a parameter, or with by = -1 gives it back. It costs one step
// for each byte of the keys that it uses up.
func (s *state) spend(param, by int32) {
	o := &s.m.ops[s.op]
	for _, n := range o.params[param].spends {
		for ; n >= 0; n = o.keys[n].parent {
			s.spent[n] += by
		}
	}
}

var (
	betweenBytes = machine.SetOf(",}")
	numberBytes  = machine.SetOf("-0123456789.e,}")
)

func (s *state) Next() machine.ByteSet {
	switch s.phase {
	case inHead:
		return s.m.heads[s.node].next
	case afterHead:
		return betweenBytes
	case inKey:
		return s.m.ops[s.op].keys[s.node].next
	case inNumber:
		return numberBytes
	}
	return machine.ByteSet{}
}

func (s *state) Complete() bool { return s.phase == closed }
func (s *state) Done() bool     { return s.phase == closed }
func (s *state) Limit() error   { return nil }
func (s *state) HasLimit() bool { return false }

func (s *state) Mark() int {
	s.marks = append(s.marks, s.place)
	return len(s.marks) - 1
}

func (s *state) Rewind(mark int) {
	old := s.marks[mark]
	for _, param := range s.given[old.count:] {
		s.spend(param, -1)
	}
	s.place, s.given, s.marks = old, s.given[:old.count], s.marks[:mark]
}

func (s *state) Clone() machine.State {
	c := *s
	c.given = append(make([]int32, 0, cap(s.given)), s.given...)
	c.spent, c.marks = slices.Clone(s.spent), slices.Clone(s.marks)
	return &c
}

func (s *state) Expected(string) (what, pointer string) {
	switch s.phase {
	case inHead:
		return machine.OneOf(s.m.heads.rests(s.node, func(int32) bool { return true })), ""
	case inKey:
		return machine.OneOf(s.m.ops[s.op].keys.rests(s.node, s.live)), ""
	case inNumber:
		pointer = "/" + jsonvalue.PointerToken(s.param().Name)
		if numbers := s.param().Numbers; numbers != nil {
			return machine.OneOf(machine.NextBytes(s)) + ", for " + numbers.String(), pointer
		}
	case closed:
		return "the end of the text", ""
	}
	return machine.OneOf(machine.NextBytes(s)), pointer
}

// param returns the parameter whose number is being read.
func (s *state) param() *param { return &s.m.ops[s.op].params[s.given[s.count-1]] }
