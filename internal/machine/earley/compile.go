package earley

import (
	"strings"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/rules"
)

// This file turns expressions into instructions. It writes each from its end, so that an
// instruction can name the one after it. Then what can never end is pruned, and the rules
// are sorted into groups.

// What things count for against the limit on elements, of which an instruction is one.
const (
	ruleCost       = 8
	patternCost    = 32
	foldedNodeCost = 4
)

func (p *program) build(m *machine.Meter, root *rules.Rule) error {
	p.code = []instruction{{op: opFail}, {op: opAccept}}
	c := compiler{
		program: p, meter: m, elementsLeft: p.budget.Elements,
		ruleIDs: map[*rules.Rule]int32{}, patternIDs: map[patternKey]int32{}, submachineIDs: map[machine.Machine]int32{},
		tokenIDs: map[tokenKey]int32{}, sizer: sizer{map[*rules.Rule]int{}, p.forCaptures},
	}
	c.ruleID(root)
	// The list grows as calls of new rules are emitted.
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
	meter         *machine.Meter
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
	word    *rules.Word
}

func (c *compiler) fail(err error) pc {
	if c.err == nil {
		c.err = err
	}
	return failPC
}

// spend takes room for so many more elements, and reports whether there was enough.
func (c *compiler) spend(elements int) bool {
	if c.err != nil {
		return false
	}
	if elements > c.elementsLeft {
		c.fail(c.budget.TooLarge())
		return false
	}
	c.elementsLeft -= elements
	return true
}

func (c *compiler) add(op op, next pc, arg int32) pc {
	if !c.spend(1) {
		return failPC
	}
	c.code = append(c.code, instruction{op, next, arg})
	return pc(len(c.code) - 1)
}

// ruleID returns the number of a rule. A new one joins the list that build works through.
func (c *compiler) ruleID(r *rules.Rule) int32 {
	id, ok := c.ruleIDs[r]
	if !ok {
		c.spend(ruleCost)
		id = int32(len(c.rules))
		c.ruleIDs[r] = id
		c.rules = append(c.rules, rule{source: r})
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
		if word, _ := e.Body.(rules.Pattern); word.Word != nil && !c.keeps(e) || c.size(e, 0) <= inlinedSize {
			return c.emit(e.Body, next)
		}
		return c.add(opCall, next, c.ruleID(e))
	case rules.Literal:
		for i := len(e) - 1; i >= 0 && c.err == nil; i-- {
			next = c.add(opByte, next, int32(e[i]))
		}
		return next
	case rules.Markup:
		return c.emitMarkup(string(e), next)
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
			c.submachineIDs[e.Machine] = id
			c.submachines = append(c.submachines, newSubmachine(e.Machine))
			c.noteMarker(e.Machine)
		}
		return c.add(opSubmachine, next, id)
	case rules.Token:
		return c.emitToken(e, next)
	}
	return failPC
}

// either returns code that goes on at both a and b. A choice starts out with failPC for b.
func (c *compiler) either(a, b pc) pc {
	if b == failPC {
		return a
	}
	return c.add(opSplit, a, b)
}

// emitRepeat folds a repeat into a pattern if it can. Otherwise it writes the optional
// rounds, as a loop or as copies, and before them a copy for each required one.
func (c *compiler) emitRepeat(e rules.Repeat, next pc) pc {
	if e.Max > 1 && c.size(e, 0) <= foldedSize {
		c.spend(foldedNodeCost * c.size(e, 0))
		return c.emitPattern(rules.Pattern{Pattern: fold(e)}, next)
	}
	part := e.Part
	start := next
	if copied := e.Min > 1 || 1 < e.Max && e.Max < rules.Unbounded; copied {
		// Each copy is then one call, so that nested counts add up and do not multiply.
		part = &rules.Rule{Body: part}
	}
	required := e.Min
	if e.Max == rules.Unbounded {
		// The split and the loop's body name each other, so the split is patched.
		start = c.add(opSplit, next, failPC)
		body := c.emit(part, start)
		c.code[start].arg = body
		if required > 0 {
			// Entering the loop at its body makes that one of the required rounds.
			start = body
			required--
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
	key := patternKey{e.Key(), e.Budget, e.Word}
	id, ok := c.patternIDs[key]
	if !ok {
		c.spend(patternCost)
		start := c.automata.Start(c.meter, e.Pattern)
		if start == nil {
			return c.fail(c.meter.Err()) // without an error the pattern is empty, and is pruned
		}
		if e.Word != nil && !strings.Contains(c.separators, e.Word.Separators[:1]) {
			c.separators += e.Word.Separators[:1]
		}
		id = int32(len(c.patterns))
		c.patternIDs[key] = id
		c.patterns = append(c.patterns, pattern{source: e.Pattern, start: start, budget: int32(min(e.Budget, rules.Unbounded)), word: e.Word})
	}
	return c.add(opPattern, next, id)
}
