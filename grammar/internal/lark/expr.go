package lark

import (
	"slices"

	"github.com/flangeway/flangeway/grammar/internal/notation"
	"github.com/flangeway/flangeway/internal/machine/rules"
)

// exprCost is what a part of the syntax tree counts for among a grammar's elements. A leaf is paid for by its text.
const exprCost = 3

// bytesPerElement is how much of a condition can be evaluated for the price of one element.
const bytesPerElement = 64

func (p *parser) choice() *expr {
	start := p.Offset()
	var parts []*expr
	for more := true; more; more = p.TakeBar() {
		parts = append(parts, p.alternative())
	}
	return joined(opChoice, start, parts)
}

func (p *parser) alternative() *expr {
	p.Skip()
	start := p.Offset()
	var parts []*expr
	for more := true; more; more = p.Take("&") {
		parts = append(parts, p.sequence())
	}
	e := joined(opAnd, start, parts)
	if p.Take("->") { // an alias only names a node of the parse tree
		p.Skip()
		p.name("an alias")
		p.Skip()
	}
	if start := p.Offset(); p.Take("%if") {
		p.needParameter(start)
		e = &expr{op: opConditional, offset: start, name: "%if", parts: []*expr{e}, holds: p.condition()}
		e.cost = 1 + (p.Offset()-start)/bytesPerElement
		p.Skip()
	}
	return e
}

func (p *parser) sequence() *expr {
	start := p.Offset()
	var parts []*expr
	for item := p.item(); item != nil; item = p.item() {
		parts = append(parts, p.repeated(item))
	}
	if len(parts) != 1 {
		p.Spend(start, exprCost)
	}
	return joined(opSequence, start, parts)
}

func (p *parser) repeated(item *expr) *expr {
	p.Skip()
	start := p.Offset()
	counts, ok := p.Repetition(nil, p.Skip)
	if !ok {
		counts, ok = p.tildeCounts()
	}
	if !ok {
		return item
	}
	p.Spend(start, exprCost)
	repeat := counts.(rules.Repeat)
	return &expr{op: opRepeat, offset: start, parts: []*expr{item}, min: repeat.Min, max: repeat.Max}
}

// tildeCounts reads ~ n or ~ m..n. Before anything but a number, the tilde is a negation.
func (p *parser) tildeCounts() (counts rules.Expr, ok bool) {
	start := p.Offset()
	if !p.Take("~") {
		return nil, false
	}
	if p.Skip(); !p.SeesAny(notation.Digits) {
		p.Seek(start)
		return nil, false
	}
	lo := p.Number()
	hi := lo
	if p.Skip(); p.Take("..") {
		p.Skip()
		hi = p.Number()
	}
	return p.Repeat(start, nil, lo, hi), true
}

// item returns nil if none starts here.
func (p *parser) item() *expr {
	p.Skip()
	start := p.Offset()
	if !p.Take("~") {
		return p.primary()
	}
	p.Skip()
	negated := p.needed(p.primary(), "a terminal to negate")
	return &expr{op: opNot, offset: start, parts: []*expr{negated}}
}

// needed reports an expr that is missing, and never returns nil.
func (p *parser) needed(e *expr, what string) *expr {
	if e == nil {
		p.Expected(what)
		return &expr{op: opSequence}
	}
	return e
}

// primary is item without a negation.
func (p *parser) primary() (e *expr) {
	start := p.Offset()
	switch {
	case p.Sees("("):
		p.group(")", func() { e = p.choice() })
	case p.Sees("["):
		p.group("]", func() { e = &expr{op: opRepeat, offset: start, parts: []*expr{p.choice()}, max: 1} })
	case p.seesName():
		return p.reference()
	case p.Sees(`"`):
		return p.leaf(start, p.stringOrRange())
	case p.Sees("/"):
		return p.leaf(start, p.regexp())
	case p.Sees("<"):
		p.Spend(start, exprCost)
		token := p.Token()
		token.Exclusive = token.Names != nil // as if it were special, whatever the vocabulary says
		return &expr{op: opAtom, offset: start, name: "a special token", built: token}
	case p.Sees("%") && !p.Sees("%if"):
		return p.inlineDirective()
	case p.Sees("@"):
		p.refuse(start, "a reference to another grammar with @; write it in its place with %json or %lark")
	}
	return e
}

func (p *parser) group(closing string, inside func()) {
	p.Group(closing, func() rules.Expr {
		inside()
		return nil
	})
}

func (p *parser) leaf(start int, leaf piece) *expr {
	return &expr{op: opLeaf, offset: start, name: p.Since(start), piece: leaf}
}

func (p *parser) reference() *expr {
	e := &expr{op: opReference, offset: p.Offset()}
	e.name = p.name("a name")
	p.Spend(e.offset, exprCost)
	if p.within == nil || !slices.Contains(p.within.formals, e.name) {
		p.names.Use(e.name, e.offset)
	}
	if p.Skip(); p.seesArguments() {
		p.list("}", func() { e.parts = append(e.parts, p.choice()) })
	}
	if p.Take("::") {
		e.argument = p.operation()
	}
	return e
}

// seesArguments tells the braces of a template from those of a count.
func (p *parser) seesArguments() bool {
	defer p.Seek(p.Offset())
	if !p.Take("{") {
		return false
	}
	p.Skip()
	return p.seesName() || p.SeesAny(`"/([<%`)
}
