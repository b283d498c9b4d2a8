package guess

import "strings"

// A place is what the start of a JSON text shows of what comes next.
type place struct {
	open     []container
	last     byte   // the last byte that is no whitespace, or 0
	space    string // the whitespace since then
	inScalar bool   // a string, a number or a literal may go on
	scalar   int    // where the last one starts
	isKey    bool   // it is a key, and has no colon yet

	// The spacing that the text has shown.
	isSpaced, isTight bool   // a colon has had a space after it, or none
	unit              string // what one level adds to a line's indentation, if lines are broken
	breaksLines       bool
}

type container struct {
	bracket byte
	margin  string // a line break, and the indentation of the line that it starts on
	indent  string // the whitespace before its first member or item
}

// placeAfter reads a prefix of a JSON text.
func placeAfter(text []byte) (p place) {
	margin := "\n"
	for i := 0; i < len(text); i++ {
		b := text[i]
		if strings.IndexByte(" \t\r\n", b) >= 0 {
			p.space, p.inScalar = p.space+string(b), false
			continue
		}
		if at := strings.LastIndexByte(p.space, '\n'); at >= 0 {
			margin = p.space[at:]
		}
		p.noteSpacing()
		switch b {
		case '{', '[':
			p.open = append(p.open, container{bracket: b, margin: margin})
		case '}', ']':
			p.open, p.inScalar = p.open[:max(len(p.open)-1, 0)], false
		case ',', ':':
			p.inScalar, p.isKey = false, false
		case '"':
			p.scalar, p.isKey = i, p.last == '{' || p.last == ',' && p.inner().bracket == '{'
			i = closingQuote(text, i)
			p.inScalar = i >= len(text)
		default:
			if !p.inScalar {
				p.scalar, p.inScalar = i, true
			}
		}
		p.last, p.space = b, ""
	}
	return p
}

func closingQuote(text []byte, i int) int {
	for i++; i < len(text) && text[i] != '"'; i++ {
		if text[i] == '\\' {
			i++
		}
	}
	return i
}

// inner returns the innermost container that is open, or an empty one.
func (p *place) inner() *container {
	if len(p.open) == 0 {
		return new(container)
	}
	return &p.open[len(p.open)-1]
}

// noteSpacing learns from the whitespace that has just ended.
func (p *place) noteSpacing() {
	switch c := p.inner(); p.last {
	case ':':
		p.isTight, p.isSpaced = p.space == "", p.space != ""
	case '{', '[':
		c.indent = p.space
		if unit, ok := strings.CutPrefix(p.space, c.margin); ok {
			p.unit, p.breaksLines = unit, true
		}
	}
}

// spacing guesses the whitespace after an opening bracket, a comma or a colon.
func (p *place) spacing() (string, Reason) {
	switch c := p.inner(); {
	case p.last == ',' && c.indent != "":
		return c.indent, syntax
	case p.last == ',' || p.last == ':':
		if p.isTight {
			return "", syntax
		}
		return " ", syntax
	case p.breaksLines:
		return c.margin + p.unit, syntax
	case p.isSpaced || p.isTight:
		return "", syntax
	}
	return "\n  ", newSpacing
}

// closing returns the innermost container's end, on a line of its own if its members are.
func (p *place) closing() string {
	c, bracket := p.inner(), "]"
	if c.bracket == '{' {
		bracket = "}"
	}
	if strings.Contains(c.indent, "\n") {
		return c.margin + bracket
	}
	return bracket
}

// OpenValue returns where the scalar value starts that a prefix of a JSON text ends in, if it does.
func OpenValue(text []byte) (begin int, ok bool) {
	p := placeAfter(text)
	return p.scalar, p.inScalar && !p.isKey
}
