package regex

import (
	"fmt"
	"regexp/syntax"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/flangeway/flangeway/internal/machine"
)

// This file puts Go's own parser, package syntax, under a budget. That parser cannot be
// stopped once it has begun, so its work is estimated from the source and paid first.

// What the parts of a pattern cost to read, in elements.
const (
	nodeCost     = 4
	propertyCost = 1000 // a Unicode property has hundreds of ranges
	foldCost     = 2000 // and thousands of letters have another case
)

// TextCost returns the elements that a literal text makes. Beyond ASCII each character is a node.
func TextCost(text string) int {
	return len(text) + nodeCost*(len(text)-utf8.RuneCountInString(text))
}

// ParseGo is [syntax.Parse] within a budget. The error is a [*syntax.Error] or a limit.
func ParseGo(source string, flags syntax.Flags, budget *machine.Budget) (*syntax.Regexp, error) {
	depth, nestingCost := goNesting(source)
	switch {
	case depth > goDepth:
		return nil, errGoDepth
	case depth > budget.Depth:
		return nil, budget.Passed(machine.Depth, "the expression nests too deeply")
	}
	if err := budget.Count(int(min(goCost(source, flags)+nestingCost, Unbounded))); err != nil {
		return nil, err
	}
	re, err := syntax.Parse(source, flags)
	e, isSyntax := err.(*syntax.Error)
	switch {
	case isSyntax && e.Code == syntax.ErrNestingDepth:
		return nil, errGoDepth
	case isSyntax && e.Code == syntax.ErrInvalidRepeatSize && isInOrder(e.Expr):
		// Package syntax has one code for counts that are too large and that are out of order.
		e.Code = ErrLargeCount
		return nil, e
	case isSyntax && e.Code == syntax.ErrLarge:
		return nil, machine.Fixed(goBytes, "the expression takes too many bytes in Go's parser")
	case err == nil && height(re) > budget.Depth:
		return nil, budget.Passed(machine.Depth, "the expression nests too deeply")
	}
	return re, err
}

// ErrLargeCount is the code for counts that are in order, but more than package syntax takes.
const ErrLargeCount syntax.ErrorCode = "a count, times those around it, is too large for Go's syntax"

// GoCount is the most that package syntax counts to.
const GoCount = 1000

// The limits of package syntax on nesting and on size, which it does not export.
const goDepth, goBytes = 1000, 128 << 20

var errGoDepth = machine.Fixed(goDepth, "the expression nests too deeply for Go's parser")

func isInOrder(counts string) bool {
	var lo, hi float64
	n, _ := fmt.Sscanf(counts, "{%f,%f}", &lo, &hi)
	return n < 2 || lo <= hi
}

// goNesting returns how deeply an expression's groups nest, and the work of package syntax
// that grows faster than the source. That goes through a group's content again at each
// level, and from each "[:" in a class it searches on for a ":]".
func goNesting(source string) (deepest int, cost int64) {
	const freeLevels, bytesPerElement = 4, 512
	depth := 0
	inClass := false
	levels := int64(0) // the sum over all bytes of their depth beyond the free levels
	nameEnd := -1      // where the last search for ":]" ended, which keeps this loop linear
	for i := 0; i < len(source); i++ {
		levels += int64(max(depth-freeLevels, 0))
		switch rest := source[i:]; {
		case !inClass && strings.HasPrefix(rest, `\Q`):
			quoted, _, _ := strings.Cut(rest, `\E`)
			i += len(quoted) + 1
			levels += int64(len(quoted)) * int64(max(depth-freeLevels, 0))
		case rest[0] == '\\':
			i++
		case inClass && strings.HasPrefix(rest, "[:"):
			if nameEnd < i+len("[:") {
				name, _, _ := strings.Cut(rest[len("[:"):], ":]")
				nameEnd = i + len("[:") + len(name)
			}
			cost += int64(nameEnd-i) / bytesPerElement
			if nameEnd < len(source) {
				i = nameEnd + 1
			}
		case inClass:
			inClass = rest[0] != ']'
		case rest[0] == '[':
			inClass = true
			// A "]" that comes first, or right after "^", is a member and does not end the class.
			i += len(rest) - 1 - len(strings.TrimPrefix(strings.TrimPrefix(rest[1:], "^"), "]"))
		case rest[0] == '(':
			depth++
			deepest = max(deepest, depth)
		case rest[0] == ')':
			depth--
		}
	}
	return deepest, cost + levels/2
}

func height(re *syntax.Regexp) (most int) {
	for _, sub := range re.Sub {
		most = max(most, 1+height(sub))
	}
	return most
}

// goCost estimates the work of package syntax that depends on the parts of an expression.
// Where case is ignored, that goes through each range character by character.
func goCost(source string, flags syntax.Flags) int64 {
	const lastCased, charsPerElement = 0x1E943, 8
	properties := int64(strings.Count(source, `\p`) + strings.Count(source, `\P`))
	cost := int64(TextCost(source)) + propertyCost*properties
	for _, operator := range "([|*+?.{" {
		cost += nodeCost * int64(strings.Count(source, string(operator)))
	}
	if flags&syntax.FoldCase == 0 && !setsIgnoreCase(source) {
		return cost
	}
	var previous rune
	for source != "" {
		r, rest := nextChar(source)
		if hi, _ := nextChar(rest); r == '-' {
			cost += int64(max(min(hi, lastCased)-previous, 0)) / charsPerElement
		}
		previous, source = r, rest
	}
	return cost + foldCost*properties
}

func setsIgnoreCase(source string) bool {
	for group := range strings.SplitSeq(source, "(?") {
		if strings.HasPrefix(strings.TrimLeft(group, "msU"), "i") {
			return true
		}
	}
	return false
}

// nextChar reads a character, which may be written as \x{...}.
func nextChar(source string) (r rune, rest string) {
	if escaped, ok := strings.CutPrefix(source, `\x{`); ok {
		rest = strings.TrimLeft(escaped, "0123456789abcdefABCDEF")
		n, _ := strconv.ParseInt(escaped[:len(escaped)-len(rest)], 16, 32)
		return rune(n), strings.TrimPrefix(rest, "}")
	}
	r, size := utf8.DecodeRuneInString(source)
	return r, source[size:]
}
