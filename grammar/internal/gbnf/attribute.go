package gbnf

import (
	"errors"
	"strings"

	"github.com/flangeway/flangeway/grammar/internal/notation"
	"github.com/flangeway/flangeway/internal/machine/rules"
	"github.com/flangeway/flangeway/internal/regex"
)

// This file reads XGrammar's attributes of a rule, as in name[max_chars=80, lazy] ::= ...,
// and narrows the rule by them once all rules are known.

// bounds are the attributes that narrow a rule.
type bounds struct {
	tokens, chars int // the most, or [rules.Unbounded]
	lazy          bool
}

var noBounds = bounds{tokens: rules.Unbounded, chars: rules.Unbounded}

type attributes struct {
	bounds
	capture   string
	hidesStop bool // XGrammar leaves the rule's last bytes out of the capture
}

// attributes reads those of a rule, if it has any.
func (p *parser) attributes(rule *rules.Rule) {
	if !p.Take("[") {
		return
	}
	all := attributes{bounds: noBounds}
	for more := true; more; more = p.Take(",") {
		p.Skip()
		p.attribute(rule, &all)
		p.Skip()
	}
	p.Need("]")
	if all.bounds != noBounds {
		p.bounded = append(p.bounded, rule)
		p.bounds[rule] = all.bounds
	}
	if all.capture != "" && !all.hidesStop {
		rule.Capture = &rules.Capture{Name: all.capture}
	}
}

func (p *parser) attribute(rule *rules.Rule, all *attributes) {
	start := p.Offset()
	name := p.While(notation.NameChars)
	p.Skip()
	toValue := func() *parser {
		p.Need("=")
		p.Skip()
		return p
	}
	switch {
	case name == "max_tokens":
		all.tokens = toValue().Number()
	case name == "max_chars":
		all.chars = toValue().Number()
	case name == "lazy":
		all.lazy = true
	case name == "capture" && p.Sees("="):
		all.capture = toValue().string()
	case name == "capture":
		all.capture = rule.Name
	case name == "stop_capture":
		toValue().string()
	case strings.HasPrefix(name, "capture_hidden_"):
		toValue().Number()
		all.hidesStop = true
	case name == "temperature": // It is for whoever samples, and does not change which texts are allowed.
		if toValue().While(notation.Digits+".eE+-") == "" {
			p.Expected("a number")
		}
	default:
		p.Failf(start, "found the attribute %q, expected max_tokens, max_chars, lazy, capture or temperature", name)
	}
}

// narrow makes a rule one pattern within its bounds, unless it has none left to apply.
func (p *parser) narrow(rule *rules.Rule, depth int) {
	b, ok := p.bounds[rule]
	if !ok || p.Err() != nil {
		return
	}
	delete(p.bounds, rule)
	body := withoutTailCalls(rule)
	if tokens, ok := body.(rules.Repeat); ok && isOneToken(tokens.Part) && b.chars == rules.Unbounded && !b.lazy && tokens.Min <= b.tokens {
		tokens.Max = min(tokens.Max, b.tokens)
		rule.Body = tokens
		return
	}
	pattern := p.pattern(body, depth)
	if pattern == nil || b.lazy && !pattern.IsPlain() {
		p.Failf(rule.Offset, "%w: max_tokens, max_chars or lazy on a rule that is not one regular expression", errors.ErrUnsupported)
		return
	}
	if b.lazy {
		pattern = regex.Shortest(pattern)
	}
	if b.tokens == 0 {
		b.chars = 0
	}
	if b.chars != rules.Unbounded {
		pattern = regex.And(pattern, regex.Repeat(anyChar.Pattern, 0, b.chars)).Named(rule.Name)
	}
	if b.tokens == rules.Unbounded {
		b.tokens = 0
	}
	rule.Body = rules.Pattern{Pattern: pattern, Budget: b.tokens}
}

// withoutTailCalls returns a rule's body, with a repetition for the alternatives that end in the
// rule itself. That is how XGrammar prints * and +.
func withoutTailCalls(rule *rules.Rule) rules.Expr {
	choice, _ := rule.Body.(rules.Choice)
	var rounds, exits rules.Choice
	for _, e := range choice {
		if s, ok := e.(rules.Sequence); ok && len(s) > 1 && s[len(s)-1] == rules.Expr(rule) {
			rounds = append(rounds, notation.Unwrap(s[:len(s)-1]))
		} else {
			exits = append(exits, e)
		}
	}
	if rounds == nil {
		return rule.Body
	}
	loop := rules.Repeat{Part: notation.Unwrap(rounds), Max: rules.Unbounded}
	if len(exits) == 1 && exits[0] == rules.Expr(rules.Literal("")) {
		return loop
	}
	return rules.Sequence{loop, exits}
}

func isOneToken(e rules.Expr) bool {
	if rule, ok := e.(*rules.Rule); ok {
		e = rule.Body
	}
	_, ok := e.(rules.Token)
	return ok
}

// pattern writes an expression as a regular one. It returns nil for one with a token or
// recursion, which shows as a depth beyond the limit.
func (p *parser) pattern(e rules.Expr, depth int) *regex.Pattern {
	if p.Spend(0, notation.PartCost); depth > p.Budget.Depth || p.Err() != nil {
		return nil
	}
	switch e := e.(type) {
	case *rules.Rule:
		p.narrow(e, depth+1)
		return p.pattern(withoutTailCalls(e), depth+1)
	case rules.Literal:
		p.Spend(0, len(e))
		return regex.Literal(string(e))
	case rules.Pattern:
		if p.Spend(0, e.Size()); e.Budget == 0 {
			return e.Pattern
		}
	case rules.Sequence:
		return p.join(e, depth, regex.Sequence)
	case rules.Choice:
		return p.join(e, depth, regex.Choice)
	case rules.Repeat:
		return p.join([]rules.Expr{e.Part}, depth, func(part ...*regex.Pattern) *regex.Pattern { return regex.Repeat(part[0], e.Min, e.Max) })
	}
	return nil
}

func (p *parser) join(parts []rules.Expr, depth int, build func(...*regex.Pattern) *regex.Pattern) *regex.Pattern {
	patterns := make([]*regex.Pattern, len(parts))
	for i, part := range parts {
		if patterns[i] = p.pattern(part, depth+1); patterns[i] == nil || !patterns[i].IsPlain() {
			return nil
		}
	}
	return build(patterns...)
}
