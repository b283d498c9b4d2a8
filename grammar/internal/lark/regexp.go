package lark

import (
	"errors"
	"strings"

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
	}
	if p.Err() != nil {
		return literal("")
	}
	// As in llguidance, /^a$/ is /a/.
	return piece{pattern: tree.Unanchored().Pattern().Named(p.Since(start))}
}
