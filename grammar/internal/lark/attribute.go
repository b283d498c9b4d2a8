package lark

import (
	"github.com/flangeway/flangeway/grammar/internal/notation"
	"github.com/flangeway/flangeway/internal/machine/rules"
	"github.com/flangeway/flangeway/internal/regex"
)

// The attributes are what llguidance writes in brackets after a rule's name.
type attributes struct {
	capture, stopCapture string

	lazy       bool
	stop       *expr // the value of stop or of suffix
	sharesStop bool  // it is that of stop
	hasBudget  bool
	budget     int // the value of max_tokens
}

// isLexeme reports whether the rule's body is read as one terminal.
func (a attributes) isLexeme() bool { return a.lazy || a.stop != nil || a.hasBudget }

func (p *parser) attributesOf(d *definition) {
	start := p.Offset()
	p.list("]", func() { p.attribute(d) })
	switch {
	case d.stopCapture != "" && d.stop == nil:
		p.Failf(start, "stop_capture needs stop or suffix")
	case d.isLexeme() && (d.parametric || d.formals != nil):
		p.refuse(start, "lazy, stop, suffix or max_tokens on a rule with parameters")
	}
}

func (p *parser) attribute(d *definition) {
	start := p.Offset()
	key := p.name("an attribute")
	equals := func() {
		p.Need("=")
		p.Skip()
	}
	switch p.Skip(); key {
	case "lazy":
		d.lazy = true
	case "capture":
		if d.capture = d.name; p.Sees("=") {
			equals()
			d.capture = p.captureName()
		}
	case "stop_capture":
		equals()
		d.stopCapture = p.captureName()
	case "stop", "suffix":
		if equals(); d.stop != nil {
			p.Failf(start, "found a second stop or suffix, expected one at most")
		}
		d.stop, d.sharesStop = p.needed(p.primary(), "a string, a regular expression or a terminal"), key == "stop"
	case "max_tokens":
		equals()
		d.hasBudget, d.budget = true, p.Number()
	case "temperature": // It is for whoever samples, and does not change which texts are allowed.
		if equals(); p.While(notation.Digits+".") == "" {
			p.Expected("a number")
		}
	default:
		p.Failf(start, "found %q, expected capture, lazy, max_tokens, stop, stop_capture, suffix or temperature", key)
	}
}

func (p *parser) captureName() string {
	start := p.Offset()
	name := p.quoted()
	if name == "" {
		p.Failf(start, "a capture's name is empty")
	}
	return name
}

// lexemeRule gives a rule whose body is one terminal that body, under its attributes.
func (p *parser) lexemeRule(d *definition, rule *rules.Rule) {
	if d.body.op == opAtom {
		p.refuse(d.body.offset, "lazy, stop, suffix or max_tokens on "+d.body.name)
	}
	whole, stop := p.fold(d.body, 0), literal("")
	// An empty stop stands for the end token in llguidance, and leaves the rule greedy.
	hasStop := d.stop != nil && !d.stop.isEmptyString()
	if hasStop {
		stop = p.fold(d.stop, 0)
		if rule.Capture != nil {
			rule.Capture.Body, rule.Capture.Stop = whole.pattern, stop.pattern
		}
		whole = p.join(d.offset, []piece{whole, stop}, regex.Sequence)
	}
	if hasStop || d.lazy {
		tree := p.asPart(d.offset, whole.pattern)
		if whole = (piece{pattern: regex.Shortest(tree)}); !d.hasBudget || d.budget > 0 {
			p.addLazy(rule, tree)
		}
	}
	switch {
	case d.hasBudget && d.budget == 0:
		rule.Body = rules.Sequence{}
	case d.sharesStop && stop.text != "":
		rule.Body = p.spaced(rules.Sequence{p.finish(whole, d.name, d.offset, d.budget), p.demand(d.offset, demand{stop: stop.text})})
	default:
		rule.Body = p.spaced(p.finish(whole, d.name, d.offset, d.budget))
	}
}
