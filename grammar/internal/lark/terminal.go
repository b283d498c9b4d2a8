package lark

import (
	"github.com/flangeway/flangeway/grammar/internal/notation"
	"github.com/flangeway/flangeway/internal/machine/rules"
	"github.com/flangeway/flangeway/internal/regex"
)

// terminalOf makes a terminal of a piece that needs no folding.
func (p *parser) terminalOf(whole piece, rule *rules.Rule) *rules.Rule {
	p.terminals, p.folded[rule] = append(p.terminals, rule), &whole
	return rule
}

// finishTerminals replaces the body of each terminal with what it folds into.
func (p *parser) finishTerminals() {
	for _, rule := range p.terminals {
		rule.Body = p.finish(p.fold(rule, rule.Offset, 0), rule.Name, rule.Offset)
	}
}

// fold takes a part of the terminal that is defined at an offset.
func (p *parser) fold(e rules.Expr, offset, depth int) piece {
	if depth > p.Budget.Depth {
		p.TooDeep(offset)
	}
	if p.Err() != nil {
		return literal("")
	}
	foldAll := func(parts []rules.Expr) (pieces []piece) {
		for _, part := range parts {
			pieces = append(pieces, p.fold(part, offset, depth+1))
		}
		return pieces
	}
	switch e := e.(type) {
	case *rules.Rule:
		return p.foldTerminal(e, depth)
	case rules.Sequence:
		return p.concat(offset, foldAll(e))
	case rules.Choice:
		return p.alternate(offset, foldAll(e))
	case rules.Repeat:
		return p.repeat(offset, p.fold(e.Part, offset, depth+1), e.Min, e.Max, false)
	}
	return p.leaves[e.(rules.Pattern).Pattern]
}

func (p *parser) foldTerminal(rule *rules.Rule, depth int) piece {
	if done, begun := p.folded[rule]; done != nil {
		return *done
	} else if begun {
		p.Failf(rule.Offset, "the terminal %s holds itself; only a rule, named in lower case, can be recursive", rule.Name)
	}
	p.folded[rule] = nil
	whole := p.fold(rule.Body, rule.Offset, depth+1)
	p.folded[rule] = &whole
	return whole
}

// finish takes the piece that is a whole terminal.
func (p *parser) finish(whole piece, name string, offset int) rules.Expr {
	if p.Spend(offset, notation.PartCost); p.Err() != nil {
		return nil
	}
	pattern := whole.pattern
	if ways, err := pattern.Ways(p.Budget); err != nil {
		p.Failf(offset, "%w", err)
	} else if len(ways) != 1 || ways[0].Body != pattern {
		p.refuse(offset, "an assertion in "+name+" that looks beyond the terminal")
	}
	switch whole.laziness {
	case shortest:
		pattern = regex.Shortest(pattern)
	case tangled:
		return p.finishBranches(whole, name, offset)
	}
	ways := rules.Choice{rules.Pattern{Pattern: pattern.Named(name)}}
	if whole.text != "" {
		ways[0] = rules.Literal(whole.text)
	}
	if whole.hasBreak {
		ways = append(ways, p.afterComments(pattern, name, offset)...)
	}
	return notation.Unwrap(ways)
}

// finishBranches takes a choice in which each lazy quantifier has a branch to itself.
func (p *parser) finishBranches(whole piece, name string, offset int) (choice rules.Choice) {
	if whole.branches == nil {
		p.refuse(offset, "a lazy quantifier in "+name+", where more than its own count varies in length")
	}
	for _, branch := range whole.branches {
		choice = append(choice, p.finish(branch, name, offset))
	}
	return choice
}
