package lark

import (
	"fmt"
	"slices"

	"github.com/flangeway/flangeway/grammar/internal/notation"
	"github.com/flangeway/flangeway/internal/machine/rules"
)

// This file builds the rules that the start leads to. A template or a parametric rule is built
// once for each set of arguments that it gets, so the machine knows nothing of either.

// An instance is a definition with its arguments.
type instance struct {
	*definition
	actuals []*rules.Rule // one for each of the formals
	value   uint64        // of the parameter
	rule    *rules.Rule
}

type instanceKey struct {
	*definition
	actuals string
	value   uint64
}

// build returns the rule "start", or nil after a failure.
func (p *parser) build() rules.Expr {
	for _, d := range slices.Concat(p.terminals, p.ignored) {
		p.foldTerminal(d, 0)
	}
	if p.checkNames(); p.Err() != nil {
		return nil
	}
	p.buildGap()
	start := p.use(&expr{op: opReference, name: "start", offset: p.definitions["start"].offset}, instance{definition: &definition{}})
	for len(p.unbuilt) > 0 && p.Err() == nil {
		in := p.unbuilt[0]
		p.unbuilt = p.unbuilt[1:]
		if in.capture != "" || in.stopCapture != "" {
			in.rule.Capture = &rules.Capture{Name: in.capture, StopName: in.stopCapture}
		}
		if in.isLexeme() {
			p.lexemeRule(in.definition, in.rule)
		} else {
			p.SetBody(in.rule, p.buildExpr(in.body, in))
		}
	}
	return start
}

func (p *parser) checkNames() {
	if rule := p.names.Undefined(); rule != nil && common[rule.Name] != "" {
		p.Failf(rule.Offset, "%q is not defined; add %%import common.%[1]s", rule.Name)
	}
	p.names.Root("start")
}

func (p *parser) buildExpr(e *expr, in instance) rules.Expr {
	if p.Spend(e.offset, 1); p.Err() != nil {
		return nil
	}
	switch e.op {
	case opAtom:
		return p.spaced(e.built)
	case opReference:
		if isTerminal(e.name) && !slices.Contains(in.formals, e.name) {
			return p.use(e, in).Body
		}
		return p.use(e, in)
	case opSequence:
		return notation.Unwrap(rules.Sequence(p.buildParts(e, in)))
	case opChoice:
		return notation.Unwrap(rules.Choice(p.buildParts(e, in)))
	case opRepeat:
		return rules.Repeat{Part: p.buildExpr(e.parts[0], in), Min: e.min, Max: e.max}
	case opConditional:
		if !p.counts(e, in) {
			return rules.Choice{}
		}
		return p.buildExpr(e.parts[0], in)
	}
	if e.isEmptyString() { // It is no terminal, and has no gap.
		return rules.Sequence{}
	}
	return p.anonymous(e).Body
}

func (p *parser) buildParts(e *expr, in instance) (parts []rules.Expr) {
	for _, part := range e.parts {
		if e.op != opChoice || p.counts(part, in) {
			parts = append(parts, p.buildExpr(part, in))
		}
	}
	return parts
}

// counts reports whether an alternative has no condition, or one that holds.
func (p *parser) counts(e *expr, in instance) bool {
	if e.op != opConditional {
		return true
	}
	p.Spend(e.offset, e.cost)
	return e.holds(in.value)
}

// use returns the rule that a reference stands for.
func (p *parser) use(e *expr, in instance) *rules.Rule {
	d := p.definitions[e.name]
	formal := slices.Index(in.formals, e.name)
	if formal >= 0 {
		d = &definition{}
	}
	switch {
	case len(e.parts) != len(d.formals):
		p.Failf(e.offset, "%s takes %d arguments in braces, and is given %d", e.name, len(d.formals), len(e.parts))
	case d.parametric && e.argument == nil:
		p.Failf(e.offset, "%s is parametric, and needs a value, as in %[1]s::0", e.name)
	case !d.parametric && e.argument != nil:
		p.Failf(e.offset, "%s is given a value, and is not defined as %[1]s::_", e.name)
	case formal >= 0:
		return in.actuals[formal]
	case isTerminal(e.name):
		return p.lexeme(d)
	}
	callee := instance{definition: d}
	var actuals []byte
	for _, part := range e.parts {
		actual := p.actual(part, in)
		callee.actuals, actuals = append(callee.actuals, actual), fmt.Appendf(actuals, "%p", actual)
	}
	if e.argument != nil {
		callee.value = e.argument(in.value)
	}
	return p.instantiate(instanceKey{d, string(actuals), callee.value}, callee)
}

// actual builds the argument of a template. One that is written alike gives the same rule each
// time, or a template that uses itself would never be done.
func (p *parser) actual(e *expr, in instance) *rules.Rule {
	switch e.op {
	case opReference:
		return p.use(e, in)
	case opLeaf:
		return p.anonymous(e)
	}
	return &rules.Rule{Body: p.buildExpr(e, in)}
}

func (p *parser) instantiate(key instanceKey, in instance) *rules.Rule {
	if p.instances[key] == nil {
		in.rule = &rules.Rule{Name: in.name, Offset: in.offset}
		if in.parametric {
			in.rule.Name = "" // That it matches nothing for some value is no mistake.
		}
		if p.Budget.Count(2*notation.PartCost) != nil && (in.parametric || in.formals != nil) {
			p.Failf(in.offset, "%s gets too many different arguments: %w", in.name, p.Budget.TooLarge())
		}
		p.instances[key], p.unbuilt = in.rule, append(p.unbuilt, in)
	}
	return p.instances[key]
}

// lexeme returns a terminal as rules use it, with the gap after it.
func (p *parser) lexeme(d *definition) *rules.Rule {
	if p.lexemes[d.body] == nil {
		named := &rules.Rule{Name: d.name, Offset: d.offset, Body: p.finish(*d.folded, d.name, d.offset, 0)}
		p.lexemes[d.body] = &rules.Rule{Body: p.spaced(named)}
	}
	return p.lexemes[d.body]
}

// anonymous is lexeme for a terminal that is written out in a rule.
func (p *parser) anonymous(e *expr) *rules.Rule {
	if p.lexemes[e] == nil {
		p.lexemes[e] = &rules.Rule{Body: p.spaced(p.finish(p.fold(e, 0), e.name, e.offset, 0))}
	}
	return p.lexemes[e]
}

// spaced lets ignored text follow a terminal in a rule.
func (p *parser) spaced(terminal rules.Expr) rules.Expr {
	if p.gap == nil {
		return terminal
	}
	return rules.Sequence{terminal, p.gap}
}
