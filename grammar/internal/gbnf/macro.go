package gbnf

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/flangeway/flangeway/grammar/internal/notation"
	"github.com/flangeway/flangeway/internal/machine/rules"
	"github.com/flangeway/flangeway/internal/regex"
)

// This file reads XGrammar's macros, such as TagDispatch(("<call>", call), excludes=("</s>")).

// macro returns the reader of a macro's arguments, or nil if there is none of that name.
func (p *parser) macro(name string) func() rules.Expr {
	switch name {
	case "TagDispatch":
		return p.tagDispatch
	case "TokenTagDispatch":
		return p.tokenTagDispatch
	case "Token":
		return func() rules.Expr { return p.tokenSet(false) }
	case "ExcludeToken":
		return func() rules.Expr { return p.tokenSet(true) }
	case "Regex":
		return p.regex
	case "Substring":
		return p.substring
	}
	return nil
}

func (p *parser) tagDispatch() rules.Expr {
	start, loop := p.Offset(), true
	var triggers []rules.Trigger
	var excluded []string
	p.arguments(func() {
		var text string
		rule := p.pair(func() { text = p.marker() })
		triggers = append(triggers, rules.Trigger{Text: text, Body: rules.Sequence{rules.Markup(text), rule}})
	}, named{
		"loop_after_dispatch": func() { loop = p.boolean() },
		"excludes":            func() { p.list(func() { excluded = append(excluded, p.marker()) }) },
	})
	if p.Err() != nil {
		return rules.Sequence{}
	}
	e, err := rules.Dispatch(triggers, excluded, loop, p.Budget)
	if err != nil {
		p.Failf(start, "%w", err)
		return rules.Sequence{}
	}
	return e
}

func (p *parser) tokenTagDispatch() rules.Expr {
	loop := true
	var bodies rules.Choice
	var stops rules.Token
	p.arguments(func() {
		var id rules.IDRange
		rule := p.pair(func() { id = p.tokenID() })
		stops.IDs = append(stops.IDs, id)
		bodies = append(bodies, rules.Sequence{rules.Token{IDs: []rules.IDRange{id}}, rule})
	}, named{
		"loop_after_dispatch": func() { loop = p.boolean() },
		"excludes":            func() { p.list(func() { stops.IDs = append(stops.IDs, p.tokenID()) }) },
	})
	return rules.TokenDispatch(bodies, stops, loop)
}

func (p *parser) tokenSet(except bool) rules.Expr {
	start, token := p.Offset(), rules.Token{Except: except}
	p.list(func() { token.IDs = append(token.IDs, p.tokenID()) })
	if len(token.IDs) == 0 {
		p.Failf(start, "found no token, expected at least one id")
	}
	return token
}

// unescaped is the texts that a JSON string holds without escapes.
var unescaped = regex.Repeat(regex.Class([]regex.Range{{Hi: 0x1F}, {Lo: '"', Hi: '"'}, {Lo: '\\', Hi: '\\'}}, true), 0, regex.Unbounded)

func (p *parser) regex() rules.Expr {
	start := p.Offset()
	flags, inJSON := "s", false // without flags, XGrammar's dot is any character
	var sources []string
	p.arguments(func() { sources = append(sources, p.string()) }, named{
		"json_string": func() { inJSON = p.boolean() },
		"flags":       func() { flags = p.string() },
	})
	if len(sources) != 1 {
		p.Failf(start, "found %d patterns, expected one", len(sources))
	} else if strings.Trim(flags, "isu") != "" {
		p.Failf(start, "%w: flags other than i, s and u", errors.ErrUnsupported)
	}
	if p.Err() != nil {
		return rules.Sequence{}
	}
	pattern, err := Regexp(sources[0], strings.ReplaceAll(flags, "u", ""), p.Budget)
	if err != nil {
		p.Failf(start, "in the pattern: %w", err)
		return rules.Sequence{}
	}
	if inJSON {
		pattern = regex.And(pattern, unescaped).Named(pattern.String())
	}
	return rules.Pattern{Pattern: pattern}
}

// substring is any run of its chunks, the empty one included.
func (p *parser) substring() rules.Expr {
	runs := rules.Choice{rules.Sequence{}}
	rest := &rules.Rule{Body: rules.Sequence{}} // what may follow the latest chunk
	p.list(func() {
		p.Spend(p.Offset(), notation.PartCost)
		next := &rules.Rule{Body: rules.Sequence{}}
		run := rules.Sequence{rules.Literal(p.string()), next}
		runs = append(runs, run)
		rest.Body, rest = rules.Repeat{Part: run, Max: 1}, next
	})
	return runs
}

// list reads items in parentheses, with commas between them and perhaps after the last.
func (p *parser) list(item func()) {
	p.Need("(")
	for p.SkipLines(); !p.Sees(")") && !p.AtEnd(); p.SkipLines() {
		p.Spend(p.Offset(), 1)
		item()
		if p.SkipLines(); !p.Sees(")") && !p.Take(",") {
			p.Expected("',' or ')'")
		}
	}
	p.Need(")")
}

// named has the readers of the arguments that are given by name.
type named map[string]func()

func (p *parser) arguments(positional func(), readers named) {
	p.list(func() {
		start := p.Offset()
		name := p.While(notation.NameChars)
		if p.SkipLines(); name == "" || !p.Take("=") {
			p.Seek(start)
			positional()
		} else if p.SkipLines(); readers[name] != nil {
			readers[name]()
		} else {
			p.Failf(start, "found the argument %q, expected %s", name, strings.Join(slices.Sorted(maps.Keys(readers)), " or "))
		}
	})
}

// pair reads a trigger and the name of its rule, in parentheses.
func (p *parser) pair(trigger func()) *rules.Rule {
	start, items := p.Offset(), 0
	var rule *rules.Rule
	p.list(func() {
		if items++; items == 1 {
			trigger()
		} else if at := p.Offset(); p.SeesAny(dottedNameChars) {
			rule = p.names.Use(p.While(dottedNameChars), at)
		} else {
			p.Expected("a rule's name")
		}
	})
	if items != 2 || rule == nil {
		p.Failf(start, "expected a trigger and the name of a rule")
		return &rules.Rule{Body: rules.Sequence{}}
	}
	return rule
}

func (p *parser) string() string {
	if !p.Sees(`"`) {
		p.Expected("a string")
		return ""
	}
	return string(p.literal())
}

func (p *parser) marker() string {
	start := p.Offset()
	text := p.string()
	if err := rules.CheckMarker(text); err != nil {
		p.Failf(start, "%w", err)
	}
	p.Spend(start, notation.PartCost*len(text))
	return text
}

func (p *parser) boolean() bool {
	if p.Take("true") {
		return true
	}
	if !p.Take("false") {
		p.Expected("true or false")
	}
	return false
}

func (p *parser) tokenID() rules.IDRange {
	id := p.Number()
	return rules.IDRange{Lo: id, Hi: id}
}
