package lark

import (
	"cmp"

	"github.com/flangeway/flangeway/grammar/internal/notation"
	"github.com/flangeway/flangeway/internal/machine/rules"
	"github.com/flangeway/flangeway/internal/regex"
)

// fold makes one pattern of a terminal's body, or of a part of it that lies so deep.
func (p *parser) fold(e *expr, depth int) piece {
	if depth > p.Budget.Depth {
		p.TooDeep(e.offset)
	}
	if p.Err() != nil {
		return literal("")
	}
	const expected = "found %s in a terminal, expected strings, regular expressions or other terminals"
	switch {
	case e.op == opLeaf:
		return e.piece
	case e.op == opAtom, e.op == opConditional:
		p.Failf(e.offset, expected, e.name)
	case e.op != opReference:
		parts := make([]piece, len(e.parts))
		for i, part := range e.parts {
			parts[i] = p.fold(part, depth+1)
		}
		return p.apply(e, parts)
	case !isTerminal(e.name):
		p.Failf(e.offset, expected, "the rule "+e.name)
	case e.parts != nil || e.argument != nil:
		p.Failf(e.offset, "the terminal %s takes no arguments", e.name)
	case p.definitions[e.name] == nil:
		p.checkNames()
		p.Failf(e.offset, expected, "the parameter "+e.name)
	default:
		return p.foldTerminal(p.definitions[e.name], depth)
	}
	return literal("")
}

func (p *parser) foldTerminal(d *definition, depth int) piece {
	if d.folded == nil {
		if d.folding {
			p.Failf(d.offset, "the terminal %s holds itself; only a rule, named in lower case, can be recursive", d.name)
		}
		d.folding = true
		d.folded = new(p.fold(d.body, depth+1))
	}
	return *d.folded
}

// apply joins the pieces of an operator's parts.
func (p *parser) apply(e *expr, parts []piece) piece {
	switch e.op {
	case opSequence:
		return p.join(e.offset, parts, regex.Sequence)
	case opChoice:
		return p.join(e.offset, parts, regex.Choice)
	case opRepeat:
		return p.join(e.offset, parts, func(only ...*regex.Pattern) *regex.Pattern { return regex.Repeat(only[0], e.min, e.max) })
	}
	whole := piece{}
	operands := make([]*regex.Pattern, len(parts))
	for i, part := range parts {
		operands[i] = p.lazily(e.offset, part.pattern, nil)
		whole.depth = max(whole.depth, part.depth+1)
	}
	if whole.pattern = regex.And(operands...); e.op == opNot {
		whole.pattern = regex.Not(whole.pattern)
	}
	return p.bounded(e.offset, whole)
}

func (p *parser) join(offset int, parts []piece, build func(...*regex.Pattern) *regex.Pattern) (whole piece) {
	patterns := make([]*regex.Pattern, len(parts))
	for i, part := range parts {
		patterns[i] = p.asPart(offset, part.pattern)
		whole.depth = max(whole.depth, part.depth+1)
	}
	whole.pattern = build(patterns...)
	return p.bounded(offset, whole)
}

// bounded keeps a new piece within the limits.
func (p *parser) bounded(offset int, whole piece) piece {
	if p.Spend(offset, notation.PartCost); whole.depth > p.Budget.Depth {
		p.TooDeep(offset)
	}
	// Each use of a terminal in another spells it out again, so a few lines can double it many times over.
	if whole.pattern.Size() > p.Budget.Elements {
		p.Failf(offset, "%w", p.Budget.TooLarge())
	}
	if p.Err() != nil {
		return literal("")
	}
	return whole
}

func (p *parser) asPart(offset int, pattern *regex.Pattern) *regex.Pattern {
	if p.Err() == nil {
		if part, err := pattern.AsPart(p.Budget); p.check(offset, err) {
			return part
		}
	}
	return regex.Literal("")
}

func (p *parser) lazily(offset int, pattern, ahead *regex.Pattern) *regex.Pattern {
	if lazy, err := pattern.Lazily(ahead, p.Budget); p.check(offset, err) {
		return lazy
	}
	return pattern
}

// finish takes the piece that is a whole terminal, which may read so many tokens or, for 0, any number.
func (p *parser) finish(whole piece, name string, offset, budget int) rules.Expr {
	if p.Spend(offset, notation.PartCost); p.Err() != nil {
		return nil
	}
	if whole.text != "" && budget == 0 && p.commentsBefore(whole.pattern, offset) == nil {
		return rules.Literal(whole.text)
	}
	ways, err := whole.pattern.Ways(p.Budget)
	p.check(offset, err)
	name = cmp.Or(name, whole.pattern.String())
	var choice rules.Choice
	for _, way := range ways {
		terminal := rules.Pattern{Pattern: p.lazily(offset, way.Body, way.Sought).Named(name), Budget: budget}
		var body rules.Expr = rules.Literal(whole.text)
		if whole.text == "" || budget > 0 {
			if terminal.VariesInLength() {
				terminal.Word = p.word
			}
			body = terminal
		}
		choice = append(choice, p.between(offset, way, body))
		for _, c := range p.commentsBefore(terminal.Pattern, offset) {
			ending := terminal
			ending.Pattern = regex.And(terminal.Pattern, c.next).Named(name)
			choice = append(choice, rules.Sequence{c.rule, p.between(offset, way, ending)})
		}
	}
	return notation.Unwrap(choice)
}

// between puts what a terminal asks of its neighbours on either side of it.
func (p *parser) between(offset int, way regex.Way, body rules.Expr) rules.Expr {
	if way.Behind != nil {
		body = rules.Sequence{p.demand(offset, demand{behind: way.Behind}), body}
	}
	if way.Ahead != nil {
		body = rules.Sequence{body, p.demand(offset, demand{ahead: way.Ahead})}
	}
	return body
}
