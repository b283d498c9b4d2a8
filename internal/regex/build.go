package regex

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// This file builds patterns from parts. Only trees can be parts, so not what is made with [And],
// [Or] or [Not]. The assertions of a part see the text of the others.

// Anything is every string.
var Anything = &Pattern{key: "*", name: "any text", root: anyText, size: 2, plain: true}

// IsPlain reports whether p is a tree without assertions, which means the same as a part of another.
func (p *Pattern) IsPlain() bool { return p.plain }

// Size counts the characters, classes and operators.
func (p *Pattern) Size() int { return p.size }

// VariesInLength is false only if all the strings of p are equally long.
func (p *Pattern) VariesInLength() bool { return p.root == nil || p.root.minLength < p.root.maxLength }

// Key is the same for patterns that were written alike.
func (p *Pattern) Key() string { return p.key }

// Class returns the single characters that are in some ranges, or in none of them.
func Class(ranges []Range, negated bool) *Pattern {
	chars := normalize(slices.Clone(ranges))
	name := "[" + chars.String() + "]"
	if negated {
		chars = chars.negate()
		name = "[^" + name[1:]
	}
	if chars.covers(allChars) {
		name = "any character"
	}
	return fromTree(oneOf(chars), "C"+name, name, isPlain)
}

// Literal returns the set of one string.
func Literal(text string) *Pattern {
	return fromTree(literal(text), "T"+text, strconv.Quote(text), isPlain)
}

// AnyCase returns the strings that differ from a text only in case.
func AnyCase(text string) *Pattern {
	var chars []*node
	for _, r := range text {
		cases, _ := charSet{{r, r}}.fold()
		chars = append(chars, oneOf(cases))
	}
	return fromTree(sequence(chars...), "I"+text, text, isPlain)
}

func literal(text string) *node {
	var chars []*node
	for _, r := range text {
		if r < utf8.RuneSelf {
			chars = append(chars, asciiNodes[r])
		} else {
			chars = append(chars, oneOf(charSet{{r, r}}))
		}
	}
	return sequence(chars...)
}

// Sequence returns the strings that are made of one of each part, in order.
func Sequence(parts ...*Pattern) *Pattern { return join("Q", " ", sequence, parts) }

// Choice is [Or] for trees, and is one itself.
func Choice(parts ...*Pattern) *Pattern { return join("A", " | ", choice, parts) }

func join(op, separator string, build func(...*node) *node, parts []*Pattern) *Pattern {
	if len(parts) == 1 {
		return parts[0]
	}
	roots, names := make([]*node, len(parts)), make([]string, len(parts))
	for i, part := range parts {
		roots[i], names[i] = part.root, part.name
	}
	const mostNamed = 100
	if len(names) > mostNamed {
		names = append(names[:mostNamed], "…")
	}
	name := abridge("(" + strings.Join(names, separator) + ")")
	root := build(roots...)
	return &Pattern{key: keyOf(op, parts), name: name, root: root, size: sizeOf(parts), plain: !root.asserts}
}

// Repeat returns the strings that are made of lo to hi of a part's.
func Repeat(part *Pattern, lo, hi int) *Pattern {
	counts := fmt.Sprintf("{%d,%d}", lo, hi)
	switch {
	case hi == Unbounded && lo <= 1:
		counts = "*+"[lo : lo+1] // * from 0, and + from 1
	case lo == hi:
		counts = fmt.Sprintf("{%d}", lo)
	case hi == Unbounded:
		counts = fmt.Sprintf("{%d,}", lo)
	}
	return &Pattern{
		key: digest("R" + counts + part.key), name: abridge(part.name + counts),
		root: repeat(part.root, int32(lo), int32(hi)), size: sizeOf([]*Pattern{part}), plain: !part.root.asserts,
	}
}

// Shortest returns the strings of a tree that do not start with another of them.
func Shortest(p *Pattern) *Pattern {
	anyChar := Class(nil, true) // the negation of no characters
	return And(p, Not(Sequence(p, anyChar, Anything))).Named(p.name)
}
