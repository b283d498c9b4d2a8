package lark

import (
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/flangeway/flangeway/grammar/internal/notation"
	"github.com/flangeway/flangeway/internal/regex"
)

// regexp reads /expression/flags.
func (p *parser) regexp() piece {
	start := p.Offset()
	tree := p.regexpTree()
	if p.Err() != nil {
		return literal("")
	}
	return p.convert(tree, start)
}

// regexpTree reads the same, and leaves it as it was parsed. The tree is void after a failure.
func (p *parser) regexpTree() regex.Tree {
	start := p.Offset()
	for p.Next(); !p.AtEnd() && !p.Sees("/"); p.Next() {
		p.Take(`\`)
	}
	source := p.Since(start)[1:]
	closed := p.Take("/")
	flags := p.While("imslux")
	verbose := strings.Contains(flags, "x") || strings.HasPrefix(source, "(?x")
	switch {
	case !closed || !verbose && strings.Contains(source, "\n"):
		p.Failf(start, "this regular expression is not closed on its line, expected '/'")
	case strings.Contains(flags, "l"):
		p.refuse(start, "the flag l, which depends on a locale")
	}
	tree, err := regex.Parse(source, regex.Python, flags, p.Budget)
	if e, ok := errors.AsType[*regex.Error](err); ok {
		p.Failf(start+1+e.Offset, "in a regular expression: %w", e.Err)
		return tree
	}
	// As in llguidance, /^a$/ is /a/.
	return tree.Unanchored()
}

// convert recurses no deeper than the expression nests.
func (p *parser) convert(tree regex.Tree, offset int) piece {
	if p.Spend(offset, notation.PartCost); p.Err() != nil {
		return literal("")
	}
	switch tree.Op() {
	case regex.OpClass:
		return class(tree.Chars())
	case regex.OpSequence:
		return p.concat(offset, p.convertRow(tree.Parts(), offset))
	case regex.OpChoice:
		var branches []piece
		for _, branch := range tree.Parts() {
			branches = append(branches, p.convert(branch, offset))
		}
		return p.alternate(offset, branches)
	case regex.OpRepeat:
		lo, hi, lazy := tree.Counts()
		return p.repeat(offset, p.convert(tree.Parts()[0], offset), lo, hi, lazy)
	}
	return piece{pattern: tree.Pattern()} // an assertion, which has no width
}

// convertRow converts the parts of a sequence, and makes one piece of each run of plain characters.
func (p *parser) convertRow(parts []regex.Tree, offset int) (row []piece) {
	for len(parts) > 0 {
		var text []byte
		for ; len(parts) > 0 && isOneChar(parts[0]); parts = parts[1:] {
			text = utf8.AppendRune(text, parts[0].Chars()[0].Lo)
		}
		if text != nil {
			row = append(row, literal(string(text)))
		}
		if len(parts) > 0 {
			row, parts = append(row, p.convert(parts[0], offset)), parts[1:]
		}
	}
	return row
}

func isOneChar(tree regex.Tree) bool {
	chars := tree.Chars()
	return len(chars) == 1 && chars[0].Lo == chars[0].Hi && utf8.ValidRune(chars[0].Lo)
}
