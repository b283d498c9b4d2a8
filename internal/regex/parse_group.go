package regex

// flags are what (?flags) sets, up to the end of the group that it stands in.
type flags struct {
	ignoreCase, multiline, dotAll, verbose, ungreedy bool

	shorthands func() *shorthands
	asciiCase  bool // only ASCII letters have another case
}

var lookarounds = []struct {
	opening string
	kind    kind
}{{"?=", isLookahead}, {"?!", isNegativeLookahead}, {"?<=", isLookbehind}, {"?<!", isNegativeLookbehind}}

// group reads what follows the '(' at start. It returns nil for one that only sets flags.
func (p *parser) group(start, depth int) *node {
	p.spend(nodeCost)
	outer := p.flags
	inside := func() *node {
		inner := p.choice(depth + 1)
		if p.flags = outer; !p.take(")") {
			p.fail(p.at, "missing closing )")
		}
		return inner
	}
	for _, look := range lookarounds {
		if p.take(look.opening) {
			return assertion(look.kind, inside())
		}
	}
	switch {
	case p.take("?>"):
		n := withoutBacktracking(inside())
		if n == nil {
			p.refuse(start, "an atomic group that varies in length, other than by one count")
		}
		return n
	case p.sees("?P="):
		p.refuse(start, "a backreference")
	case p.sees("?("):
		p.refuse(start, "a conditional group")
	case p.take("?<"), p.take("?P<"):
		p.until(">") // the group's name makes no difference
	case p.take("?"):
		if p.seesAny("R&"+decimalDigits) || p.sees("P>") {
			p.refuse(start, "a recursive group")
		}
		if p.readFlags(start); p.take(")") {
			return nil
		}
		p.take(":")
	}
	return inside()
}

// readFlags reads up to the ':' or the ')' of the group at start.
func (p *parser) readFlags(start int) {
	for on := true; p.more() && !p.seesAny(":)"); {
		if on && p.take("-") {
			on = false
		} else {
			p.setFlag(start, p.next(), on)
		}
	}
}

func (p *parser) setFlag(offset int, letter rune, on bool) {
	switch f := &p.flags; letter {
	case 'i':
		f.ignoreCase = on
	case 'm':
		f.multiline = on
	case 's':
		f.dotAll = on
	case 'x':
		f.verbose = on
	case 'U':
		f.ungreedy = on
	case 'a', 'u': // Rust's -u is Python's a
		f.shorthands, f.asciiCase = unicodeShorthands, (letter == 'a') == on
		if f.asciiCase {
			f.shorthands = asciiShorthands
		}
	case 'l', 'L':
		p.refuse(offset, "the flag "+string(letter)+", which depends on a locale")
	case 'R':
		p.refuse(offset, "the flag R")
	default:
		p.invalid(offset, "unknown flag or kind of group")
	}
}
