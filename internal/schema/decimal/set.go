package decimal

import (
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/flangeway/flangeway/internal/machine"
)

// A Set is a set of numbers: those within some spans that are multiples of one
// step and of none of some others. It is immutable.
type Set struct {
	// A spelling gives the sign first and then a magnitude, so the sides are kept
	// apart, each as sorted spans of magnitudes. Zero is on both or on neither.
	sides    [2][]span
	step     Decimal // zero for none
	notSteps []Decimal
}

type span struct{ lo, hi bound }

type bound struct {
	Decimal
	open bool
}

var everything = []span{{hi: bound{infinity, true}}}

// All is the set of all numbers.
var All = &Set{sides: [2][]span{everything, everything}}

func side(negative bool) int {
	if negative {
		return 1
	}
	return 0
}

// AtLeast returns the numbers from d up, without d if open.
func AtLeast(d Decimal, open bool) *Set {
	b := bound{d.abs(), open}
	s := &Set{sides: [2][]span{{{b, everything[0].hi}}, nil}}
	if d.Sign() < 0 || d.isZero() && !open {
		s.sides = [2][]span{everything, {{hi: b}}}
	}
	return s
}

// AtMost returns the numbers from d down, without d if open.
func AtMost(d Decimal, open bool) *Set {
	d.negative = !d.negative
	s := AtLeast(d, open)
	s.sides[0], s.sides[1] = s.sides[1], s.sides[0]
	return s
}

// MultiplesOf returns the multiples of step, which is above zero.
func MultiplesOf(step Decimal) *Set { return &Set{sides: All.sides, step: step} }

// Of returns the set of exactly these numbers.
func Of(values []Decimal) *Set {
	s := new(Set)
	for _, d := range values {
		for i := range s.sides {
			if d.isZero() || i == side(d.negative) {
				s.sides[i] = append(s.sides[i], span{bound{Decimal: d.abs()}, bound{Decimal: d.abs()}})
			}
		}
	}
	for i, spans := range s.sides {
		order := func(a, b span) int { return compare(a.lo.Decimal, b.lo.Decimal) }
		slices.SortFunc(spans, order)
		s.sides[i] = slices.CompactFunc(spans, func(a, b span) bool { return order(a, b) == 0 })
	}
	return s
}

// below reports whether everything up to the upper bound b is below d.
func (b bound) below(d Decimal) bool {
	c := compare(b.Decimal, d)
	return c < 0 || c == 0 && b.open
}

// above reports whether everything from the lower bound b on is above d.
func (b bound) above(d Decimal) bool {
	c := compare(b.Decimal, d)
	return c > 0 || c == 0 && b.open
}

func (s span) isEmpty() bool { return s.hi.below(s.lo.Decimal) || s.lo.above(s.hi.Decimal) }

func (s span) isPoint() bool { return compare(s.lo.Decimal, s.hi.Decimal) == 0 }

// from returns the spans that reach up to d or beyond.
func from(spans []span, d Decimal) []span {
	lo, hi := 0, len(spans)
	for lo < hi {
		if mid := (lo + hi) / 2; spans[mid].hi.below(d) {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	return spans[lo:]
}

// Intersect returns the numbers that are in both sets.
func (s *Set) Intersect(t *Set) *Set {
	if s == All {
		return t
	} else if t == All {
		return s
	}
	both := &Set{step: s.step, notSteps: slices.Concat(s.notSteps, t.notSteps)}
	if s.step.isZero() {
		both.step = t.step
	} else if !t.step.isZero() {
		both.step = lcm(s.step, t.step)
	}
	for i := range both.sides {
		for a, b := s.sides[i], t.sides[i]; len(a) > 0 && len(b) > 0; {
			common := a[0]
			if b[0].lo.above(common.lo.Decimal) {
				common.lo = b[0].lo
			}
			if b[0].hi.below(common.hi.Decimal) {
				common.hi, b = b[0].hi, b[1:]
			} else {
				a = a[1:]
			}
			if !common.isEmpty() {
				both.sides[i] = append(both.sides[i], common)
			}
		}
	}
	return both
}

// Complement returns sets that together hold every number that is not in s.
func (s *Set) Complement() []*Set {
	gaps := new(Set)
	for i, spans := range s.sides {
		var lo bound
		for _, sp := range append(slices.Clip(spans), span{lo: bound{Decimal: infinity}}) {
			if gap := (span{lo, bound{sp.lo.Decimal, !sp.lo.open}}); !gap.isEmpty() {
				gaps.sides[i] = append(gaps.sides[i], gap)
			}
			lo = bound{sp.hi.Decimal, !sp.hi.open}
		}
	}
	sets := []*Set{gaps}
	if !s.step.isZero() {
		sets = append(sets, &Set{sides: All.sides, notSteps: []Decimal{s.step}})
	}
	for _, step := range s.notSteps {
		sets = append(sets, MultiplesOf(step))
	}
	return sets
}

// Has reports whether d is in the set.
func (s *Set) Has(d Decimal) bool {
	spans := from(s.sides[side(d.negative)], d)
	return len(spans) > 0 && !spans[0].lo.above(d) && (s.step.isZero() || isMultiple(d, s.step)) && !s.excludes(d)
}

func (s *Set) excludes(d Decimal) bool {
	for _, step := range s.notSteps {
		if isMultiple(d, step) {
			return true
		}
	}
	return false
}

// IsEmpty reports whether the set has no member.
func (s *Set) IsEmpty() bool {
	var room [128]byte
	grid := -s.width() - 2
	for i := range s.sides {
		if _, ok := s.first(i, bound{}, grid, room[:]); ok {
			return false
		}
	}
	return true
}

// width returns the greatest width of the numbers that define the set.
func (s *Set) width() int {
	width := s.step.Width()
	for _, step := range s.notSteps {
		width = max(width, step.Width())
	}
	for _, spans := range s.sides {
		for _, sp := range spans {
			if width = max(width, sp.lo.Width()); sp.hi.exp != infinity.exp {
				width = max(width, sp.hi.Width())
			}
		}
	}
	return width
}

// first returns the least magnitude on one side of the set that is within the
// lower bound lo and is a multiple of 10^grid. Its digits may be in room.
func (s *Set) first(side int, lo bound, grid int, room []byte) (Decimal, bool) {
	if s.step.isPowerOfTen() {
		grid = max(grid, s.step.last())
	}
	for _, sp := range from(s.sides[side], lo.Decimal) {
		if !lo.above(sp.lo.Decimal) {
			lo = sp.lo
		}
		d, ok := ceiling(lo.Decimal, grid, lo.open, room), true
		if !s.isDense() && !sp.hi.below(d) {
			d, ok = s.firstMultiple(d, grid)
		}
		if ok && !sp.hi.below(d) {
			return d, true
		}
	}
	return Decimal{}, false
}

// isDense reports whether rounding to a digit is enough to reach a member.
func (s *Set) isDense() bool { return s.notSteps == nil && (s.step.isZero() || s.step.isPowerOfTen()) }

// firstMultiple rounds d, a multiple of 10^grid, up to one that the steps allow.
func (s *Set) firstMultiple(d Decimal, grid int) (Decimal, bool) {
	step := s.step
	if step.isZero() {
		step = One.shift(grid)
	} else if step.last() < grid {
		step = lcm(step, One.shift(grid))
	}
	if s.excludes(step) {
		return Decimal{}, false
	}
	if d.isZero() && s.notSteps == nil {
		return d, true
	}
	grid = step.last()
	if !d.isZero() {
		grid = min(grid, d.last())
	}
	n, stride := d.units(grid), step.units(grid)
	n.Add(n, new(big.Int).Mod(new(big.Int).Neg(n), stride))
	// Each excluded step takes at most every second multiple, so this soon ends.
	for s.excludes(fromUnits(n, grid)) {
		n.Add(n, stride)
	}
	return fromUnits(n, grid), true
}

func (s *Set) appendKey(key []byte) []byte {
	for _, spans := range s.sides {
		key = append(key, '|')
		for _, sp := range spans {
			for _, b := range [2]bound{sp.lo, sp.hi} {
				key = strconv.AppendBool(b.AppendKey(key), b.open)
			}
		}
	}
	key = s.step.AppendKey(append(key, '*'))
	for _, step := range s.notSteps {
		key = step.AppendKey(append(key, '!'))
	}
	return key
}

// Points returns the set's members if each of its spans is a single number.
func (s *Set) Points() (values []Decimal, ok bool) {
	for i, spans := range s.sides {
		for _, sp := range spans {
			d := sp.lo.Decimal
			if !sp.isPoint() {
				return nil, false
			}
			if d.negative = i == 1; s.Has(d) && !(d.negative && d.isZero()) {
				values = append(values, d)
			}
		}
	}
	return values, true
}

// String describes the set for an error message.
func (s *Set) String() string {
	if values, ok := s.Points(); ok {
		return listOf(values)
	}
	text := "a number"
	if compare(s.step, One) == 0 {
		text = "an integer"
	} else if !s.step.isZero() {
		text = "a multiple of " + s.step.String()
	}
	var limits []string
	if b := s.extreme(1); b.exp != infinity.exp {
		limits = append(limits, map[bool]string{false: "at least ", true: "above "}[b.open]+b.String())
	}
	if b := s.extreme(0); b.exp != infinity.exp {
		limits = append(limits, map[bool]string{false: "at most ", true: "below "}[b.open]+b.String())
	}
	for _, step := range s.notSteps {
		limits = append(limits, "no multiple of "+step.String())
	}
	if limits != nil {
		text += " that is " + strings.Join(limits, " and ")
	}
	return text
}

func listOf(values []Decimal) string {
	names := make([]string, len(values))
	for i, d := range values {
		names[i] = d.String()
	}
	return machine.OneOf(names)
}

// extreme returns the bound that lies furthest towards a side.
func (s *Set) extreme(side int) (b bound) {
	if spans := s.sides[side]; len(spans) > 0 {
		b = spans[len(spans)-1].hi
		b.negative = side == 1
	} else {
		b = s.sides[1-side][0].lo
		b.negative = side == 0
	}
	return b
}

// Bound returns the least or the greatest number that a member can come near, and whether it is left out.
// There is none if ok is false. The set is not empty.
func (s *Set) Bound(least bool) (d Decimal, open, ok bool) {
	b := s.extreme(side(least))
	return b.Decimal, b.open, b.exp != infinity.exp
}

// Step returns what all members are a multiple of, or zero.
func (s *Set) Step() Decimal { return s.step }

// Cost estimates the steps that one operation on the whole set takes.
func (s *Set) Cost() int {
	cost := len(s.sides[0]) + len(s.sides[1])
	if !s.isDense() {
		cost += (1 + len(s.notSteps)) * (16 + s.width()/2)
	}
	return cost
}
