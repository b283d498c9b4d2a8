package decimal

import (
	"crypto/sha256"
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
	effort  int     // see [Spelling.Effort]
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
	width := s.width()
	sp := &Spelling{set: s, style: style, run: runCap + width, effort: 4 + width/32}
	if !s.isDense() {
		sp.effort += (1 + len(s.notSteps)) * (16 + 2*width)
	}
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
	key := s.appendKey(style.appendKey(make([]byte, 0, 64)))
	if len(key) > 4*sha256.Size {
		digest := sha256.Sum256(key) // The key of a large enum would be slow to look up.
		key = digest[:]
	}
	sp.key = string(key)
	return sp
}

// Effort estimates the steps that one call of [Spelling.Starts] takes.
func (sp *Spelling) Effort() int { return sp.effort }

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
		return sp.starts(numeral{}, sp.roomAfter(0), taken) || sp.starts(numeral{negative: true}, sp.roomAfter(1), taken)
	}
	n := split(text)
	if sp.usual == nil {
		return sp.starts(n, sp.roomAfter(len(text)), taken)
	}
	i, _ := slices.BinarySearch(sp.usual, string(text))
	for ; i < len(sp.usual) && strings.HasPrefix(sp.usual[i], string(text)); i++ {
		if d := Parse(sp.usual[i]); !isTaken(taken, d, d.negative) {
			return true
		}
	}
	return sp.starts(n, sp.roomAfter(len(text)), taken)
}

const anyRoom = math.MaxInt32

func (sp *Spelling) roomAfter(length int) int {
	if sp.style.Length == 0 {
		return anyRoom
	}
	return sp.style.Length - length
}

// starts reports whether at most room more characters can make n a member.
func (sp *Spelling) starts(n numeral, room int, taken Taken) bool {
	switch {
	case n.negative && sp.style.Unsigned, n.last > Whole && sp.style.Plain:
		return false
	case len(n.whole) > sp.run || len(n.fraction) > sp.run || len(n.exponent) > exponentCap:
		return false
	case room == anyRoom && n.last <= Whole && n.last != Zero && sp.endless[side(n.negative)] && len(n.whole)+sp.stride < sp.run/2,
		room == anyRoom && sp.set == All && taken == nil:
		return true
	case n.last >= E:
		return sp.hasExponent(n, room, taken)
	case !sp.rescue:
		return taken != nil && sp.hasFreeCorner(n, room, taken) || sp.hasDigits(n, room, 0, taken, true)
	}
	for _, span := range sp.set.sides[side(n.negative)] {
		for power := span.lo.exp - sp.style.Length; power <= min(span.hi.exp, sp.run)+sp.style.Length; power++ {
			if sp.hasDigits(n, room-len("e")-len(strconv.Itoa(power)), power, taken, true) {
				return true
			}
		}
	}
	return false
}

// hasFreeCorner tries a few members far apart, which spares walking past all that are taken.
func (sp *Spelling) hasFreeCorner(n numeral, room int, taken Taken) bool {
	if n.last > Whole || n.last == Zero {
		return false
	}
	if sp.hasDigits(n, room, 0, taken, false) {
		return true
	}
	var buffer [32]byte
	n.whole, n.last = append(append(buffer[:0], n.whole...), 0), Whole
	for _, n.whole[len(n.whole)-1] = range [...]byte{'9', '5', '2'} {
		if sp.hasDigits(n, room-1, 0, taken, false) {
			return true
		}
	}
	return false
}

// hasDigits reports whether n, with at most room more characters and then
// multiplied by 10^power, can be a member. Unless it is thorough, it tries only the
// first and the last member of each length.
func (sp *Spelling) hasDigits(n numeral, room, power int, taken Taken, thorough bool) bool {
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
		if ok && !thorough && n.leads(d, length) && isTaken(taken, d, n.negative) {
			if sp.lastIsFree(n, length, -places, taken) {
				return true
			}
			length++
			continue
		}
		for ok && n.leads(d.shift(-power), length) && isTaken(taken, d, n.negative) {
			d, ok = sp.set.first(side(n.negative), bound{d, true}, power-places, nil)
		}
		if !ok {
			return false
		}
		if d = d.shift(-power); n.leads(d, length) {
			return true
		}
		length = max(length+1, d.exp)
	}
	return false
}

// lastIsFree reports whether a member near the end of those that have length digits before
// their point, and start with n, is not taken.
func (sp *Spelling) lastIsFree(n numeral, length, grid int, taken Taken) bool {
	var buffer, digits, scratch [64]byte
	top := numeral{whole: append(buffer[:0], n.whole...)}
	for len(top.whole) < length {
		top.whole = append(top.whole, '9')
	}
	near, spans := top.mantissa(digits[:]), sp.set.sides[side(n.negative)]
	if later := from(spans, near); len(later) < len(spans) && (len(later) == 0 || later[0].lo.above(near)) {
		near = spans[len(spans)-len(later)-1].hi.Decimal
	}
	d, ok := sp.set.first(side(n.negative), bound{Decimal: near}, grid, scratch[:])
	return ok && n.leads(d, length) && !isTaken(taken, d, n.negative)
}

// leads reports whether d has length digits before its point, and starts with
// the digits of n.
func (n numeral) leads(d Decimal, length int) bool {
	if max(d.exp, 1) != length {
		return false
	}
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
