// Package lark reads the grammar notation of Lark, with llguidance's additions.
//
// A grammar is first parsed to definitions, rules and terminals alike. Then each terminal is
// folded into one pattern, and each rule is built once for each set of arguments that it is used
// with. What %ignore names may stand at the start of the text and after each terminal that a rule
// uses, so that every gap has just one place for it. Last, the precedence of lazy rules and what
// terminals ask of their neighbours are worked into the rules.
//
//   - Parsing: syntax.go has the tree. definition.go, expr.go, string.go, regexp.go and
//     directive.go read it, with attribute.go and parameter.go for what llguidance adds to a rule.
//   - Building: rule.go, terminal.go, ignore.go, substring.go, rivals.go, and neighbours.go with context.go.
package lark

import (
	"errors"

	"github.com/flangeway/flangeway/grammar/internal/notation"
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/rules"
)

// A SchemaCompiler turns the schema after %json into an expression. If its error is a
// [*rules.Error], the offset counts from the schema's start.
type SchemaCompiler func(schema string) (rules.Expr, error)

// Parse returns the texts of a grammar's rule "start". An error is a [*rules.Error].
func Parse(source string, budget *machine.Budget, compileSchema SchemaCompiler) (rules.Expr, error) {
	f := &file{Scanner: notation.NewScanner(source, budget), compileSchema: compileSchema, demanded: map[*rules.Rule]demand{}}
	f.Aside = f.aside
	p := f.newParser()
	for p.SkipLines(); !p.AtEnd(); p.SkipLines() {
		p.statement()
	}
	start := p.build()
	if f.Err() != nil {
		return nil, f.Err()
	}
	root := f.meetDemands(f.favourLazy(p.surround(start)))
	return root, f.Err()
}

// A file is what the grammars in one source share, which are several if it has %lark.
type file struct {
	*notation.Scanner
	compileSchema SchemaCompiler
	lazy          lazyRules
	demands       []*rules.Rule // the empty rules that stand for them
	demanded      map[*rules.Rule]demand
}

// A parser reads and builds one grammar.
type parser struct {
	*file
	nested bool // it stands in %lark {...}

	names       *notation.Names // for the errors about them
	definitions map[string]*definition
	terminals   []*definition
	imports     map[string]string // from a name here to that in common
	within      *definition       // that is being read, if any
	ignored     []*definition
	options     options

	gap       *rules.Rule // any run of ignored text but line comments; nil if there is none
	comments  []lineComment
	word      *rules.Word // nil if ignored text cannot part words
	instances map[instanceKey]*rules.Rule
	unbuilt   []instance
	lexemes   map[*expr]*rules.Rule // what the terminals in rules have become
}

func (f *file) newParser() *parser {
	return &parser{
		file: f, names: notation.NewNames(f.Scanner), definitions: map[string]*definition{}, imports: map[string]string{},
		options: options{leadingGap: true}, instances: map[instanceKey]*rules.Rule{}, lexemes: map[*expr]*rules.Rule{},
	}
}

func (p *parser) statement() {
	if p.Sees("%") {
		p.directive()
	} else {
		p.define(p.definition())
	}
	if p.Skip(); !p.atStatementEnd() {
		p.Expected("the end of the line")
	}
}

func (p *parser) atStatementEnd() bool { return p.AtLineEnd() || p.nested && p.Sees("}") }

// nestedGrammar reads the braces after %lark. They hold a grammar with names and ignored text of its own.
func (f *file) nestedGrammar() (start rules.Expr) {
	p := f.newParser()
	p.nested = true
	f.Spend(f.Offset(), 8*notation.PartCost)
	f.Block(func() {
		for p.SkipLines(); !p.AtEnd() && !p.Sees("}"); p.SkipLines() {
			p.statement()
		}
	})
	return p.build()
}

func (f *file) refuse(offset int, what string) {
	f.Failf(offset, "%w: %s", errors.ErrUnsupported, what)
}

// check reports an error at an offset, and whether all is still well.
func (f *file) check(offset int, err error) bool {
	if err != nil {
		f.Failf(offset, "%w", err)
	}
	return f.Err() == nil
}

// aside reads a comment, or a backslash that joins two lines.
func (f *file) aside() bool {
	switch {
	case f.Take("#"), f.Take("//"):
		f.Until("\r\n")
	case f.Take(`\`):
		if f.While(" \t\r"); !f.Take("\n") {
			f.Expected("the end of the line after a backslash")
		}
	default:
		return false
	}
	return true
}
