package lark

import (
	"errors"
	"fmt"
	"regexp/syntax"
	"strings"

	"github.com/flangeway/flangeway/internal/machine/rules"
	"github.com/flangeway/flangeway/internal/regex"
)

// regexp reads /expression/flags.
func (p *parser) regexp() piece {
	start := p.Offset()
	for p.Next(); !p.AtEnd() && !p.Sees("/"); p.Next() {
		p.Take(`\`)
	}
	source := p.Since(start)[1:]
	closed := p.Take("/")
	flags := p.While("imslux")
	verbose := strings.Contains(flags, "x") || strings.HasPrefix(source, "(?x)")
	switch {
	case !closed || !verbose && strings.Contains(source, "\n"):
		p.Failf(start, "this regular expression is not closed on its line, expected '/'")
	case strings.Contains(flags, "l"):
		p.refuse(start, "the flag l, which depends on a locale")
	}
	translated := p.translate(source, start+1, verbose)
	if p.Err() != nil {
		return literal("")
	}

	mode := syntax.Perl
	if strings.Contains(flags, "i") {
		mode |= syntax.FoldCase
	}
	if strings.Contains(flags, "s") {
		mode |= syntax.DotNL
	}
	re, err := regex.ParseGo(translated, mode, p.Budget)
	if e, ok := errors.AsType[*syntax.Error](err); ok {
		p.Failf(start+1+max(strings.Index(source, e.Expr), 0), "in a regular expression: %s", e.Code)
		return literal("")
	} else if err != nil {
		p.Failf(start, "%w", err)
		return literal("")
	}
	return p.convert(re, start)
}

// convert recurses no deeper than package syntax lets expressions nest.
func (p *parser) convert(re *syntax.Regexp, offset int) piece {
	if p.Err() != nil {
		return literal("")
	}
	parts := make([]piece, len(re.Sub))
	for i, sub := range re.Sub {
		parts[i] = p.convert(sub, offset)
	}
	lazy := re.Flags&syntax.NonGreedy != 0
	switch re.Op {
	case syntax.OpCapture:
		return parts[0]
	case syntax.OpConcat:
		return p.concat(offset, parts)
	case syntax.OpAlternate:
		return p.alternate(offset, parts)
	case syntax.OpQuest:
		return p.repeat(offset, parts[0], 0, 1, lazy)
	case syntax.OpPlus:
		return p.repeat(offset, parts[0], 1, rules.Unbounded, lazy)
	case syntax.OpStar:
		lo, hi := countsOf(re.Sub[0])
		return p.repeat(offset, parts[0], lo, hi, lazy)
	}
	p.Spend(offset, len(re.Rune))
	return leafOf(re)
}

// Package syntax counts only to 1,000. So x{m,n} passes through it as a star on a group
// whose name holds the counts. No other group keeps its name.
const countedGroup = "%d_%d"

func countsOf(starred *syntax.Regexp) (lo, hi int) {
	if _, err := fmt.Sscanf(starred.Name, countedGroup, &lo, &hi); err != nil {
		return 0, rules.Unbounded
	}
	return lo, hi
}
