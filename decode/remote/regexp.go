package remote

import (
	"fmt"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
)

// regexpAsGBNF translates a pattern to one item of GBNF, for llama.cpp, which has no field
// for one. Without its spaces and empty strings, the item is a regular expression again.
func regexpAsGBNF(pattern string) (string, error) {
	re, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return "", err
	}
	return gbnfOf(re, true, true)
}

// gbnfOf returns one item of GBNF. first and last say whether re is sure to start or to
// end the text, where an anchor means nothing.
func gbnfOf(re *syntax.Regexp, first, last bool) (string, error) {
	var parts []string
	for i, sub := range re.Sub {
		isAlone := re.Op == syntax.OpCapture || re.Op == syntax.OpAlternate || re.Op == syntax.OpQuest
		inRow := re.Op == syntax.OpConcat
		part, err := gbnfOf(sub, first && (isAlone || inRow && i == 0), last && (isAlone || inRow && i == len(re.Sub)-1))
		if err != nil {
			return "", err
		}
		parts = append(parts, part)
	}
	switch op := re.Op; {
	case op == syntax.OpEmptyMatch,
		first && (op == syntax.OpBeginText || op == syntax.OpBeginLine),
		last && (op == syntax.OpEndText || op == syntax.OpEndLine):
		return `""`, nil
	case op == syntax.OpLiteral:
		return literal(re.Rune, re.Flags&syntax.FoldCase != 0), nil
	case op == syntax.OpCharClass && len(re.Rune) > 0:
		return class(re.Rune...), nil
	case op == syntax.OpAnyChar:
		return class(0, unicode.MaxRune), nil
	case op == syntax.OpAnyCharNotNL:
		return `[^\n]`, nil
	case op == syntax.OpConcat, op == syntax.OpCapture:
		return "(" + strings.Join(parts, " ") + ")", nil
	case op == syntax.OpAlternate:
		return "(" + strings.Join(parts, " | ") + ")", nil
	case len(parts) == 1:
		return "(" + parts[0] + quantifier(re) + ")", nil
	}
	return "", unsupportedf("llama.cpp takes a pattern only as GBNF, which has no way to say %s there", re)
}

// isAnchored reports whether every match of a pattern is the whole text. That of ^a|b$ is not.
func isAnchored(pattern string) bool {
	re, err := syntax.Parse(pattern, syntax.Perl)
	return err == nil && reaches(re, syntax.OpBeginText) && reaches(re, syntax.OpEndText)
}

// reaches reports whether each branch of re has the anchor at that end.
func reaches(re *syntax.Regexp, anchor syntax.Op) bool {
	switch {
	case re.Op == syntax.OpAlternate, re.Op == syntax.OpCapture:
		return !slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return !reaches(sub, anchor) })
	case re.Op == syntax.OpConcat && anchor == syntax.OpBeginText:
		return reaches(re.Sub[0], anchor)
	case re.Op == syntax.OpConcat:
		return reaches(re.Sub[len(re.Sub)-1], anchor)
	}
	return re.Op == anchor
}

func quantifier(re *syntax.Regexp) string {
	switch {
	case re.Op == syntax.OpStar:
		return "*"
	case re.Op == syntax.OpPlus:
		return "+"
	case re.Op == syntax.OpQuest:
		return "?"
	case re.Max < 0:
		return fmt.Sprintf("{%d,}", re.Min)
	}
	return fmt.Sprintf("{%d,%d}", re.Min, re.Max)
}

func literal(text []rune, anyCase bool) string {
	var classes []string
	for _, r := range text {
		spans := []rune{r, r}
		for other := unicode.SimpleFold(r); anyCase && other != r; other = unicode.SimpleFold(other) {
			spans = append(spans, other, other)
		}
		classes = append(classes, class(spans...))
	}
	return "(" + strings.Join(classes, " ") + ")"
}

// class takes the first and the last character of each of its spans.
func class(spans ...rune) string {
	var text strings.Builder
	for span := range slices.Chunk(spans, 2) {
		if text.WriteString(classChar(span[0])); span[1] > span[0] {
			text.WriteString("-" + classChar(span[1]))
		}
	}
	return "[" + text.String() + "]"
}

func classChar(r rune) string {
	switch {
	case r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)):
		return string(r)
	case r <= 0xFFFF:
		return fmt.Sprintf(`\u%04X`, r)
	}
	return fmt.Sprintf(`\U%08X`, r)
}
