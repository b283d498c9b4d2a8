package regex

import (
	"slices"
	"unicode"
	"unicode/utf8"
)

// An alphabet sorts code points into classes that a pattern cannot tell apart,
// so that a state has one transition for each class.
type alphabet struct {
	ascii   [utf8.RuneSelf]int32
	starts  []rune  // of the runs of code points that have one class
	classes []int32 // of each run
	samples []rune  // one member of each class
	looks   bool    // the pattern looks at the boundaries of words or lines
}

// newAlphabet gives up once the builder is full.
func newAlphabet(p *Pattern, b *builder) alphabet {
	var a alphabet
	if b.step(p.size) {
		return a
	}
	sets := a.gather(p, []charSet{surrogates}, new([utf8.RuneSelf]bool))
	a.starts = append(make([]rune, 0, 4*len(sets)), 0)
	for _, set := range sets {
		if b.step(8 * len(set)) {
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
			for run := a.run(r.Lo); run < len(a.starts) && a.starts[run] <= r.Hi; run++ {
				if b.step(1) {
					return a
				}
				if _, ok := moved[a.classes[run]]; !ok {
					moved[a.classes[run]] = count
					count++
				}
				a.classes[run] = moved[a.classes[run]]
			}
		}
	}
	clear(moved)
	for run, class := range a.classes {
		if _, ok := moved[class]; !ok {
			moved[class] = int32(len(a.samples))
			a.samples = append(a.samples, a.starts[run])
		}
		a.classes[run] = moved[class]
		for r := a.starts[run]; r < utf8.RuneSelf && r <= a.end(run); r++ {
			a.ascii[r] = a.classes[run]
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
		case isLineStart <= n.kind && n.kind <= isInside && !a.looks:
			sets, a.looks = append(sets, wordChars, newline), true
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

func (a *alphabet) run(r rune) int {
	i, exact := slices.BinarySearch(a.starts, r)
	if exact {
		return i
	}
	return i - 1
}

// end returns the last code point of a run.
func (a *alphabet) end(run int) rune {
	if run+1 == len(a.starts) {
		return unicode.MaxRune
	}
	return a.starts[run+1] - 1
}

func (a *alphabet) class(r rune) int32 {
	if r < utf8.RuneSelf {
		return a.ascii[r]
	}
	return a.classes[a.run(r)]
}
