// Package lark reads the grammar notation of Lark, with some of llguidance's additions.
//
// Rules and terminals are parsed alike. Once all are known, each terminal is folded
// into one pattern. What %ignore names may stand at the start of the text and after
// each terminal that a rule uses, so that every gap has just one place for it.
package lark

import (
	"errors"
	"strings"

	"github.com/flangeway/flangeway/grammar/internal/notation"
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/rules"
	"github.com/flangeway/flangeway/internal/regex"
)

// A SchemaCompiler turns the schema after %json into an expression. If its error is a
// [*rules.Error], the offset counts from the schema's start.
type SchemaCompiler func(schema string) (rules.Expr, error)

// Parse returns the texts of a grammar's rule "start". An error is a [*rules.Error].
func Parse(source string, budget *machine.Budget, compileSchema SchemaCompiler) (rules.Expr, error) {
	s := notation.NewScanner(source, budget)
	p := &parser{
		Scanner: s, names: notation.NewNames(s), compileSchema: compileSchema,
		imports: map[string]string{}, leaves: map[*regex.Pattern]piece{}, folded: map[*rules.Rule]*piece{},
	}
	if strings.Contains(source, "%ignore") { // most grammars are spared an empty gap after each terminal
		p.gap = &rules.Rule{}
	}
	s.Aside = p.aside
	for p.SkipLines(); !p.AtEnd(); p.SkipLines() {
		p.statement()
	}
	if rule := p.names.Undefined(); rule != nil && common[rule.Name] != "" {
		p.Failf(rule.Offset, "%q is not defined; add %%import common.%[1]s", rule.Name)
	}
	var root rules.Expr = p.names.Root("start")
	if p.gap != nil {
		p.fillGap()
		root = p.surround(root)
	}
	if p.finishTerminals(); p.Err() != nil {
		return nil, p.Err()
	}
	return root, nil
}

type parser struct {
	*notation.Scanner
	names         *notation.Names
	compileSchema SchemaCompiler
	imports       map[string]string // from a name here to that in common
	inTerminal    bool

	ignored  []*rules.Rule
	gap      *rules.Rule // any run of ignored text but line comments; nil if there is none
	comments []lineComment

	terminals []*rules.Rule
	leaves    map[*regex.Pattern]piece // what is known of the patterns in their bodies
	folded    map[*rules.Rule]*piece   // nil while a terminal is being folded
}

func (p *parser) statement() {
	if p.Sees("%") {
		p.directive()
	} else {
		p.definition()
	}
	if p.Skip(); !p.AtLineEnd() {
		p.Expected("the end of the line")
	}
}

// definition drops prefixes and priorities: they shape a parse tree or choose among
// several, and do not change which texts have one.
func (p *parser) definition() {
	p.While("?!")
	start := p.Offset()
	name := p.name("the name of a rule or a terminal")
	if p.Skip(); p.Take(".") {
		p.While("+-")
		p.Number()
		p.Skip()
	}
	switch {
	case p.Sees("{"):
		p.refuse(p.Offset(), "a template")
	case p.Sees("["):
		p.refuse(p.Offset(), "a rule attribute, such as lazy, stop or max_tokens")
	case p.Sees("::="):
		p.Failf(p.Offset(), "found '::=' as in GBNF, expected ':'")
	case p.Sees("::"):
		p.refuse(p.Offset(), "a parametric rule")
	}
	p.Need(":")
	rule := p.names.Define(name, start)
	if isTerminal(name) {
		p.terminals = append(p.terminals, rule)
	}
	p.body(rule, isTerminal(name))
}

func (p *parser) body(rule *rules.Rule, terminal bool) {
	p.inTerminal = terminal
	p.SetBody(rule, p.choice())
	if !p.AtLineEnd() {
		p.Expected("a name, a string, a regular expression, a bracket or '|'")
	}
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

func (p *parser) refuse(offset int, what string) {
	p.Failf(offset, "%w: %s", errors.ErrUnsupported, what)
}

// aside reads a comment, or a backslash that joins two lines.
func (p *parser) aside() bool {
	switch {
	case p.Take("#"), p.Take("//"):
		p.Until("\r\n")
	case p.Take(`\`):
		if p.While(" \t\r"); !p.Take("\n") {
			p.Expected("the end of the line after a backslash")
		}
	default:
		return false
	}
	return true
}
