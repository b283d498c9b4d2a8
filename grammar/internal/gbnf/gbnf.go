// Package gbnf reads the grammar notation of llama.cpp.
package gbnf

import (
	"strings"

	"github.com/flangeway/flangeway/grammar/internal/notation"
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/rules"
	"github.com/flangeway/flangeway/internal/regex"
)

// Parse returns a grammar's rule "root". An error is a [*rules.Error].
func Parse(source string, budget *machine.Budget) (*rules.Rule, error) {
	s := notation.NewScanner(source, budget)
	p := &parser{Scanner: s, names: notation.NewNames(s)}
	s.Aside = p.comment
	for p.SkipLines(); !p.AtEnd(); p.SkipLines() {
		p.definition()
	}
	root := p.names.Root("root")
	if err := p.Err(); err != nil {
		return nil, p.withHint(err)
	}
	return root, nil
}

type parser struct {
	*notation.Scanner
	names *notation.Names
	spill *opening // of the first string or class that spans lines
}

var anyChar = rules.Pattern{Pattern: regex.Class(nil, true)}

const anItem = "a name, a string, a class, a token or '('"

func (p *parser) definition() {
	start := p.Offset()
	name := p.While(notation.NameChars)
	if name == "" {
		p.Expected("a rule's name")
	}
	p.Skip()
	p.Need("::=")
	p.SetBody(p.names.Define(name, start), p.choice())
	if p.Sees("::=") {
		p.Expected("each rule on a line of its own")
	} else if !p.AtLineEnd() {
		p.Expected(anItem)
	}
}

func (p *parser) choice() rules.Expr {
	var choice rules.Choice
	for more := true; more; more = p.TakeBar() {
		p.Spend(p.Offset(), 1)
		p.skipToAlternative()
		choice = append(choice, p.sequence())
	}
	return notation.Unwrap(choice)
}

// skipToAlternative crosses lines, unless the next one starts a rule and so leaves this
// alternative empty.
func (p *parser) skipToAlternative() {
	p.Skip()
	start := p.Offset()
	if p.SkipLines(); p.seesDefinition() {
		p.Seek(start)
	}
}

func (p *parser) seesDefinition() bool {
	rest := strings.TrimLeft(p.Rest(), notation.NameChars)
	return strings.HasPrefix(strings.TrimLeft(rest, " \t"), "::=")
}

func (p *parser) sequence() rules.Expr {
	var sequence rules.Sequence
	for item := p.item(); item != nil; item = p.item() {
		for more := true; more; {
			p.Skip()
			item, more = p.Repetition(item, p.Skip)
		}
		sequence = append(sequence, item)
	}
	return notation.Unwrap(sequence)
}

// item returns nil if none starts here.
func (p *parser) item() rules.Expr {
	start := p.Offset()
	switch {
	case p.Sees(`"`):
		return p.literal()
	case p.Sees("["):
		return p.class()
	case p.Take("."):
		return anyChar
	case p.Sees("("):
		return p.Group(")", p.choice)
	case p.SeesAny("<!"):
		return p.token()
	case p.SeesAny(notation.NameChars):
		return p.names.Use(p.While(notation.NameChars), start)
	}
	return nil
}

func (p *parser) token() rules.Expr {
	negated := p.Take("!")
	start := p.Offset()
	token := p.Token()
	if token.Except {
		p.Failf(start+len("<["), "found Lark's way to exclude tokens, expected ids, as in !<[7]>")
	}
	token.Except = negated
	return token
}

func (p *parser) comment() bool {
	if !p.Take("#") {
		return false
	}
	p.Until("\r\n")
	return true
}
