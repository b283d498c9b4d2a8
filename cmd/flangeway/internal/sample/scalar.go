package sample

import (
	"slices"
	"unicode"

	"github.com/flangeway/flangeway/internal/regex"
	"github.com/flangeway/flangeway/internal/schema"
	"github.com/flangeway/flangeway/internal/schema/decimal"
	"github.com/flangeway/flangeway/internal/schema/jsonvalue"
)

// number returns a member of a set, with few digits and no exponent where that can be.
// It adds random digits that keep a member within reach, first before the point and then
// after it, and leaves what is still missing to the set.
func (w *writer) number(set *decimal.Spelling) string {
	var text []byte
	add := func(prefix, digits string) bool {
		for _, i := range w.Random.Perm(len(digits)) {
			longer := text
			if !slices.ContainsFunc([]byte(prefix+digits[i:i+1]), func(b byte) bool {
				longer = append(longer, b)
				return !set.Starts(longer, nil)
			}) {
				text = longer
				return true
			}
		}
		return false
	}
	const digits, longest = "0123456789", 20
	if !(w.oneIn(6) && add("-", digits[1:])) && !add("", digits) && !add("-", digits) {
		return set.Shortest(nil, nil)
	}
	isZero := text[len(text)-1] == '0'
	more := w.Random.IntN(3)
	if w.isCrowded() {
		more += 4
	}
	for !isZero && len(text) < longest && (more > 0 || !set.Ends(text)) && add("", digits) {
		more--
	}
	if (w.oneIn(2) || isZero || !set.Ends(text)) && (add(".", digits[1:]) || !set.Ends(text) && add(".", "0")) {
		for grew := true; grew && len(text) < longest && !set.Ends(text); {
			grew = add("", digits[1:]) || add("", "0")
		}
		if w.oneIn(2) {
			add("", digits[1:])
		}
	}
	if set.Ends(text) {
		return string(text)
	}
	return string(text) + set.Shortest(text, nil)
}

// string writes a member of a set of strings.
func (w *writer) string(t schema.Text) bool {
	if t.State == nil {
		return t.Min <= maxSize && w.Try(jsonvalue.Quote(w.phrase(int(t.Min), int(t.Max))))
	}
	if fitting := slices.DeleteFunc(w.familiar(), func(s string) bool { return !w.has(t, s) }); len(fitting) > 0 && !w.oneIn(8) {
		return w.Try(jsonvalue.Quote(pick(w, fitting[:min(len(fitting), 2)])))
	}
	text, ok := w.walk(t)
	return ok && w.Try(jsonvalue.Quote(text))
}

func (w *writer) has(t schema.Text, s string) (ok bool) {
	for _, r := range s {
		if t, ok = t.Next(&w.meter, r); !ok {
			return false
		}
	}
	return t.Ends()
}

// ranges divide the characters by how well they read.
var ranges = []struct {
	regex.Range
	weight float64
}{
	{regex.Range{Lo: 'a', Hi: 'z'}, 4}, {regex.Range{Lo: 'A', Hi: 'Z'}, 1.5}, {regex.Range{Lo: '0', Hi: '9'}, 1.5},
	{regex.Range{Lo: ' ', Hi: '/'}, 0.3}, {regex.Range{Lo: ':', Hi: '@'}, 0.1}, {regex.Range{Lo: '[', Hi: '`'}, 0.1}, {regex.Range{Lo: '{', Hi: '~'}, 0.02},
	{regex.Range{Lo: 0xA1, Hi: 0xD7FF}, 1e-4}, {regex.Range{Lo: 0xE000, Hi: unicode.MaxRune}, 1e-7},
	{regex.Range{Lo: 0, Hi: 0x1F}, 1e-7}, {regex.Range{Lo: 0x7F, Hi: 0xA0}, 1e-9},
}

// walk wanders through a pattern for a while, and then heads for a match.
func (w *writer) walk(t schema.Text) (string, bool) {
	type edge struct {
		regex.Range
		weight float64
	}
	var text []rune
	for wander := 3 + w.Random.IntN(10); len(text) < roomy; wander-- {
		if t.Ends() && (wander <= 0 || len(text) > 0 && w.oneIn(6)) {
			return string(text), true
		}
		var edges []edge
		for _, r := range ranges {
			t.Edges(&w.meter, r.Range, func(chars regex.Range, next schema.Text) bool {
				weight := r.weight * max(0.2, float64(chars.Hi-chars.Lo+1)/float64(r.Hi-r.Lo+1))
				if wander <= 0 && distance(next) >= distance(t) {
					weight *= 1e-4
				}
				edges = append(edges, edge{chars, weight})
				return true
			})
		}
		if len(edges) == 0 {
			return string(text), t.Ends()
		}
		e := weighted(w, edges, func(e edge) float64 { return e.weight })
		r := e.Lo + w.Random.Int32N(min(e.Hi-e.Lo+1, 64))
		next, ok := t.Next(&w.meter, r)
		if !ok {
			break
		}
		text, t = append(text, r), next
	}
	return "", false
}

// distance returns about how many characters a string still needs.
func distance(t schema.Text) int {
	if t.State == nil {
		return int(t.Min)
	}
	return max(int(t.Min), t.State.Distance())
}
