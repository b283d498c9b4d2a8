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

// buildGap makes the gap, and sets the line comments apart.
func (p *parser) buildGap() {
	if p.ignored == nil {
		return
	}
	// Ignored text may end a comment too, so no part of it is finished before all comments are known.
	var parts []*rules.Rule
	var patterns, others []*regex.Pattern
	var choice rules.Choice
	for _, d := range p.ignored {
		for _, pattern := range p.alternatives(d.folded.pattern, d.offset) {
			rule := &rules.Rule{Name: "ignored text", Offset: d.offset}
			parts, patterns = append(parts, rule), append(patterns, pattern)
			if lineEnd := runsTo(pattern); lineEnd != nil {
				rule.Ignored = true
				p.comments = append(p.comments, lineComment{rule, regex.Sequence(lineEnd, regex.Anything)})
			} else {
				choice, others = append(choice, rule), append(others, pattern)
			}
		}
	}
	for i, rule := range parts {
		rule.Body = p.finish(piece{pattern: patterns[i]}, rule.Name, rule.Offset, 0)
	}
	gap := rules.Repeat{Part: notation.Unwrap(choice), Max: rules.Unbounded}
	if p.options.ignoresOnce {
		gap.Max = 1
	}
	p.gap = &rules.Rule{Body: gap, Ignored: true}
	if separators := p.separators(others); separators != "" {
		p.word = &rules.Word{Separators: separators}
	}
}

// separators returns the ASCII characters that are ignored by themselves, the likeliest first.
func (p *parser) separators(ignored []*regex.Pattern) (separators string) {
	const candidates = " \n\t\r,;_-.:|!\"#$%&'()*+/<=>?@[\\]^`{}~"
	// One that looks at its neighbours cannot stand after just any word.
	ignored = slices.DeleteFunc(ignored, (*regex.Pattern).SeesNeighbours)
	m := &p.Budget.Compiling
	if start := regex.NewPool(p.Budget).Start(m, regex.Or(ignored...)); start != nil {
		for _, r := range candidates {
			if next := start.Next(m, r); next != nil && next.Matches() {
				separators += string(r)
			}
		}
	}
	p.check(p.ignored[0].offset, m.Err())
	return separators
}

// alternatives takes choices apart, however they nest.
func (p *parser) alternatives(whole *regex.Pattern, offset int) (all []*regex.Pattern) {
	tree, ok := whole.Tree()
	if p.Spend(offset, notation.PartCost); !ok || tree.Op() != regex.OpChoice || p.Err() != nil {
		return []*regex.Pattern{whole}
	}
	p.Spend(offset, whole.Size())
	for _, branch := range tree.Parts() {
		all = append(all, p.alternatives(branch.Pattern(), offset)...)
	}
	return all
}

// commentsBefore returns the line comments that a terminal may be able to end.
func (p *parser) commentsBefore(terminal *regex.Pattern, offset int) []lineComment {
	if p.comments == nil {
		return nil
	}
	p.Spend(offset, terminal.Size())
	if bytes := terminal.Bytes(); !bytes.Has('\n') && !bytes.Has('\r') {
		return nil
	}
	if p.Spend(offset, 4*notation.PartCost*len(p.comments)); p.Err() != nil {
		return nil
	}
	return p.comments
}

// surround adds the ignored text at the start and the end of the whole text.
func (p *parser) surround(start rules.Expr) rules.Expr {
	if p.gap == nil {
		return start
	}
	last := rules.Choice{rules.Sequence{}}
	for _, c := range p.comments {
		last = append(last, c.rule)
	}
	if !p.options.leadingGap {
		return rules.Sequence{start, notation.Unwrap(last)}
	}
	return rules.Sequence{p.gap, start, notation.Unwrap(last)}
}

var (
	allButLineFeed  = []regex.Range{{Lo: 0, Hi: '\n' - 1}, {Lo: '\n' + 1, Hi: unicode.MaxRune}}
	allButLineBreak = []regex.Range{{Lo: 0, Hi: '\n' - 1}, {Lo: '\n' + 1, Hi: '\r' - 1}, {Lo: '\r' + 1, Hi: unicode.MaxRune}}
)

// runsTo returns the line breaks if a pattern ends in a run of all other characters, and otherwise nil.
func runsTo(pattern *regex.Pattern) *regex.Pattern {
	last, ok := pattern.Tree()
	if !ok {
		return nil
	}
	for last.Op() == regex.OpSequence && len(last.Parts()) > 0 {
		parts := last.Parts()
		last = parts[len(parts)-1]
	}
	if _, hi, _ := last.Counts(); last.Op() != regex.OpRepeat || hi != regex.Unbounded {
		return nil
	}
	if class := last.Parts()[0].Chars(); slices.Equal(class, allButLineFeed) || slices.Equal(class, allButLineBreak) {
		return regex.Class(class, true)
	}
	return nil
}
