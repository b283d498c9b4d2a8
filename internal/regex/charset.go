package regex

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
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
	dotChars   = lineEnds.negate()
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

// fold adds the other cases of every letter.
func (s charSet) fold() charSet {
	folded := slices.Clone(s)
	if len(s) == 1 && s[0].Lo == s[0].Hi {
		// One character is the usual case, and needs no pass over all cased letters.
		for other := unicode.SimpleFold(s[0].Lo); other != s[0].Lo; other = unicode.SimpleFold(other) {
			folded = append(folded, Range{other, other})
		}
		return normalize(folded)
	}
	for _, cased := range unicode.CaseRanges {
		for _, r := range s {
			for c := max(r.Lo, rune(cased.Lo)); c <= min(r.Hi, rune(cased.Hi)); c++ {
				for other := unicode.SimpleFold(c); other != c; other = unicode.SimpleFold(other) {
					folded = append(folded, Range{other, other})
				}
			}
		}
	}
	return normalize(folded)
}

func tableChars(table *unicode.RangeTable) charSet {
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
	for _, r := range table.R16 {
		add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
	}
	for _, r := range table.R32 {
		add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
	}
	return normalize(ranges)
}

// Outside returns the characters that are in none of some ranges.
func Outside(ranges []Range) []Range { return normalize(slices.Clone(ranges)).negate() }

// Property finds the characters of \p{name}.
func Property(name string) ([]Range, bool) {
	if prefix, value, ok := strings.Cut(name, "="); ok {
		if !slices.Contains([]string{"General_Category", "gc", "Script", "sc"}, prefix) {
			return nil, false
		}
		name = value
	}
	switch name {
	case "Any":
		return allChars, true
	case "ASCII":
		return charSet{{0, unicode.MaxASCII}}, true
	case "Alphabetic":
		return normalize(slices.Concat(tableChars(unicode.L), tableChars(unicode.Nl), tableChars(unicode.Other_Alphabetic),
			tableChars(unicode.Other_Lowercase), tableChars(unicode.Other_Uppercase))), true
	}
	table := cmp.Or(unicode.Categories[name], unicode.Categories[unicode.CategoryAliases[name]], unicode.Scripts[name], unicode.Properties[name])
	if table == nil {
		return nil, false
	}
	return tableChars(table), true
}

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
