package earley

import (
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/rules"
)

// This file turns expressions into instructions. It writes each from its end, so that an
// instruction can name the one after it. Then what can never end is pruned, and the rules
// are sorted into groups.

// What a rule and a pattern count for among the elements, of which an instruction is one.
const ruleCost, patternCost = 8, 32

func (p *program) build(root *rules.Rule) error {
	p.code = []instruction{{op: opFail}, {op: opAccept}}
	c := compiler{
		program: p, elementsLeft: p.budget.Elements,
		ruleIDs: map[*rules.Rule]int32{}, patternIDs: map[patternKey]int32{}, submachineIDs: map[machine.Machine]int32{},
		tokenIDs: map[tokenKey]int32{}, sizer: sizer{sizes: map[*rules.Rule]int{}},
	}
	c.ruleID(root)
	for id := 0; id < len(c.rules) && c.err == nil; id++ {
		end := c.add(opReturn, failPC, int32(id))
		start := c.emit(c.rules[id].source.Body, end)
		c.rules[id].start, c.rules[id].end = start, end
	}
	if c.err != nil {
		return c.err
	}
	if err := c.prune(); err != nil {
		return err
	}
	c.findGroups()
	return nil
}

// A compiler keeps its first error, and emits nothing after it.
type compiler struct {
	*program
	sizer
	ruleIDs       map[*rules.Rule]int32
	patternIDs    map[patternKey]int32
	submachineIDs map[machine.Machine]int32
	tokenIDs      map[tokenKey]int32
	elementsLeft  int // for more elements
	err           error
}

type patternKey struct {
	pattern string
	budget  int
}

func (c *compiler) fail(err error) pc {
	if c.err == nil {
		c.err = err
	}
	return failPC
}

// spend reports whether there is room for so many more elements.
func (c *compiler) spend(elements int) bool {
	if c.err == nil && elements > c.elementsLeft {
		c.fail(c.budget.TooLarge())
	} else if c.err == nil {
		c.elementsLeft -= elements
	}
	return c.err == nil
}

func (c *compiler) add(op op, next pc, arg int32) pc {
	if !c.spend(1) {
		return failPC
	}
	c.code = append(c.code, instruction{op, next, arg})
	return pc(len(c.code) - 1)
}

func (c *compiler) ruleID(r *rules.Rule) int32 {
	id, ok := c.ruleIDs[r]
	if !ok {
		c.spend(ruleCost)
		id = int32(len(c.rules))
		c.ruleIDs[r], c.rules = id, append(c.rules, rule{source: r})
	}
	return id
}

// emit writes the code for e and then next, and returns where it starts.
func (c *compiler) emit(e rules.Expr, next pc) pc {
	if c.err != nil {
		return failPC
	}
	switch e := e.(type) {
	case *rules.Rule:
		if c.size(e, 0) <= inlinedSize {
			return c.emit(e.Body, next)
		}
		return c.add(opCall, next, c.ruleID(e))
	case rules.Literal:
		for i := len(e) - 1; i >= 0 && c.err == nil; i-- {
			next = c.add(opByte, next, int32(e[i]))
		}
		return next
	case rules.Sequence:
		for i := len(e) - 1; i >= 0; i-- {
			next = c.emit(e[i], next)
		}
		return next
	case rules.Choice:
		start := failPC
		for i := len(e) - 1; i >= 0; i-- {
			start = c.either(c.emit(e[i], next), start)
		}
		return start
	case rules.Repeat:
		return c.emitRepeat(e, next)
	case rules.Pattern:
		return c.emitPattern(e, next)
	case rules.Submachine:
		id, ok := c.submachineIDs[e.Machine]
		if !ok {
			id = int32(len(c.submachines))
			c.submachineIDs[e.Machine], c.submachines = id, append(c.submachines, newSubmachine(e.Machine))
		}
		return c.add(opSubmachine, next, id)
	case rules.Token:
		return c.emitToken(e, next)
	}
	return failPC
}

func (c *compiler) either(a, b pc) pc {
	if b == failPC {
		return a
	}
	return c.add(opSplit, a, b)
}

func (c *compiler) emitRepeat(e rules.Repeat, next pc) pc {
	if e.Max > 1 && c.size(e, 0) <= foldedSize {
		c.spend(4 * c.size(e, 0))
		return c.emitPattern(rules.Pattern{Pattern: fold(e)}, next)
	}
	part, start := e.Part, next
	if e.Min > 1 || 1 < e.Max && e.Max < rules.Unbounded {
		part = &rules.Rule{Body: part} // so that nested counts add up and do not multiply
	}
	required := e.Min
	if e.Max == rules.Unbounded {
		start = c.add(opSplit, next, failPC)
		round := c.emit(part, start)
		if c.code[start].arg = round; required > 0 {
			start, required = round, required-1
		}
	} else {
		for i := e.Min; i < e.Max && c.err == nil; i++ {
			start = c.either(c.emit(part, start), next)
		}
	}
	for ; required > 0 && c.err == nil; required-- {
		start = c.emit(part, start)
	}
	return start
}

func (c *compiler) emitPattern(e rules.Pattern, next pc) pc {
	key := patternKey{e.Key(), e.Budget}
	id, ok := c.patternIDs[key]
	if !ok {
		c.spend(patternCost)
		start, err := c.automata.Start(e.Pattern)
		if start == nil {
			return c.fail(err)
		}
		id = int32(len(c.patterns))
		c.patternIDs[key] = id
		c.patterns = append(c.patterns, pattern{start, e.String(), int32(min(e.Budget, rules.Unbounded)), e.Size() != 1})
	}
	return c.add(opPattern, next, id)
}
