package regex

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/flangeway/flangeway/internal/machine"
)

// Search parses an ECMAScript expression and returns the strings in which it
// finds a match. It works on code points, as with the u flag, but like a browser
// without that flag it reads a stray brace or an escaped symbol as itself.
//
// What is valid but not regular, such as a backreference, gives an error that
// wraps [errors.ErrUnsupported].
func (pool *Pool) Search(source string) (*Pattern, error) {
	p := parser{source: source, budget: pool.budget}
	root := p.choice(0)
	if p.more() {
		p.fail("unmatched ')'")
	}
	if p.err != nil {
		return nil, p.err
	}
	// A match may start anywhere. splitLookaheads lets it end anywhere too.
	if !root.anchored() {
		root = sequence(anyText, root)
	}
	pattern := splitLookaheads(root)
	pattern.key = digest("S" + source)
	pattern.name = abridge("/" + source + "/")
	pattern.pool = pool
	return pattern, nil
}

// Search is [Pool.Search] in a new pool with the default limits.
func Search(source string) (*Pattern, error) { return NewPool(machine.DefaultBudget()).Search(source) }

// splitLookaheads makes the lookaheads right after a leading ^ patterns of their own,
// whose product has far smaller states than they would have inside one pattern.
func splitLookaheads(root *node) *Pattern {
	startingWith := func(n *node) *Pattern { return fromTree(sequence(n, anyText), "", "", notPlain) }
	if root.kind != isSequence || root.parts[0].kind != isStart {
		return startingWith(root)
	}
	var factors []*Pattern
	rest := root.parts[1:]
	for ; len(rest) > 0 && (rest[0].kind == isLookahead || rest[0].kind == isNegativeLookahead); rest = rest[1:] {
		factor := startingWith(rest[0].parts[0])
		if rest[0].kind == isNegativeLookahead {
			factor = Not(factor)
		}
		factors = append(factors, factor)
	}
	return And(append(factors, startingWith(sequence(rest...)))...)
}

// A parser keeps its first error and then sees the end of the source, which ends all its
// loops. So its methods return no errors.
type parser struct {
	source string
	at     int
	flags  flags
	budget *machine.Budget
	err    error
}

type flags struct{ ignoreCase, dotAll bool }

func (p *parser) fail(format string, args ...any) {
	if p.err == nil {
		p.err = fmt.Errorf("at byte %d of the pattern: %w", p.at, fmt.Errorf(format, args...))
	}
	p.at = len(p.source)
}

func (p *parser) refuse(what string) { p.fail("%w: %s", errors.ErrUnsupported, what) }

func (p *parser) spend(elements int) {
	if err := p.budget.Count(elements); err != nil {
		p.fail("%w", err)
	}
}

func (p *parser) more() bool { return p.at < len(p.source) }

func (p *parser) sees(prefix string) bool { return strings.HasPrefix(p.source[p.at:], prefix) }

// take moves past a prefix if it comes next, and reports whether it did.
func (p *parser) take(prefix string) bool {
	ok := p.sees(prefix)
	if ok {
		p.at += len(prefix)
	}
	return ok
}

func (p *parser) next() rune {
	r, size := utf8.DecodeRuneInString(p.source[p.at:])
	p.at += size
	return r
}

// until takes the text up to and including end, and returns it without.
func (p *parser) until(end string) string {
	text, _, ok := strings.Cut(p.source[p.at:], end)
	if !ok {
		p.fail("missing '%s'", end)
		return ""
	}
	p.at += len(text) + len(end)
	return text
}

func (p *parser) choice(depth int) *node {
	if depth > p.budget.Depth {
		p.fail("%w", p.budget.Passed(machine.Depth, "groups nest too deeply"))
	}
	var choices, parts []*node
	for p.more() && !p.sees(")") {
		p.spend(nodeCost)
		if p.take("|") {
			choices = append(choices, sequence(parts...))
			parts = nil
		} else {
			parts = append(parts, p.quantified(p.atom(depth)))
		}
	}
	return choice(append(choices, sequence(parts...))...)
}

func (p *parser) quantified(atom *node) *node {
	lo, hi, ok := p.quantifier()
	if !ok {
		return atom
	}
	p.take("?") // laziness changes which match is found, not whether one is
	return repeat(atom, lo, hi)
}

func (p *parser) quantifier() (lo, hi int32, ok bool) {
	switch {
	case p.take("*"):
		return 0, Unbounded, true
	case p.take("+"):
		return 1, Unbounded, true
	case p.take("?"):
		return 0, 1, true
	case p.sees("{"):
		return p.counts()
	}
	return 0, 0, false
}

// counts reads {n}, {n,} or {n,m}. Anything else is left unread, since its brace stands
// for itself.
func (p *parser) counts() (lo, hi int32, ok bool) {
	start := p.at
	p.take("{")
	lo, hasLo := p.count()
	hi = lo
	if p.take(",") {
		var hasHi bool
		hi, hasHi = p.count()
		if !hasHi {
			hi = Unbounded
		}
	}
	closed := p.take("}")
	if !hasLo || !closed {
		p.at = start
		return 0, 0, false
	}
	if lo > hi {
		p.fail("the counts %d and %d are out of order", lo, hi)
	}
	return lo, hi, true
}

func (p *parser) count() (int32, bool) {
	start := p.at
	for p.more() && digits.has(rune(p.source[p.at])) {
		p.at++
	}
	n, _ := strconv.ParseInt(p.source[start:p.at], 10, 32) // saturates at Unbounded
	return int32(n), p.at > start
}

func (p *parser) atom(depth int) *node {
	switch {
	case p.take("^"):
		return assertion(isStart)
	case p.take("$"):
		return atEnd
	case p.take(`\b`):
		return assertion(isBoundary)
	case p.take(`\B`):
		return assertion(isNotBoundary)
	case p.take("("):
		return p.group(depth)
	case p.take("["):
		return oneOf(p.class())
	case p.take("."):
		if p.flags.dotAll {
			return oneOf(allChars)
		}
		return oneOf(dotChars)
	}
	if _, _, ok := p.quantifier(); ok {
		p.fail("nothing to repeat")
	}
	chars, _ := p.char()
	return oneOf(p.cased(chars))
}

// cased adds the other cases of letters if the flags ask for that.
func (p *parser) cased(chars charSet) charSet {
	if !p.flags.ignoreCase {
		return chars
	}
	for _, r := range chars {
		p.spend(nodeCost + min(int(r.Hi-r.Lo), foldCost))
	}
	return chars.fold()
}

// group reads what follows a '('.
func (p *parser) group(depth int) *node {
	outer := p.flags
	kind := isSequence // unless it turns out a lookahead
	switch {
	case p.take("?="):
		kind = isLookahead
	case p.take("?!"):
		kind = isNegativeLookahead
	case p.sees("?<=") || p.sees("?<!"):
		p.refuse("a lookbehind")
	case p.take("?<"):
		p.until(">") // the group's name makes no difference
	case p.take("?P<"): // as Python spells it
		p.until(">")
	case p.take("?"):
		// Patterns that come from Python or Rust set flags for the whole: (?i).
		p.setFlags()
		if p.take(")") {
			return sequence()
		}
		if !p.take(":") {
			p.fail("unknown kind of group")
		}
	}
	inner := p.choice(depth + 1)
	p.flags = outer
	if !p.take(")") {
		p.fail("missing ')'")
	}
	if kind == isSequence {
		return inner
	}
	return assertion(kind, inner)
}

func (p *parser) setFlags() {
	for on := true; ; {
		switch {
		case p.take("i"):
			p.flags.ignoreCase = on
		case p.take("s"):
			p.flags.dotAll = on
		case p.take("-"):
			on = false
		case p.sees("m"):
			p.refuse("the m flag")
		default:
			return
		}
	}
}
