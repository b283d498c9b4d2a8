package regex

import (
	"fmt"
	"regexp/syntax"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/flangeway/flangeway/internal/machine"
)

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
	if e, ok := err.(*syntax.Error); ok && e.Code == syntax.ErrNestingDepth {
		return nil, errGoDepth
	} else if ok && e.Code == syntax.ErrInvalidRepeatSize && isInOrder(e.Expr) {
		e.Code = ErrLargeCount
		return nil, e
	} else if ok && e.Code == syntax.ErrLarge {
		return nil, machine.Fixed(128<<20, "the expression takes too many bytes in Go's parser")
	} else if err == nil && height(re) > budget.Depth {
		return nil, budget.Passed(machine.Depth, "the expression nests too deeply")
	}
	return re, err
}

// ErrLargeCount is the code for counts that are in order, but more than package syntax takes.
const ErrLargeCount syntax.ErrorCode = "a count, times those around it, is too large for Go's syntax"

// GoCount is the most that package syntax counts to.
const GoCount = 1000

const goDepth = 1000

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
	depth, levels, inClass, nameEnd := 0, int64(0), false, -1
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
			if cost += int64(nameEnd-i) / bytesPerElement; nameEnd < len(source) {
				i = nameEnd + 1
			}
		case inClass:
			inClass = rest[0] != ']'
		case rest[0] == '[':
			inClass = true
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

// goCost estimates the work of package syntax, which cannot be stopped once it has begun.
// Where case is ignored, that goes through each range character by character.
func goCost(source string, flags syntax.Flags) int64 {
	const lastCased = 0x1E943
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
			cost += int64(max(min(hi, lastCased)-previous, 0)) / 8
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
