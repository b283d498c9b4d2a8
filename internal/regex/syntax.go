package regex

import (
	"regexp/syntax"
	"strings"
)

var (
	newline    = charSet{{'\n', '\n'}}
	notNewline = newline.negate()
)

// FromSyntax returns the strings that a Go expression matches from end to end. The
// name is for error messages.
func FromSyntax(re *syntax.Regexp, name string) *Pattern {
	p := Pattern{plain: true}
	root := p.translate(re)
	return fromTree(root, string(root.key.Append([]byte("G"))), name, p.plain)
}

// translate returns the tree of re, and clears p.plain if it has an assertion. It recurses
// no deeper than package syntax lets expressions nest.
func (p *Pattern) translate(re *syntax.Regexp) *node {
	parts := make([]*node, len(re.Sub))
	for i, sub := range re.Sub {
		parts[i] = p.translate(sub)
	}
	switch re.Op {
	case syntax.OpNoMatch:
		return choice()
	case syntax.OpLiteral:
		for _, r := range re.Rune {
			chars := charSet{{r, r}}
			if re.Flags&syntax.FoldCase != 0 {
				chars = chars.fold()
			}
			parts = append(parts, oneOf(chars))
		}
	case syntax.OpCharClass:
		var chars []Range
		for i := 0; i < len(re.Rune); i += 2 {
			chars = append(chars, Range{re.Rune[i], re.Rune[i+1]})
		}
		return oneOf(normalize(chars))
	case syntax.OpAnyCharNotNL:
		return oneOf(notNewline)
	case syntax.OpAnyChar:
		return oneOf(allChars)
	case syntax.OpStar:
		return repeat(parts[0], 0, Unbounded)
	case syntax.OpPlus:
		return repeat(parts[0], 1, Unbounded)
	case syntax.OpQuest:
		return repeat(parts[0], 0, 1)
	case syntax.OpRepeat:
		if re.Max < 0 {
			return repeat(parts[0], int32(re.Min), Unbounded)
		}
		return repeat(parts[0], int32(re.Min), int32(re.Max))
	case syntax.OpAlternate:
		return choice(parts...)
	}
	if kind, ok := assertions[re.Op]; ok {
		p.plain = false
		return assertion(kind)
	}
	// What is left is a literal, a concatenation, a capture or the empty match.
	return sequence(parts...)
}

var assertions = map[syntax.Op]kind{
	syntax.OpBeginText: isStart, syntax.OpEndText: isEnd,
	syntax.OpBeginLine: isLineStart, syntax.OpEndLine: isLineEnd,
	syntax.OpWordBoundary: isBoundary, syntax.OpNoWordBoundary: isNotBoundary,
}

// ForeignGroup names the group that a text starts with, if other dialects have it and
// package syntax does not. Otherwise it returns "".
func ForeignGroup(text string) string {
	for _, group := range foreignGroups {
		if strings.HasPrefix(text, group.opening) {
			return group.what
		}
	}
	return ""
}

var foreignGroups = []struct{ opening, what string }{
	{"(?=", "a lookahead"}, {"(?!", "a lookahead"}, {"(?<=", "a lookbehind"}, {"(?<!", "a lookbehind"},
	{"(?P=", "a backreference"}, {"(?>", "an atomic group"}, {"(?(", "a conditional group"},
}
