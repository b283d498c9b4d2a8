package lark

import (
	"github.com/flangeway/flangeway/grammar/internal/notation"
	"github.com/flangeway/flangeway/internal/machine/rules"
)

func (p *parser) choice() rules.Expr {
	var choice rules.Choice
	for more := true; more; more = p.TakeBar() {
		p.Spend(p.Offset(), 1)
		choice = append(choice, p.sequence())
		if p.Take("->") { // an alias only names a node of the parse tree
			p.Skip()
			p.name("an alias")
			p.Skip()
		}
	}
	return notation.Unwrap(choice)
}

func (p *parser) sequence() rules.Expr {
	var sequence rules.Sequence
	for item := p.item(); item != nil; item = p.item() {
		sequence = append(sequence, p.repeated(item))
	}
	return notation.Unwrap(sequence)
}

func (p *parser) repeated(item rules.Expr) rules.Expr {
	p.Skip()
	start := p.Offset()
	if !p.Take("~") {
		item, _ = p.Repetition(item, p.Skip)
		return item
	}
	if p.Skip(); p.seesName() || p.SeesAny(`"/(`) {
		p.refuse(start, negation)
	}
	lo := p.Number()
	hi := lo
	if p.Skip(); p.Take("..") {
		p.Skip()
		hi = p.Number()
	}
	return p.Repeat(start, item, lo, hi)
}

const negation = "the operator ~ for negation"

// item returns nil if none starts here.
func (p *parser) item() rules.Expr {
	p.Skip()
	start := p.Offset()
	switch {
	case p.Sees("("):
		return p.Group(")", p.choice)
	case p.Sees("["):
		return rules.Repeat{Part: p.Group("]", p.choice), Max: 1}
	case p.seesName():
		return p.reference()
	case p.Sees(`"`):
		return p.leaf(start, p.stringOrRange())
	case p.Sees("/"):
		return p.leaf(start, p.regexp())
	case p.Sees("<"):
		p.onlyInRules(start, "a special token")
		token := p.Token()
		token.Exclusive = token.Names != nil // as if it were special, whatever the vocabulary says
		return p.spaced(token)
	case p.Sees("%"):
		return p.spaced(p.inlineDirective())
	case p.Sees("&"):
		p.refuse(start, "the operator & for intersection")
	case p.Sees("~"):
		p.refuse(start, negation)
	case p.Sees("@"):
		p.refuse(start, "a reference to another grammar with @")
	}
	return nil
}

func (p *parser) reference() rules.Expr {
	start := p.Offset()
	name := p.name("a name")
	switch p.Skip(); {
	case p.Sees("::"):
		p.refuse(start, "a parametric rule")
	case p.seesArguments():
		p.refuse(start, "a template")
	case isTerminal(name):
		return p.spaced(p.names.Use(name, start))
	}
	p.onlyInRules(start, "the rule "+name)
	return p.names.Use(name, start)
}

// seesArguments tells the braces of a template from those of a count.
func (p *parser) seesArguments() bool {
	defer p.Seek(p.Offset())
	if !p.Take("{") {
		return false
	}
	p.Skip()
	return p.seesName() || p.SeesAny(`"/`)
}

// leaf is a terminal of its own in a rule. In a terminal it waits to be folded.
func (p *parser) leaf(start int, leaf piece) rules.Expr {
	switch {
	case p.inTerminal:
		p.leaves[leaf.pattern] = leaf
		return rules.Pattern{Pattern: leaf.pattern}
	case leaf.hasBreak && p.gap != nil: // it may end a comment that is yet to be read
		return p.spaced(p.terminalOf(leaf, &rules.Rule{Name: p.Since(start), Offset: start}))
	}
	return p.spaced(p.finish(leaf, p.Since(start), start))
}

// spaced lets ignored text follow a terminal in a rule.
func (p *parser) spaced(terminal rules.Expr) rules.Expr {
	if p.inTerminal || p.gap == nil {
		return terminal
	}
	return rules.Sequence{terminal, p.gap}
}

func (p *parser) onlyInRules(offset int, what string) {
	if p.inTerminal {
		p.Failf(offset, "found %s in a terminal, expected strings, regular expressions or other terminals", what)
	}
}
