package decimal

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// This file decides whether the start of a number can still end in a set.
//
// Once it is known how many digits stand before the point, the numbers that
// start with a text form an interval: 12 with four such digits is [1200, 1300).
// So the text is alive if, for one of those lengths, the set's first member from
// the interval's start still lies inside it. If that member is longer, all the
// lengths between are hopeless and the search jumps to its length.
//
// Exponents are left out of that search, so they never rescue digits: 7 is dead
// under a maximum of 5, although 7e-1 would be in the set. An exponent may follow
// digits that are alive without it.

const (
	// runCap is how many digits may stand before or after a point, beyond those
	// that the set's own bounds and steps have.
	runCap = 100
	// exponentCap is how many digits an exponent may have.
	exponentCap = 4
)

// A Spelling is the ways to write the members of a set. It is immutable.
type Spelling struct {
	set     *Set
	style   Style
	run     int     // the cap on a run of digits
	rescue  bool    // no member can be written without an exponent
	endless [2]bool // on each side, the set goes on for ever
	stride  int     // any range of 10^stride numbers in a span holds a member
	key     string
	usual   []string // sorted; the usual spellings with an exponent of an enum's values
}

// A Style narrows the spellings of numbers.
type Style struct {
	Plain    bool // only digits and a sign
	Unsigned bool // no sign, not even on zero
	Length   int  // the most characters, or 0
}

func (s Style) appendKey(key []byte) []byte {
	return strconv.AppendInt(strconv.AppendBool(strconv.AppendBool(key, s.Plain), s.Unsigned), int64(s.Length), 10)
}

// Spell returns the spellings of s in a style, or nil if there are none.
func (s *Set) Spell(style Style) *Spelling {
	sp := &Spelling{set: s, style: style, run: runCap + s.width()}
	if sp.stride = max(s.step.exp, 0); s.notSteps != nil {
		// Of 2^n multiples in a row, one is a multiple of none of n excluded steps.
		sp.stride += 1 + len(s.notSteps)
	} else if s.step.isPowerOfTen() {
		sp.stride = max(s.step.last(), 0)
	}
	for i, spans := range s.sides {
		sp.endless[i] = len(spans) > 0 && spans[len(spans)-1].hi.exp == infinity.exp && style.Length == 0 && !s.IsEmpty()
	}
	if values, ok := s.Points(); ok && style == (Style{}) {
		for _, d := range values {
			if text := d.String(); strings.Contains(text, "e") {
				sp.usual = append(sp.usual, text)
			}
		}
		slices.Sort(sp.usual)
	}
	if !sp.Starts(nil, nil) {
		if sp.rescue = true; style.Length == 0 || !sp.Starts(nil, nil) {
			return nil
		}
	}
	sp.key = string(s.appendKey(style.appendKey(make([]byte, 0, 64))))
	return sp
}

// Key returns a string that only equal spellings share.
func (sp *Spelling) Key() string { return sp.key }

// String describes the numbers for an error message.
func (sp *Spelling) String() string { return sp.set.String() }

// Taken holds the keys of the members that may not be used. Nil means none.
type Taken interface {
	Has(key []byte) bool
	Scratch() []byte // empty, with room to build a key in
}

func isTaken(taken Taken, d Decimal, negative bool) bool {
	d.negative = negative
	return taken != nil && taken.Has(d.AppendKey(taken.Scratch()))
}

// Ends reports whether a text that [Spelling.Starts] allows is a member.
func (sp *Spelling) Ends(text []byte) bool {
	if sp.set == All {
		return text[len(text)-1]-'0' <= 9
	}
	var room [64]byte
	n := split(text)
	return n.last.IsDigit() && sp.set.Has(n.value(room[:]))
}

// Starts reports whether text can be completed to a member. The text is one that
// [Part.Step] would take, and whose every proper prefix Starts has allowed.
func (sp *Spelling) Starts(text []byte, taken Taken) bool {
	if len(text) == 0 {
		return sp.starts(numeral{}, 0, taken) || sp.starts(numeral{negative: true}, 1, taken)
	}
	n := split(text)
	if sp.usual == nil {
		return sp.starts(n, len(text), taken)
	}
	i, _ := slices.BinarySearch(sp.usual, string(text))
	for ; i < len(sp.usual) && strings.HasPrefix(sp.usual[i], string(text)); i++ {
		if d := Parse(sp.usual[i]); !isTaken(taken, d, d.negative) {
			return true
		}
	}
	return sp.starts(n, len(text), taken)
}

func (sp *Spelling) starts(n numeral, length int, taken Taken) bool {
	room := math.MaxInt32
	if sp.style.Length > 0 {
		room = sp.style.Length - length
	}
	switch {
	case n.negative && sp.style.Unsigned, n.last > Whole && sp.style.Plain:
		return false
	case len(n.whole) > sp.run || len(n.fraction) > sp.run || len(n.exponent) > exponentCap:
		return false
	case n.last == Whole && sp.endless[side(n.negative)] && len(n.whole)+sp.stride < sp.run/2 && taken == nil,
		sp.set == All && sp.style.Length == 0 && taken == nil:
		return true
	case n.last >= E:
		return sp.hasExponent(n, room, taken)
	case !sp.rescue:
		return sp.hasDigits(n, room, 0, taken)
	}
	for _, span := range sp.set.sides[side(n.negative)] {
		for power := span.lo.exp - sp.style.Length; power <= min(span.hi.exp, sp.run)+sp.style.Length; power++ {
			if sp.hasDigits(n, room-len("e")-len(strconv.Itoa(power)), power, taken) {
				return true
			}
		}
	}
	return false
}

// hasDigits reports whether n, with at most room more characters and then
// multiplied by 10^power, can be a member.
func (sp *Spelling) hasDigits(n numeral, room, power int, taken Taken) bool {
	var buffer, scratch [160]byte
	start := n.mantissa(buffer[:])
	longest := min(sp.run, len(n.whole)+min(room, sp.run))
	if n.hasPoint || n.last == Zero {
		longest = len(n.whole)
	}
	if room < 0 || n.last == Point && room == 0 {
		return false
	}
	for length := max(len(n.whole), 1); length <= longest; {
		// What the digits before the point leave of the room goes to those after it.
		places := min(sp.run, max(room-(length-len(n.whole))-len("."), 0))
		if n.hasPoint {
			places = len(n.fraction) + min(sp.run-len(n.fraction), room)
		}
		if sp.style.Plain {
			places = 0
		}
		lo := bound{Decimal: start.shift(length - len(n.whole) + power)}
		if len(n.whole) == 0 && length > 1 {
			lo.Decimal = One.shift(length - 1 + power)
		}
		d, ok := sp.set.first(side(n.negative), lo, power-places, scratch[:])
		for ok && isTaken(taken, d, n.negative) {
			d, ok = sp.set.first(side(n.negative), bound{d, true}, power-places, nil)
		}
		if !ok {
			return false
		}
		if d = d.shift(-power); max(d.exp, 1) == length && n.leads(d, length) {
			return true
		}
		length = max(length+1, d.exp)
	}
	return false
}

// leads reports whether d, written with length digits before its point, starts
// with the digits of n.
func (n numeral) leads(d Decimal, length int) bool {
	at := d.exp - length
	for _, run := range [2][]byte{n.whole, n.fraction} {
		for _, b := range run {
			if 0 <= at && at < len(d.digits) {
				if b != d.digits[at] {
					return false
				}
			} else if b != '0' {
				return false
			}
			at++
		}
	}
	return true
}

// hasExponent reports whether the exponent of n can be finished within room.
func (sp *Spelling) hasExponent(n numeral, room int, taken Taken) bool {
	if n.last == E {
		negative := n
		negative.last, negative.negativeExp = ESign, true
		if sp.hasExponent(negative, room-1, taken) {
			return true
		}
	}
	var buffer [64]byte
	mantissa := n.mantissa(buffer[:])
	lo, count := n.power(), 1
	for more := 0; more <= min(room, exponentCap-len(n.exponent)); more++ {
		first := lo
		if n.negativeExp {
			first = -(lo + count - 1)
		}
		if more+len(n.exponent) > 0 && sp.set.hasShift(mantissa, n.negative, first, first+count-1, taken) {
			return true
		}
		lo, count = lo*10, count*10
	}
	return false
}

// hasShift reports whether ±m × 10^n is a member for some n from lo to hi.
func (s *Set) hasShift(m Decimal, negative bool, lo, hi int, taken Taken) bool {
	if m.isZero() {
		return s.Has(m) && !isTaken(taken, m, false)
	}
	if !s.step.isZero() {
		lo = max(lo, leastShift(m, s.step))
	}
	for _, step := range s.notSteps {
		hi = min(hi, leastShift(m, step)-1)
	}
	for spans := s.sides[side(negative)]; lo <= hi; lo++ {
		d := m.shift(lo)
		if spans = from(spans, d); len(spans) == 0 {
			return false
		}
		if spans[0].lo.above(d) {
			lo = max(lo, spans[0].lo.exp-m.exp-1)
		} else if !isTaken(taken, d, negative) {
			return true
		}
	}
	return false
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
