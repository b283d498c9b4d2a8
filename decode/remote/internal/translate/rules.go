package translate

import (
	"github.com/flangeway/flangeway/decode/remote/internal/ebnf"
	"github.com/flangeway/flangeway/grammar"
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/earley"
	"github.com/flangeway/flangeway/internal/machine/jsonmachine"
	"github.com/flangeway/flangeway/internal/machine/rules"
	"github.com/flangeway/flangeway/internal/machine/specmachine"
	"github.com/flangeway/flangeway/internal/regex"
	"github.com/flangeway/flangeway/internal/schema"
)

// A converter turns our rules into those that an engine can be sent.
type converter struct {
	inJSON   func(ebnf.Expr) ebnf.Expr
	rules    map[*rules.Rule]*ebnf.Rule
	pending  []func() // each gives a rule its body; a long chain of rules needs no deep recursion
	patterns map[string]ebnf.Expr
	shapes   *shapes
	spellers map[jsonmachine.Options]*speller
	automata int // their states so far
	size     int // of the patterns so far
	err      error
}

// mostSize bounds the rules and the nodes of patterns that are sent.
const mostSize = 200_000

var errTooLarge = unsupportedf("written out, it has more than %d rules and characters, which is too large for a server", mostSize)

func convert(root rules.Expr, inJSON func(ebnf.Expr) ebnf.Expr) (ebnf.Expr, error) {
	c := &converter{
		inJSON: inJSON,
		rules:  map[*rules.Rule]*ebnf.Rule{}, patterns: map[string]ebnf.Expr{}, shapes: newShapes(), spellers: map[jsonmachine.Options]*speller{},
	}
	e := c.expr(root)
	for i := 0; i < len(c.pending) && c.err == nil; i++ {
		if c.pending[i](); c.size+len(c.pending) > mostSize {
			c.err = errTooLarge
		}
	}
	return e, c.err
}

// later returns a rule whose body is made in its turn.
func (c *converter) later(body func() ebnf.Expr) *ebnf.Rule {
	r := &ebnf.Rule{Body: ebnf.Nothing}
	c.pending = append(c.pending, func() { r.Body = body() })
	return r
}

func (c *converter) expr(e rules.Expr) ebnf.Expr {
	switch e := e.(type) {
	case *rules.Rule:
		if c.rules[e] == nil {
			c.rules[e] = c.later(func() ebnf.Expr { return c.expr(e.Body) })
		}
		return c.rules[e]
	case rules.Literal:
		return ebnf.Literal(string(e))
	case rules.Markup:
		return ebnf.Literal(string(e))
	case rules.Sequence:
		return ebnf.Sequence(c.exprs(e)...)
	case rules.Choice:
		return ebnf.Choice(c.exprs(e)...)
	case rules.Repeat:
		return ebnf.Repeat(c.expr(e.Part), e.Min, e.Max)
	case rules.Pattern:
		if e.Budget != 0 {
			c.err = unsupportedf("it has a budget of tokens, which neither a server nor its text can keep")
		}
		return c.pattern(e.Pattern)
	case rules.Submachine:
		return c.submachine(e.Machine)
	case rules.Token:
		if !e.Optional { // an optional one stands beside its spelling
			c.err = unsupportedf("it names tokens, and a server's text does not show them")
		}
	}
	return ebnf.Nothing
}

func (c *converter) exprs(parts []rules.Expr) []ebnf.Expr {
	all := make([]ebnf.Expr, len(parts))
	for i, part := range parts {
		all[i] = c.expr(part)
	}
	return all
}

func (c *converter) pattern(p *regex.Pattern) ebnf.Expr {
	if p.Size() == 1 && ebnf.IsPlain(p) {
		return ebnf.Widened(p)
	}
	if c.patterns[p.Key()] == nil {
		c.patterns[p.Key()] = ebnf.Shared(c.strings(p, func(e ebnf.Expr) ebnf.Expr { return e }))
	}
	return c.patterns[p.Key()]
}

// mostAutomata bounds the time that one translation spends on them, in states. Further patterns are widened.
const mostAutomata = 20 * ebnf.MostStates

// strings returns those of a pattern, exactly if that takes no large automaton. Their characters go through spell.
func (c *converter) strings(p *regex.Pattern, spell func(ebnf.Expr) ebnf.Expr) ebnf.Expr {
	if !ebnf.IsPlain(p) && c.automata < mostAutomata {
		e, states := ebnf.Automaton(p, spell)
		if c.automata += states; e != nil {
			return e
		}
	}
	if c.size += min(p.Size(), mostSize/2); c.size > mostSize {
		return ebnf.Nothing
	}
	return spell(ebnf.Widened(p))
}

// A part is the machine of some of a schema's values.
type part interface {
	Conjunction() (*jsonmachine.Machine, *schema.Conjunction)
}

func (c *converter) submachine(m machine.Machine) ebnf.Expr {
	switch m := m.(type) {
	case *jsonmachine.Machine:
		return c.json(m, m.Schema.Root)
	case part:
		return c.json(m.Conjunction())
	case *specmachine.Machine:
		g, err := grammar.GBNF(m.GBNF())
		if err == nil {
			return c.expr(machine.Of(g).Machine.(*earley.Machine).Root())
		}
		c.err = err
	default:
		c.err = unsupportedf("it has a part that only this process can follow")
	}
	return ebnf.Nothing
}
