package regex

import (
	"slices"
	"strings"

	"github.com/flangeway/flangeway/internal/machine"
)

// Parse reads an expression. The flags are letters as in (?ims), and hold from its start. The
// error is an [*Error].
func Parse(source string, dialect *Dialect, flags string, budget *machine.Budget) (Tree, error) {
	p := parser{scanner: scanner{source: source, budget: budget}, dialect: dialect}
	p.hasOperator = slices.ContainsFunc(classOperators, func(op string) bool { return strings.Contains(source, op) })
	p.flags.shorthands = dialect.shorthands
	for _, letter := range flags {
		p.setFlag(0, letter, true)
	}
	p.checkUTF8()
	root := p.choice(0)
	if start := p.at; p.take(")") {
		p.invalid(start, "unexpected )")
	}
	if p.err != nil {
		return Tree{}, p.err
	}
	return Tree{root}, nil
}

type parser struct {
	scanner
	dialect     *Dialect
	flags       flags
	hasOperator bool // the source has one of the class operators somewhere
}

// choice reads up to the end of a group.
func (p *parser) choice(depth int) *node {
	p.checkDepth(depth)
	branches := []*node{p.sequence(depth)}
	for p.take("|") {
		p.spend(nodeCost)
		branches = append(branches, p.sequence(depth))
	}
	return choice(joinClasses(branches)...)
}

// joinClasses makes one class of neighbouring branches of one character, so that (.|\n)* is a run.
func joinClasses(branches []*node) (joined []*node) {
	for len(branches) > 0 {
		var ranges []Range
		n := 0
		for ; n < len(branches) && branches[n].kind == isChar; n++ {
			ranges = append(ranges, branches[n].chars...)
		}
		if n > 1 {
			joined = append(joined, oneOf(normalize(ranges)))
		} else {
			joined = append(joined, branches[0])
		}
		branches = branches[max(n, 1):]
	}
	return joined
}

// sequence reads up to the end of a branch.
func (p *parser) sequence(depth int) *node {
	var parts []*node
	// Only Rust reads {1, 3} as counts. Nothing else can be meant in \d{1, 3}, but it may in "x = {1, 3}".
	spaced := false // the last part is a class or a group
	for p.skipComments(); p.more() && !p.seesAny("|)"); p.skipComments() {
		start, last, isSet := p.at, len(parts)-1, p.seesAny("([.") || p.seesClassEscape()
		switch {
		case last >= 0 && p.seesQuantifier(spaced):
			parts[last] = p.quantified(parts[last], spaced)
		case last < 0 && !p.sees("{,") && p.seesQuantifier(false):
			p.quantifier(false)
			p.invalid(start, "expected something to repeat before it")
		case p.take(`\Q`):
			for _, r := range p.upTo(`\E`) {
				if p.err == nil {
					parts = append(parts, p.oneOf(p.cased(charSet{{r, r}})))
				}
			}
		case p.take("("):
			if group := p.group(start, depth); group != nil {
				parts = append(parts, group)
			}
		default:
			parts = append(parts, p.paired(start, p.atom(depth), depth))
		}
		spaced = isSet
	}
	return sequence(parts...)
}

func (p *parser) skipComments() {
	for {
		switch {
		case p.take("(?#"):
			p.until(")")
		case p.flags.verbose && p.take("#"):
			p.upTo("\n")
		case p.flags.verbose && p.while(" \t\n\v\f\r") != "":
		default:
			return
		}
	}
}

// atom reads an assertion or a character's worth.
func (p *parser) atom(depth int) *node {
	switch {
	case p.take("."):
		if p.flags.dotAll {
			return p.oneOf(allChars)
		}
		return p.oneOf(p.dialect.dot)
	case p.sees("["):
		return p.oneOf(p.class(depth))
	case p.seesAny(`^$\`):
		if n := p.anchor(); n != nil {
			p.spend(nodeCost)
			return n
		}
		if chars, ok := p.classEscape(); ok {
			return p.oneOf(chars)
		}
	}
	r := p.char(outsideClass)
	return p.oneOf(p.cased(charSet{{r, r}}))
}

// anchor returns nil if none comes next.
func (p *parser) anchor() *node {
	switch {
	case p.flags.multiline && p.take("^"):
		return assertion(isNegativeLookbehind, p.oneOf(p.dialect.dot))
	case p.flags.multiline && p.take("$"):
		return assertion(isNegativeLookahead, p.oneOf(p.dialect.dot))
	case p.take("^"), p.take(`\A`):
		return atStart
	case p.take("$"), p.take(`\z`), p.take(`\Z`):
		return atEnd
	case p.take(`\b`):
		return p.boundary(isBoundary)
	case p.take(`\B`):
		return p.boundary(isNotBoundary)
	}
	return nil
}

// boundary returns \b or \B. A context knows only of ASCII words, and nothing of the text around
// a terminal, so for the others it is spelled out with lookarounds.
func (p *parser) boundary(which kind) *node {
	chars := p.flags.shorthands().word
	if slices.Equal(chars, wordChars) && !p.dialect.seesNeighbours {
		return assertion(which)
	}
	word := p.oneOf(chars)
	afterWord, afterOther := assertion(isNegativeLookahead, word), assertion(isLookahead, word)
	if which == isNotBoundary {
		afterWord, afterOther = afterOther, afterWord
	}
	p.spend(8 * nodeCost)
	return choice(sequence(assertion(isLookbehind, word), afterWord), sequence(assertion(isNegativeLookbehind, word), afterOther))
}

// oneOf pays for the node of a class.
func (p *parser) oneOf(chars charSet) *node {
	if p.spend(len(chars)); !chars.isASCIIChar() {
		p.spend(nodeCost)
	}
	return oneOf(chars)
}

// cased adds the other cases of letters if the flags ask for that.
func (p *parser) cased(chars charSet) charSet {
	if !p.flags.ignoreCase {
		return chars
	}
	folded, steps := chars.fold()
	p.spend(steps)
	if p.flags.asciiCase {
		letters, _ := chars.within(posixClasses["alpha"]).fold()
		return chars.with(letters.within(posixClasses["alpha"]))
	}
	return folded
}
