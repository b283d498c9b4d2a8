// Package gbnf reads the grammar notation of llama.cpp, and the EBNF of XGrammar, which
// grew out of it.
package gbnf

import (
	"sync"

	"github.com/flangeway/flangeway/grammar/internal/notation"
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/rules"
	"github.com/flangeway/flangeway/internal/regex"
)

// Parse returns a grammar's rule "root". An error is a [*rules.Error].
func Parse(source string, budget *machine.Budget) (*rules.Rule, error) {
	s := notation.NewScanner(source, budget)
	p := &parser{Scanner: s, names: notation.NewNames(s), bounds: map[*rules.Rule]bounds{}}
	whole := s.Rest()
	p.defined = sync.OnceValue(func() map[string]bool { return ambiguousNames(whole) })
	s.Aside = p.comment
	for p.SkipLines(); !p.AtEnd(); p.SkipLines() {
		p.definition()
	}
	root := p.names.Root("root")
	for _, rule := range p.bounded {
		p.narrow(rule, 0)
	}
	if err := p.Err(); err != nil {
		return nil, p.withHint(err)
	}
	return root, nil
}

type parser struct {
	*notation.Scanner
	names *notation.Names
	spill *opening // of the first string or class that spans lines

	defined func() map[string]bool // see ambiguousNames
	bounded []*rules.Rule          // by their attributes
	bounds  map[*rules.Rule]bounds // that are still to be applied
}

var anyChar = rules.Pattern{Pattern: regex.Class(nil, true)}

const anItem = "a name, a string, a class, a token or '('"

func (p *parser) definition() {
	start := p.Offset()
	name := p.While(dottedNameChars)
	if name == "" {
		p.Expected("a rule's name")
	}
	rule := p.names.Define(name, start)
	p.attributes(rule)
	p.Skip()
	p.Need("::=")
	p.SetBody(rule, p.choice())
	if p.Sees("(=") {
		p.lookahead()
	} else if p.Sees("::=") {
		p.Expected("each rule on a line of its own")
	} else if !p.AtLineEnd() {
		p.Expected(anItem)
	}
}

// lookahead reads XGrammar's (= ...). That is no assertion, but a promise of what follows the
// rule anyway, from which XGrammar makes its masks sooner.
func (p *parser) lookahead() {
	p.Group(")", func() rules.Expr {
		p.Need("=")
		return p.choice()
	})
	if p.Skip(); !p.AtLineEnd() {
		p.Expected("the end of the rule after its lookahead")
	}
}

func (p *parser) choice() rules.Expr {
	var choice rules.Choice
	for more := true; more; more = p.TakeBar() {
		p.Spend(p.Offset(), 1)
		p.skipInRule()
		choice = append(choice, p.sequence())
	}
	return notation.Unwrap(choice)
}

// skipInRule crosses lines, unless the next one starts another rule.
func (p *parser) skipInRule() {
	if p.Skip(); !p.AtLineEnd() {
		return
	}
	start := p.Offset()
	if p.SkipLines(); definedName(p.Rest()) != "" {
		p.Seek(start)
	}
}

func (p *parser) sequence() rules.Expr {
	var sequence rules.Sequence
	for item := p.item(); item != nil; item = p.item() {
		for more := true; more; {
			p.skipInRule()
			item, more = p.Repetition(item, p.skipInCounts)
		}
		sequence = append(sequence, item)
	}
	return notation.Unwrap(sequence)
}

// skipInCounts also passes over the -1 of {2, -1}, which is how XGrammar prints {2,}.
func (p *parser) skipInCounts() {
	afterComma := p.Since(max(p.Offset()-1, 0)) == ","
	if p.Skip(); afterComma && p.Take("-1") {
		if p.Skip(); !p.Sees("}") {
			p.Expected("'}'")
		}
	}
}

// item returns nil if none starts here.
func (p *parser) item() rules.Expr {
	switch {
	case p.Sees(`"`):
		return p.literal()
	case p.Sees("["):
		return p.class()
	case p.Sees("(="):
		return nil
	case p.Sees("("):
		return p.Group(")", p.choice)
	case p.SeesAny("<!"):
		return p.token()
	case p.SeesAny(dottedNameChars):
		return p.name()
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
