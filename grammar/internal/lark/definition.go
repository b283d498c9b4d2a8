package lark

import (
	"slices"
	"strings"

	"github.com/flangeway/flangeway/grammar/internal/notation"
)

// definition drops prefixes and priorities: they shape a parse tree or choose among
// several, and do not change which texts have one.
func (p *parser) definition() *definition {
	p.While("?!")
	d := &definition{offset: p.Offset()}
	d.name = p.name("the name of a rule or a terminal")
	if p.Skip(); p.Sees("::=") {
		p.Failf(p.Offset(), "found '::=' as in GBNF, expected ':'")
	}
	if isTerminal(d.name) && (p.SeesAny("{[") || p.Sees("::")) {
		p.Failf(p.Offset(), "only a rule, named in lower case, can have parameters or attributes")
	}
	if d.parametric = p.Take("::"); d.parametric {
		p.Skip()
		p.Need("_")
	}
	if p.Skip(); p.Sees("{") {
		p.list("}", func() { d.formals = append(d.formals, p.formal(d)) })
	}
	if p.Skip(); p.Take(".") {
		p.While("+-")
		p.Number()
	}
	if p.Skip(); p.Sees("[") {
		p.attributesOf(d)
	}
	p.Skip()
	p.Need(":")
	return p.bodyOf(d)
}

func (p *parser) formal(d *definition) string {
	start := p.Offset()
	name := p.name("the name of a parameter")
	p.Spend(start, len(d.formals))
	if slices.Contains(d.formals, name) {
		p.Failf(start, "the parameter %s is named twice", name)
	}
	return name
}

func (p *parser) bodyOf(d *definition) *definition {
	p.within = d
	d.body = p.choice()
	p.within = nil
	if !p.atStatementEnd() {
		p.Expected("a name, a string, a regular expression, a bracket or '|'")
	}
	return d
}

func (p *parser) define(d *definition) {
	p.names.Define(d.name, d.offset)
	p.definitions[d.name] = d
	if isTerminal(d.name) {
		p.terminals = append(p.terminals, d)
	}
}

// redefine reads what follows %override or %extend.
func (p *parser) redefine(directive string) {
	d := p.definition()
	old := p.definitions[d.name]
	switch {
	case old == nil:
		p.Failf(d.offset, "%q is not defined before this %s", d.name, directive)
	case directive == "%override":
		*old = *d
	case !slices.Equal(d.formals, old.formals) || d.parametric != old.parametric || d.attributes != attributes{}:
		p.Failf(d.offset, "%%extend must give %s the parameters that it has, and no attributes", d.name)
	case old.body.op == opChoice:
		old.body.parts = append(old.body.parts, d.body)
	default:
		old.body = joined(opChoice, old.offset, []*expr{old.body, d.body})
	}
}

// list reads a bracket, items that are parted by commas, and the closing bracket.
func (p *parser) list(closing string, item func()) {
	p.group(closing, func() {
		for more := true; more; more = p.Take(",") {
			if p.Skip(); !p.Sees(closing) {
				item()
				p.Skip()
			}
		}
	})
}

// name reads a name that must come next.
func (p *parser) name(what string) string {
	start := p.Offset()
	if !p.seesName() {
		p.Expected(what)
	}
	if strings.HasSuffix(p.While(notation.NameChars), "-") && p.Sees(">") {
		p.Seek(p.Offset() - len("-"))
	}
	name := p.Since(start)
	if isTerminal(name) && name != strings.ToUpper(name) {
		p.Failf(start, "found %q, expected lower case for a rule or upper case for a terminal", name)
	}
	return name
}

func (p *parser) seesName() bool {
	return p.SeesAny(notation.NameChars) && !p.SeesAny("-"+notation.Digits)
}

func isTerminal(name string) bool { return name != strings.ToLower(name) }
