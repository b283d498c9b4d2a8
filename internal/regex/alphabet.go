package regex

import (
	"slices"
	"unicode"
	"unicode/utf8"
)

// An alphabet sorts code points into classes that a pattern cannot tell apart,
// so that a state has one transition for each class.
type alphabet struct {
	ascii           [utf8.RuneSelf]int32
	starts          []rune  // of the runs of code points that have one class
	classes         []int32 // of each run
	representatives []rune  // one member of each class
	needsContext    bool    // the pattern looks at the boundaries of words or lines
}

// newAlphabet gives up once the builder is full.
func newAlphabet(p *Pattern, b *builder) alphabet {
	var a alphabet
	if b.spend(p.size) {
		return a
	}
	sets := a.gather(p, []charSet{surrogates}, new([utf8.RuneSelf]bool))
	a.starts = append(make([]rune, 0, 4*len(sets)), 0)
	for _, set := range sets {
		if b.spend(8 * len(set)) {
			return a
		}
		for _, r := range set {
			a.starts = append(a.starts, r.Lo, min(r.Hi+1, unicode.MaxRune+1))
		}
	}
	slices.Sort(a.starts)
	a.starts = slices.DeleteFunc(slices.Compact(a.starts), func(r rune) bool { return r > unicode.MaxRune })
	a.classes = make([]int32, len(a.starts))

	// Each set moves its runs out of their classes into new ones.
	count, moved := int32(1), map[int32]int32{}
	for _, set := range sets {
		clear(moved)
		for _, r := range set {
			for interval := a.interval(r.Lo); interval < len(a.starts) && a.starts[interval] <= r.Hi; interval++ {
				if b.spend(1) {
					return a
				}
				if _, ok := moved[a.classes[interval]]; !ok {
					moved[a.classes[interval]] = count
					count++
				}
				a.classes[interval] = moved[a.classes[interval]]
			}
		}
	}
	clear(moved)
	for interval, class := range a.classes {
		if _, ok := moved[class]; !ok {
			moved[class] = int32(len(a.representatives))
			a.representatives = append(a.representatives, a.starts[interval])
		}
		a.classes[interval] = moved[class]
		for r := a.starts[interval]; r < utf8.RuneSelf && r <= a.end(interval); r++ {
			a.ascii[r] = a.classes[interval]
		}
	}
	return a
}

// gather appends the character sets of p, and each single ASCII character only once.
func (a *alphabet) gather(p *Pattern, sets []charSet, seen *[utf8.RuneSelf]bool) []charSet {
	var visit func(n *node)
	visit = func(n *node) {
		switch {
		case n.kind == isChar && n.chars.isASCIIChar():
			if r := n.chars[0].Lo; !seen[r] {
				sets, seen[r] = append(sets, n.chars), true
			}
		case n.kind == isChar:
			sets = append(sets, n.chars)
		case isLineStart <= n.kind && n.kind <= isNotBoundary && !a.needsContext:
			sets, a.needsContext = append(sets, wordChars, newline), true
		}
		for _, part := range n.parts {
			visit(part)
		}
	}
	if p.root != nil {
		visit(p.root)
	}
	for _, arg := range p.args {
		sets = a.gather(arg, sets, seen)
	}
	return sets
}

func (a *alphabet) interval(r rune) int {
	i, exact := slices.BinarySearch(a.starts, r)
	if exact {
		return i
	}
	return i - 1
}

// end returns the last code point of a run.
func (a *alphabet) end(interval int) rune {
	if interval+1 == len(a.starts) {
		return unicode.MaxRune
	}
	return a.starts[interval+1] - 1
}

func (a *alphabet) class(r rune) int32 {
	if r < utf8.RuneSelf {
		return a.ascii[r]
	}
	return a.classes[a.interval(r)]
}
