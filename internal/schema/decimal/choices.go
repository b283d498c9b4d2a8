package decimal

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

// This file says more of a number's continuations than whether there is one.

// Shortest returns the fewest characters that make a member of a text that
// [Spelling.Starts] allows. It begins no exponent that it can do without.
func (sp *Spelling) Shortest(text []byte, taken Taken) (rest string) {
	return sp.ShortestWithin(text, taken, func(int) bool { return true })
}

// ShortestWithin is [Spelling.Shortest] for a caller that pays for each try. Once pay
// reports false, the result is of no use.
func (sp *Spelling) ShortestWithin(text []byte, taken Taken, pay func(effort int) bool) (rest string) {
	grown := append([]byte(nil), text...)
	fits := func(text []byte, room int) bool {
		if !pay(sp.effort) {
			return false
		}
		return sp.starts(split(text), room, taken) || len(text) == 0 && sp.starts(numeral{negative: true}, room-1, taken)
	}
	for room := 0; room <= min(sp.roomAfter(len(text)), 2*sp.run+len("-.")); room++ {
		if !fits(grown, room) {
			continue
		}
		for last := split(grown).last; room > 0; room-- {
			for _, b := range []byte("0123456789.-e") {
				if part, ok := last.Step(b); ok && fits(append(grown, b), room-1) {
					grown, last = append(grown, b), part
					break
				}
			}
		}
		return string(grown[len(text):])
	}
	for _, usual := range sp.usual {
		if rest, ok := strings.CutPrefix(usual, string(text)); ok && !isTaken(taken, Parse(usual), usual[0] == '-') {
			return rest
		}
	}
	return ""
}

// Following returns the nearest member beyond a number, away from zero, that has no more digits
// after the point and is not taken. It looks only at a few, and otherwise returns "".
func (sp *Spelling) Following(number string, taken Taken) string {
	const few = 4
	n, d := split([]byte(number)), Parse(number)
	for range few {
		var ok bool
		d.negative = false
		if d, ok = sp.set.first(side(n.negative), bound{d, true}, -len(n.fraction), nil); !ok {
			break
		}
		if d.negative = n.negative; !isTaken(taken, d, n.negative) {
			return d.String()
		}
	}
	return ""
}

// Guess returns a random number that is likely to be a member: one of an enum, or one up to most.
func (sp *Spelling) Guess(random *rand.Rand, most int) string {
	positive, negative := sp.set.sides[0], sp.set.sides[1]
	if len(positive) < 2 && len(negative) < 2 && slices.ContainsFunc(positive, func(s span) bool { return !s.isPoint() }) {
		return strconv.Itoa(1 + random.IntN(most))
	}
	i := random.IntN(len(positive) + len(negative))
	if i < len(positive) {
		return positive[i].lo.String()
	}
	return "-" + negative[i-len(positive)].lo.String()
}

// After is [Spelling.String] without the values of an enum that a text has ruled out.
func (sp *Spelling) After(text []byte) string {
	values, _ := sp.set.Points()
	n := split(text)
	mantissa := n.mantissa(nil)
	values = slices.DeleteFunc(values, func(d Decimal) bool {
		switch {
		case d.negative != n.negative && !d.isZero():
			return true
		case n.last >= E:
			return !bytes.Equal(d.digits, mantissa.digits)
		case strings.HasPrefix(d.String(), string(text)):
			return false
		case n.hasPoint || n.last == Zero:
			return !n.leads(d, len(n.whole))
		}
		return !n.leads(d, max(d.exp, len(n.whole), 1))
	})
	if len(values) == 0 {
		return sp.String()
	}
	return listOf(values)
}

// Members yields the keys of the members that can be written without an exponent.
func (sp *Spelling) Members(yield func(key []byte) bool) {
	for i := range sp.set.sides {
		for lo := (bound{open: i == 1}); ; {
			d, ok := sp.set.first(i, lo, -sp.run, nil)
			if !ok {
				break
			}
			lo, d.negative = bound{d, true}, i == 1
			if !yield(d.AppendKey(nil)) {
				return
			}
		}
	}
}

// Places returns how many more digits of any value a text with a point can take, if any number of
// zeros can follow those, and no other digit. Otherwise it reports false.
func (sp *Spelling) Places(text []byte, zeros int) (count int, ok bool) {
	n, s := split(text), sp.set
	if !n.hasPoint || n.last >= E || sp.usual != nil || !s.step.isPowerOfTen() || s.notSteps != nil || len(n.fraction)+zeros > sp.run {
		return 0, false
	}
	count = max(-s.step.last()-len(n.fraction), 0)
	if count == 0 {
		return 0, true // The text is a member, or it could not be finished.
	}
	var buffer, scratch [64]byte
	lo := n.mantissa(buffer[:])
	in := from(s.sides[side(n.negative)], lo)
	return count, len(in) > 0 && !in[0].lo.above(lo) && compare(in[0].hi.Decimal, ceiling(lo, -len(n.fraction), true, scratch[:])) >= 0
}

// Digits says how many more digits of any value a text that ends in a digit or a
// point can surely take. If exact, it can take no more than that of any value.
func (sp *Spelling) Digits(text []byte) (count int, exact bool) {
	n, s := split(text), sp.set
	if n.last == Zero {
		return 0, true
	}
	if n.last >= E || sp.usual != nil {
		return 0, false
	}
	var buffer, scratch [64]byte
	lo := n.mantissa(buffer[:])
	hi := ceiling(lo, -len(n.fraction), true, scratch[:])
	spans := s.sides[side(n.negative)]
	// covers reports whether one span holds all the numbers that start with text.
	covers := func(shift int) bool {
		in := from(spans, lo.shift(shift))
		return len(in) > 0 && !in[0].lo.above(lo.shift(shift)) && compare(in[0].hi.Decimal, hi.shift(shift)) >= 0
	}
	if n.hasPoint {
		if s.step.isZero() && s.notSteps == nil && covers(0) {
			return sp.run - len(n.fraction), true
		}
		return 0, false
	}
	// With more digits than this the number is past the end of the set.
	last := spans[len(spans)-1].hi
	most := min(last.exp, sp.run) - len(n.whole)
	if last.below(lo.shift(most)) {
		most--
	}
	for count = most; count > 0 && count >= most-1; count-- {
		if covers(count) {
			return max(count-sp.stride, 0), count == most && sp.stride == 0
		}
	}
	return 0, most <= 0
}
