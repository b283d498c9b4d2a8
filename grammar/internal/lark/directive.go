package lark

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/grammar/internal/notation"
	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/machine/rules"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// directive reads one that is a statement.
func (p *parser) directive() {
	start := p.Offset()
	switch word := p.keyword(); word {
	case "%ignore":
		if p.AtLineEnd() {
			p.Expected("a terminal to ignore")
		}
		rule := &rules.Rule{Offset: start}
		p.ignored = append(p.ignored, rule)
		p.body(rule, true)
	case "%import":
		p.importCommon()
	case "%llguidance":
		// Without options it only tells llama.cpp that the file is not GBNF.
		p.Need("{")
		if p.SkipLines(); !p.Take("}") {
			p.refuse(start, "%llguidance with options")
		}
	case "%json":
		p.Failf(start, "found %%json on its own, expected it in a rule")
	default:
		p.refuse(start, word)
	}
}

// inlineDirective reads one that is an item of a rule.
func (p *parser) inlineDirective() rules.Expr {
	start := p.Offset()
	switch word := p.keyword(); word {
	case "%json":
		p.onlyInRules(start, word)
		return p.schema()
	case "%ignore", "%import":
		p.Failf(start, "found %s in a definition, expected it on a line of its own", word)
	default:
		p.refuse(start, word)
	}
	return nil
}

func (p *parser) keyword() string {
	p.Next()
	word := "%" + p.name("a directive's name")
	p.Skip()
	return word
}

func (p *parser) schema() rules.Expr {
	if p.SkipLines(); !p.Sees("{") {
		p.Expected("a JSON Schema in braces")
		return nil
	}
	start := p.Offset()
	var schema json.RawMessage
	err := json.NewDecoder(strings.NewReader(p.Rest())).Decode(&schema)
	if e, ok := errors.AsType[*json.SyntaxError](err); ok {
		if _, err := jsonvalue.ParseWithin(p.Rest(), p.Budget); errors.Is(err, machine.ErrLimit) {
			p.Failf(start, "%w", errors.Unwrap(err)) // package json has a bound of its own on nesting
		}
		p.Failf(start+int(e.Offset)-1, "the schema is not JSON: %w", e)
		return nil
	} else if err != nil {
		p.Failf(start, "this schema is never closed, expected '}'")
		return nil
	}
	p.Seek(start + len(schema))
	p.Spend(start, machine.SchemaCost)
	compiled, err := p.compileSchema(string(schema))
	if e, ok := errors.AsType[*rules.Error](err); ok {
		start, err = start+e.Offset, e.Err
	}
	if err != nil {
		p.Failf(start, "%w", err)
	}
	return compiled
}

// importCommon reads common.A, common.A -> B or common (A, B).
func (p *parser) importCommon() {
	start := p.Offset()
	if p.Sees(".") || p.name("a module's name") != "common" {
		p.refuse(start, "%import from anywhere but common")
	}
	if p.Skip(); p.Sees("(") {
		p.Group(")", func() rules.Expr {
			for more := true; more; more = p.Take(",") {
				p.importTerminal()
			}
			return nil
		})
		return
	}
	p.Need(".")
	p.importTerminal()
}

func (p *parser) importTerminal() {
	p.Skip()
	start := p.Offset()
	original := p.name("a terminal's name")
	if common[original] == "" {
		p.Failf(start, "found %q, expected one of common's terminals: %s", original, strings.Join(slices.Sorted(maps.Keys(common)), ", "))
		return
	}
	name := original
	if p.Skip(); p.Take("->") {
		p.Skip()
		start = p.Offset()
		if name = p.name("a terminal's name"); !isTerminal(name) {
			p.Failf(start, "found %q, expected a terminal's name in upper case", name)
		}
		p.Skip()
	}
	if p.imports[name] == original {
		return // Lark lets an import be repeated
	}
	p.imports[name] = original
	p.Spend(start, 8*len(common[original]))

	expression := parser{Scanner: notation.NewScanner("/"+common[original]+"/", machine.DefaultBudget())}
	p.terminalOf(expression.regexp(), p.names.Define(name, start))
}
