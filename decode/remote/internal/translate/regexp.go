package translate

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/flangeway/flangeway/internal/machine"
	"github.com/flangeway/flangeway/internal/regex"
)

// regexpAsGBNF translates a pattern to one item of GBNF, for llama.cpp, which has no field
// for one.
func regexpAsGBNF(pattern string) (string, error) {
	tree, err := regex.Parse(pattern, regex.Go, "", machine.DefaultBudget())
	if err != nil {
		return "", err
	}
	return gbnfOf(tree, true, true)
}

// gbnfOf returns one item of GBNF. Without its spaces and empty strings, the item is a regular
// expression again. first and last say whether the tree is sure to start or to end the text, where
// an anchor means nothing.
func gbnfOf(tree regex.Tree, first, last bool) (string, error) {
	var items []string
	op, parts := tree.Op(), tree.Parts()
	lo, hi, _ := tree.Counts()
	for i, part := range parts {
		isAlone, inRow := op == regex.OpChoice || op == regex.OpRepeat && hi <= 1, op == regex.OpSequence
		item, err := gbnfOf(part, first && (isAlone || inRow && i == 0), last && (isAlone || inRow && i == len(parts)-1))
		if err != nil {
			return "", err
		}
		items = append(items, item)
	}
	switch {
	case op == regex.OpSequence && parts == nil, first && tree.HoldsAtStart(), last && tree.HoldsAtEnd():
		return `""`, nil
	case op == regex.OpClass && len(tree.Chars()) > 0:
		return class(tree.Chars()), nil
	case op == regex.OpSequence:
		return "(" + strings.Join(items, " ") + ")", nil
	case op == regex.OpChoice:
		return "(" + strings.Join(items, " | ") + ")", nil
	case op == regex.OpRepeat:
		return "(" + items[0] + quantifier(lo, hi) + ")", nil
	}
	return "", unsupportedf(`llama.cpp takes a pattern only as GBNF, which has no way to say \b, a lookaround, an inner anchor or an empty class`)
}

// isAnchored reports whether every match of a pattern is the whole text. That of ^a|b$ is not.
func isAnchored(tree regex.Tree) bool {
	return reaches(tree, regex.OpStart) && reaches(tree, regex.OpEnd)
}

// reaches reports whether each branch of a tree has the anchor at that end.
func reaches(tree regex.Tree, anchor regex.Op) bool {
	switch parts := tree.Parts(); {
	case tree.Op() == regex.OpChoice:
		return !slices.ContainsFunc(parts, func(part regex.Tree) bool { return !reaches(part, anchor) })
	case tree.Op() != regex.OpSequence || parts == nil:
		return tree.Op() == anchor
	case anchor == regex.OpStart:
		return reaches(parts[0], anchor)
	default:
		return reaches(parts[len(parts)-1], anchor)
	}
}

func quantifier(lo, hi int) string {
	switch {
	case lo == 0 && hi == 1:
		return "?"
	case hi != regex.Unbounded:
		return fmt.Sprintf("{%d,%d}", lo, hi)
	case lo <= 1:
		return "*+"[lo : lo+1]
	}
	return fmt.Sprintf("{%d,}", lo)
}

func class(ranges []regex.Range) string {
	var text strings.Builder
	if others := regex.Outside(ranges); 0 < len(others) && len(others) < len(ranges) {
		text.WriteString("^")
		ranges = others
	}
	for _, r := range ranges {
		if text.WriteString(classChar(r.Lo)); r.Hi > r.Lo {
			text.WriteString("-" + classChar(r.Hi))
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
