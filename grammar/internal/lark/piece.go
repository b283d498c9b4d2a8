package lark

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/flangeway/flangeway/grammar/internal/notation"
	"github.com/flangeway/flangeway/internal/machine/rules"
	"github.com/flangeway/flangeway/internal/regex"
)

// A piece is a part of a terminal.
//
// A lazy quantifier reaches to the end of its terminal: Python takes the fewest rounds
// that let the rest match. If each round and all around it has a fixed width, that is
// the shortest match. Otherwise it depends on the order of backtracking, and is refused.
type piece struct {
	pattern  *regex.Pattern // with lazy quantifiers taken as greedy
	text     string         // if it is a plain string
	width    int            // in characters, or varying
	depth    int
	laziness laziness
	branches []piece // if it is a choice

	hasBreak bool           // it may hold a line break
	allBut   *regex.Pattern // the line breaks, if it is any one character but those
	runsTo   *regex.Pattern // the line breaks, if it ends in a greedy run of the others
}

const varying = -1

type laziness int

const (
	greedy   laziness = iota // it has no lazy quantifier
	shortest                 // it matches as little as it can
	tangled
)

func literal(text string) piece {
	return piece{pattern: regex.Literal(text), text: text, width: utf8.RuneCountInString(text), hasBreak: strings.ContainsAny(text, "\r\n")}
}

func class(ranges []regex.Range) piece {
	hasBreak := slices.ContainsFunc(ranges, func(r regex.Range) bool {
		return r.Lo <= '\n' && '\n' <= r.Hi || r.Lo <= '\r' && '\r' <= r.Hi
	})
	return piece{pattern: regex.Class(ranges, false), width: 1, hasBreak: hasBreak, allBut: lineEndOutside(ranges)}
}

// anyCase is a literal whose case is ignored.
func anyCase(text string) piece {
	leaf := literal(text)
	leaf.pattern, leaf.text = regex.AnyCase(text), ""
	return leaf
}

// join starts the piece that has some parts, within the limits.
func (p *parser) join(offset int, parts []piece, build func(...*regex.Pattern) *regex.Pattern) (joined piece) {
	patterns := make([]*regex.Pattern, len(parts))
	for i, part := range parts {
		patterns[i] = part.pattern
		joined.depth = max(joined.depth, part.depth+1)
		joined.hasBreak = joined.hasBreak || part.hasBreak
	}
	if p.Spend(offset, notation.PartCost+len(parts)); joined.depth > p.Budget.Depth {
		p.TooDeep(offset)
	}
	if p.Err() != nil {
		return literal("")
	}
	// Each use of a terminal in another spells it out again, so a few lines can double it many times over.
	if joined.pattern = build(patterns...); joined.pattern.Size() > p.Budget.Elements {
		p.Failf(offset, "%w", p.Budget.TooLarge())
	}
	return joined
}

func (p *parser) concat(offset int, parts []piece) piece {
	joined := p.join(offset, parts, regex.Sequence)
	unfixed := 0
	for _, part := range parts {
		joined.laziness, joined.runsTo = max(joined.laziness, part.laziness), part.runsTo
		if joined.width += part.width; part.width == varying {
			unfixed++
		}
	}
	if unfixed > 0 || joined.width >= rules.Unbounded {
		joined.width = varying
	}
	if unfixed > 1 && joined.laziness != greedy {
		joined.laziness = tangled
	}
	return joined
}

func (p *parser) alternate(offset int, parts []piece) piece {
	joined := p.join(offset, parts, regex.Choice)
	joined.width, joined.branches = parts[0].width, parts
	for _, part := range parts {
		if part.width != joined.width {
			joined.width = varying
		}
		if part.laziness != greedy {
			joined.laziness = tangled
		}
	}
	return joined
}

func (p *parser) repeat(offset int, part piece, lo, hi int, lazy bool) piece {
	joined := p.join(offset, []piece{part}, func(only ...*regex.Pattern) *regex.Pattern { return regex.Repeat(only[0], lo, hi) })
	joined.width = varying
	switch {
	case part.laziness != greedy, lazy && lo < hi && part.width == varying:
		joined.laziness = tangled
	case lazy && lo < hi:
		joined.laziness = shortest
	case hi == rules.Unbounded:
		joined.runsTo = part.allBut
	case lo == hi && part.width != varying && part.width < rules.Unbounded/max(lo, 1):
		joined.width = lo * part.width
	}
	return joined
}
