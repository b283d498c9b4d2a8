package regex

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// A Range is the code points from Lo to Hi, both included.
type Range struct{ Lo, Hi rune }

// A charSet is sorted, and its ranges do not touch.
type charSet []Range

var (
	allChars   = charSet{{0, unicode.MaxRune}}
	surrogates = charSet{{0xD800, 0xDFFF}}
	digits     = charSet{{'0', '9'}}
	wordChars  = charSet{{'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'}}
	lineEnds   = charSet{{'\n', '\n'}, {'\r', '\r'}, {0x2028, 0x2029}}
	spaces     = normalize(slices.Concat(lineEnds, charSet{{'\t', '\f'}, {0xFEFF, 0xFEFF}}, tableChars(unicode.Zs)))
)

// normalize sorts and merges ranges in place.
func normalize(ranges []Range) charSet {
	slices.SortFunc(ranges, func(a, b Range) int { return cmp.Compare(a.Lo, b.Lo) })
	merged := ranges[:0]
	for _, r := range ranges {
		if last := len(merged) - 1; last >= 0 && r.Lo <= merged[last].Hi+1 {
			merged[last].Hi = max(merged[last].Hi, r.Hi)
		} else {
			merged = append(merged, r)
		}
	}
	return merged
}

func (s charSet) negate() charSet {
	rest := make(charSet, 0, len(s)+1)
	next := rune(0)
	for _, r := range s {
		if r.Lo > next {
			rest = append(rest, Range{next, r.Lo - 1})
		}
		next = r.Hi + 1
	}
	if next <= unicode.MaxRune {
		rest = append(rest, Range{next, unicode.MaxRune})
	}
	return rest
}

func (s charSet) has(r rune) bool {
	lo, hi := 0, len(s)
	for lo < hi {
		if mid := (lo + hi) / 2; s[mid].Hi < r {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	return lo < len(s) && s[lo].Lo <= r
}

func (s charSet) isASCIIChar() bool {
	return len(s) == 1 && s[0].Lo == s[0].Hi && s[0].Lo < utf8.RuneSelf
}

// covers reports whether s has every character of t.
func (s charSet) covers(t charSet) bool {
	for _, r := range t {
		if !slices.ContainsFunc(s, func(wider Range) bool { return wider.Lo <= r.Lo && r.Hi <= wider.Hi }) {
			return false
		}
	}
	return true
}

// with returns the characters that are in s or in any of the others.
func (s charSet) with(others ...charSet) charSet {
	return normalize(append(slices.Concat(others...), s...))
}

func (s charSet) without(t charSet) charSet { return s.negate().with(t).negate() }

func (s charSet) within(t charSet) charSet { return s.without(t.negate()) }

// fold adds the other cases of every letter, and says how many steps that took.
func (s charSet) fold() (folded charSet, steps int) {
	folded = slices.Clone(s)
	letters := casedLetters()
	for _, r := range s {
		i, _ := slices.BinarySearch(letters, r.Lo)
		for ; i < len(letters) && letters[i] <= r.Hi; i++ {
			steps++
			for other := unicode.SimpleFold(letters[i]); other != letters[i]; other = unicode.SimpleFold(other) {
				if other < r.Lo || r.Hi < other {
					folded = append(folded, Range{other, other})
				}
			}
		}
	}
	return normalize(folded), steps + len(s)
}

// casedLetters are those that have another case, in order.
var casedLetters = sync.OnceValue(func() (letters []rune) {
	for _, r := range unicode.CaseRanges {
		for c := rune(r.Lo); c <= rune(r.Hi); c++ {
			letters = append(letters, c, unicode.SimpleFold(c)) // ß is in no range, but ẞ leads to it
		}
	}
	slices.Sort(letters)
	return slices.Compact(letters)
})

func tableChars(tables ...*unicode.RangeTable) charSet {
	var ranges []Range
	add := func(lo, hi, stride rune) {
		if stride == 1 {
			ranges = append(ranges, Range{lo, hi})
			return
		}
		for r := lo; r <= hi; r += stride {
			ranges = append(ranges, Range{r, r})
		}
	}
	for _, table := range tables {
		for _, r := range table.R16 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
		for _, r := range table.R32 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
	}
	return normalize(ranges)
}

// Outside returns the characters that are in none of some ranges.
func Outside(ranges []Range) []Range { return normalize(slices.Clone(ranges)).negate() }

// String writes the inside of a class.
func (s charSet) String() string {
	var text []byte
	add := func(r rune) {
		switch {
		case strings.ContainsRune(`\]^-`, r):
			text = append(text, '\\', byte(r))
		case strconv.IsPrint(r):
			text = append(text, string(r)...)
		case strings.ContainsRune("\t\n\r", r):
			text = append(text, strconv.QuoteRune(r)[1:3]...)
		default:
			text = fmt.Appendf(text, `\x{%X}`, r)
		}
	}
	for _, r := range s {
		add(r.Lo)
		if r.Hi > r.Lo+1 { // two neighbours need no dash
			text = append(text, '-')
		}
		if r.Hi > r.Lo {
			add(r.Hi)
		}
	}
	return string(text)
}
