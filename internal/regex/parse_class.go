package regex

import (
	"slices"
)

// This file reads classes in brackets. There are two ways to. In the flat one, which most
// languages have, '[' and "&&" are members like any other. In the nested one, which is Rust's and
// that of ECMAScript's flag v, a class may hold classes and operators. A class is nested only if it
// can be read so to its end, and then has an operator.

var classOperators = []string{"&&", "--", "~~"}

// A classParser reads one class in one of the two ways.
type classParser struct {
	parser
	nested      bool
	sawOperator bool
}

func (p *parser) class(depth int) charSet {
	if p.hasOperator {
		trial := classParser{parser: *p, nested: true}
		if chars := trial.brackets(depth); trial.err == nil && trial.sawOperator {
			*p = trial.parser
			return chars
		}
	}
	flat := classParser{parser: *p}
	chars := flat.brackets(depth)
	*p = flat.parser
	return chars
}

func (p *classParser) brackets(depth int) charSet {
	start := p.at
	p.checkDepth(depth)
	p.take("[")
	negated := p.take("^")
	chars := p.members(depth, p.bracketIsMember(negated))
	for p.seesOperator() {
		op := p.source[p.at]
		p.at += len("&&")
		// Elsewhere [+&&-] has always been three characters, so it takes more than that to make an operator.
		p.sawOperator = p.sawOperator || p.dialect.bareOperators || p.sees("[") || p.sees(`\p`) || p.sees(`\P`)
		other := p.members(depth, false)
		p.spend(len(chars))
		switch op {
		case '&':
			chars = chars.within(other)
		case '-':
			chars = chars.without(other)
		case '~':
			chars = chars.without(other).with(other.without(chars))
		}
	}
	if !p.take("]") {
		p.invalid(start, "missing closing ]")
	}
	// The members have their other cases by now, so (?i)[^c] refuses C too.
	if negated {
		return chars.negate()
	}
	return chars
}

// bracketIsMember reports whether a class starts with a ']' that does not end it.
func (p *classParser) bracketIsMember(negated bool) bool {
	ahead := p.scanner
	if !ahead.take("]") {
		return false
	}
	// ECMAScript ends the class here. Its reading holds unless it leaves a ']' that closes nothing,
	// as in [^]]+. The others' holds unless they find no end, as in [^]*.
	if p.dialect.emptyClass && negated && ahead.seesAny("*+?{") {
		return false
	}
	for ahead.more() && !ahead.sees("]") {
		if p.dialect.emptyClass && ahead.sees("[") {
			return false
		}
		ahead.take(`\`)
		ahead.next()
	}
	return ahead.more()
}

func (p *classParser) seesOperator() bool {
	return p.nested && slices.ContainsFunc(classOperators, func(op string) bool { return p.sees(op) && !p.sees(op+"]") })
}

// members reads up to an operator or the closing bracket.
func (p *classParser) members(depth int, startsWithBracket bool) charSet {
	var ranges []Range
	for first := true; p.more(); first = false {
		if p.sees("]") && !(first && startsWithBracket) || !first && p.seesOperator() {
			break
		}
		chars, ok := p.innerClass(depth)
		if !ok {
			chars = p.charRange()
		}
		ranges = append(ranges, chars...)
		p.spend(1 + len(chars))
	}
	return normalize(ranges)
}

// innerClass reads a member that is a class itself, if one comes next.
func (p *classParser) innerClass(depth int) (charSet, bool) {
	if chars, ok := p.posixClass(); ok {
		return chars, true
	}
	if p.nested && p.sees("[") {
		return p.brackets(depth + 1), true
	}
	return p.classEscape()
}

// charRange reads a character, or a range of them.
func (p *classParser) charRange() charSet {
	start := p.at
	lo := p.char(insideClass)
	// Two dashes are an operator unless the second can end a range, as in [+--].
	if !p.sees("-") || p.sees("-]") || p.rest() == "-" || p.seesOperator() && lo > '-' {
		return p.cased(charSet{{lo, lo}})
	}
	p.take("-")
	// Next to a class such as \w, a dash is only a dash.
	if chars, ok := p.classEscape(); ok {
		return p.cased(charSet{{lo, lo}}).with(anyOf("-"), chars)
	}
	hi := p.char(insideClass)
	if hi < lo {
		p.invalid(start, "invalid character class range")
		return nil
	}
	return p.cased(charSet{{lo, hi}})
}

// posixClass reads [:name:] or [:^name:], if that comes next.
func (p *classParser) posixClass() (charSet, bool) {
	start, ahead := p.at, p.scanner
	if !ahead.take("[:") {
		return nil, false
	}
	negated := ahead.take("^")
	name := ahead.while(asciiLetters)
	chars, known := posixClasses[name]
	if !ahead.take(":]") || !known && p.dialect.looseNames {
		return nil, false
	}
	if p.scanner = ahead; !known {
		p.invalid(start, "unknown POSIX class")
	}
	return p.signed(chars, negated), true
}
