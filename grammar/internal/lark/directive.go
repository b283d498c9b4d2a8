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
		if p.atStatementEnd() {
			p.Expected("a terminal to ignore")
		}
		p.ignored = append(p.ignored, p.bodyOf(&definition{offset: start}))
	case "%import":
		p.importCommon()
	case "%override", "%extend":
		p.redefine(word)
	case "%llguidance":
		p.setOptions()
	case "%json", "%regex", "%lark":
		p.Failf(start, "found %s on its own, expected it in a rule", word)
	default:
		p.refuse(start, word)
	}
}

// inlineDirective reads one that is an item of a rule.
func (p *parser) inlineDirective() *expr {
	start := p.Offset()
	switch word := p.keyword(); word {
	case "%json":
		return &expr{op: opAtom, offset: start, name: word, built: p.schema()}
	case "%lark":
		return &expr{op: opAtom, offset: start, name: word, built: p.nestedGrammar()}
	case "%regex":
		return &expr{op: opLeaf, offset: start, name: "a substring", piece: p.substrings()}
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

// The options are those of %llguidance that change which texts are allowed.
type options struct {
	leadingGap  bool // ignored text may start the text
	ignoresOnce bool // a gap is one match of ignored text at most
}

func (p *parser) setOptions() {
	object, start := p.object("options in braces")
	if object == nil {
		return
	}
	for _, option := range object.Items {
		offset := start + int(option.Offset)
		switch option.Key {
		case "allow_initial_skip":
			p.options.leadingGap = option.IsTrue()
		case "ignore_once":
			p.options.ignoresOnce = option.IsTrue()
		case "no_forcing": // It is about how a text is cut into tokens.
		case "allow_invalid_utf8":
			if option.IsTrue() {
				p.refuse(offset, "the option allow_invalid_utf8")
			}
		default:
			p.Failf(offset, "found the option %q, expected allow_initial_skip, ignore_once or no_forcing", option.Key)
		}
		if option.Kind != jsonvalue.Bool {
			p.Failf(offset, "expected true or false")
		}
	}
}

// braces reads the text of a JSON object, which is what a message calls a noun. It is empty after a failure.
func (p *parser) braces(noun, expected string) (text string, start int) {
	if p.SkipLines(); !p.Sees("{") {
		p.Expected(expected)
		return "", 0
	}
	start = p.Offset()
	var object json.RawMessage
	err := json.NewDecoder(strings.NewReader(p.Rest())).Decode(&object)
	if e, ok := errors.AsType[*json.SyntaxError](err); ok {
		if _, err := jsonvalue.ParseWithin(p.Rest(), p.Budget); errors.Is(err, machine.ErrLimit) {
			p.Failf(start, "%w", errors.Unwrap(err)) // package json has a bound of its own on nesting
		}
		p.Failf(start+int(e.Offset)-1, "the %s is not JSON: %w", noun, e)
	} else if err != nil {
		p.Failf(start, "this %s is never closed, expected '}'", noun)
	}
	p.Seek(start + len(object))
	return string(object), start
}

// object reads one that is no schema. It is nil after a failure.
func (p *parser) object(expected string) (object *jsonvalue.Value, start int) {
	text, start := p.braces("object", expected)
	if p.Err() != nil {
		return nil, start
	}
	object, err := jsonvalue.ParseWithin(text, p.Budget)
	if !p.check(start, err) {
		return nil, start
	}
	return object, start
}

func (p *parser) schema() rules.Expr {
	schema, start := p.braces("schema", "a JSON Schema in braces")
	if p.Spend(start, machine.SchemaCost); p.Err() != nil {
		return nil
	}
	compiled, err := p.compileSchema(schema)
	if e, ok := errors.AsType[*rules.Error](err); ok {
		start, err = start+e.Offset, e.Err
	}
	p.check(start, err)
	return compiled
}

// importCommon reads common.A, common.A -> B or common (A, B).
func (p *parser) importCommon() {
	start := p.Offset()
	if p.Sees(".") || p.name("a module's name") != "common" {
		p.refuse(start, "%import from anywhere but common")
	}
	if p.Skip(); p.Sees("(") {
		p.list(")", p.importTerminal)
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

	expression := parser{file: &file{Scanner: notation.NewScanner("/"+common[original]+"/", machine.DefaultBudget())}}
	p.define(&definition{name: name, offset: start, body: &expr{op: opLeaf, offset: start, piece: expression.regexp()}})
}
