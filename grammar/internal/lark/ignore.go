package lark

import (
	"slices"
	"unicode"

	"github.com/flangeway/flangeway/grammar/internal/notation"
	"github.com/flangeway/flangeway/internal/machine/rules"
	"github.com/flangeway/flangeway/internal/regex"
)

// A lineComment is ignored text that runs to the end of its line. In a gap it could stop
// anywhere, and the rest of the line would pass for code. So it stands only at the end of
// the text, and before a terminal, ignored or not, that starts with a line break.
type lineComment struct {
	rule *rules.Rule
	next *regex.Pattern // the texts that start with a character that ends it
}

// fillGap gives the gap its body, and sets the line comments apart.
func (p *parser) fillGap() {
	var others rules.Choice
	for _, directive := range p.ignored {
		for _, branch := range p.alternatives(p.fold(directive, directive.Offset, 0), directive.Offset) {
			rule := p.terminalOf(branch, &rules.Rule{Name: "ignored text", Offset: directive.Offset})
			if branch.runsTo == nil {
				others = append(others, rule)
			} else {
				p.comments = append(p.comments, lineComment{rule, regex.Sequence(branch.runsTo, regex.Anything)})
			}
		}
	}
	p.gap.Body = rules.Repeat{Part: notation.Unwrap(others), Max: rules.Unbounded}
}

// alternatives takes choices apart, however they nest.
func (p *parser) alternatives(whole piece, offset int) (all []piece) {
	if p.Spend(offset, notation.PartCost); whole.branches == nil || p.Err() != nil {
		return []piece{whole}
	}
	for _, branch := range whole.branches {
		all = append(all, p.alternatives(branch, offset)...)
	}
	return all
}

// afterComments returns the ways for a terminal to end a line comment.
func (p *parser) afterComments(terminal *regex.Pattern, name string, offset int) (ways rules.Choice) {
	for _, c := range p.comments {
		if p.Spend(offset, 4*notation.PartCost); p.Err() != nil {
			break
		}
		ways = append(ways, rules.Sequence{c.rule, rules.Pattern{Pattern: regex.And(terminal, c.next).Named(name)}})
	}
	return ways
}

// surround adds the ignored text at the start and the end of the whole text.
func (p *parser) surround(start rules.Expr) rules.Expr {
	last := rules.Choice{rules.Sequence{}}
	for _, c := range p.comments {
		last = append(last, c.rule)
	}
	return rules.Sequence{p.gap, start, notation.Unwrap(last)}
}

var (
	allButLineFeed  = []regex.Range{{Lo: 0, Hi: '\n' - 1}, {Lo: '\n' + 1, Hi: unicode.MaxRune}}
	allButLineBreak = []regex.Range{{Lo: 0, Hi: '\n' - 1}, {Lo: '\n' + 1, Hi: '\r' - 1}, {Lo: '\r' + 1, Hi: unicode.MaxRune}}
)

// lineEndOutside returns the characters that a class lacks, if they are just those that
// end a line, and otherwise nil.
func lineEndOutside(class []regex.Range) *regex.Pattern {
	if slices.Equal(class, allButLineFeed) || slices.Equal(class, allButLineBreak) {
		return regex.Class(class, true)
	}
	return nil
}
