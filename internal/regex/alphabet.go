package regex

import (
	"slices"
	"unicode"
	"unicode/utf8"
)

// An alphabet sorts code points into classes that a pattern cannot tell apart,
// so that a state has one transition for each class. The code points are cut into
// intervals wherever some set of the pattern begins or ends, and the intervals that lie in
// just the same sets form a class.
type alphabet struct {
	ascii           [utf8.RuneSelf]int32 // the class of each, which spares a search
	starts          []rune               // of the intervals, ascending
	classes         []int32              // of each interval
	representatives []rune               // the first member of each class
	hasBoundary     bool                 // the pattern has \b or \B
	lookbehinds     []*node              // what each of its lookbehinds holds
}

// newAlphabet gives up once the builder is over its budget.
func newAlphabet(p *Pattern, b *builder) alphabet {
	var a alphabet
	b.spend(p.size)
	if b.overBudget() {
		return a
	}
	// Surrogates get classes of their own, since no text holds one.
	sets := a.gather(p, []charSet{surrogates}, new([utf8.RuneSelf]bool))
	a.starts = append(make([]rune, 0, 4*len(sets)), 0)
	for _, set := range sets {
		const rangeCost = 8
		b.spend(rangeCost * len(set))
		if b.overBudget() {
			return a
		}
		for _, r := range set {
			a.starts = append(a.starts, r.Lo, min(r.Hi+1, unicode.MaxRune+1))
		}
	}
	slices.Sort(a.starts)
	a.starts = slices.DeleteFunc(slices.Compact(a.starts), func(r rune) bool { return r > unicode.MaxRune })
	a.classes = make([]int32, len(a.starts))

	// Each set moves its intervals out of their classes into new ones. Two intervals end up
	// together only if every set has moved both or neither.
	count := int32(1)
	moved := map[int32]int32{} // from an old class to its new one
	for _, set := range sets {
		clear(moved)
		for _, r := range set {
			for interval := a.interval(r.Lo); interval < len(a.starts) && a.starts[interval] <= r.Hi; interval++ {
				b.spend(1)
				if b.overBudget() {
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
	// That leaves gaps among the numbers, so the classes are numbered again from 0.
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
				seen[r] = true
				sets = append(sets, n.chars)
			}
		case n.kind == isChar:
			sets = append(sets, n.chars)
		case (n.kind == isBoundary || n.kind == isNotBoundary) && !a.hasBoundary:
			// A character's class must then also tell which context it leaves.
			a.hasBoundary = true
			sets = append(sets, wordChars)
		case n.kind.isLookbehind():
			a.lookbehinds = append(a.lookbehinds, n.parts[0])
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

// interval returns the index of the interval that holds r.
func (a *alphabet) interval(r rune) int {
	i, exact := slices.BinarySearch(a.starts, r)
	if exact {
		return i
	}
	return i - 1
}

// end returns the last code point of an interval.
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
