package lark

import (
	"math"
	"math/bits"
	"strconv"
	"strings"

	"github.com/flangeway/flangeway/grammar/internal/notation"
)

// This file reads what llguidance's parametric rules do with their parameter of 64 bits.

// An operation gives the value that a rule passes on, from its own.
type operation func(uint64) uint64

// A condition says for which values an alternative counts.
type condition func(uint64) bool

// A field is some bits of the parameter that lie side by side.
type field struct {
	shift int
	mask  uint64
}

func (f field) of(value uint64) uint64 { return value & f.mask >> f.shift }

// needParameter reports a use of the parameter where there is none.
func (p *parser) needParameter(offset int) {
	if p.within == nil || !p.within.parametric {
		p.Failf(offset, "this needs a parameter, which only a rule that is defined as name::_ has")
	}
}

// operation reads what follows the "::" of a reference.
func (p *parser) operation() operation {
	p.Skip()
	start := p.Offset()
	if p.SeesAny(notation.Digits) {
		constant := p.value()
		return func(uint64) uint64 { return constant }
	}
	name := p.name("a number, '_' or an operation")
	p.needParameter(start)
	var f field
	var operand uint64
	switch name {
	case "_":
		return func(v uint64) uint64 { return v }
	case "incr", "decr": // Both stop at the end of their field's range.
		p.arguments(func() { f = p.field() })
		return func(v uint64) uint64 {
			switch {
			case name == "incr" && v&f.mask != f.mask:
				return v + 1<<f.shift
			case name == "decr" && v&f.mask != 0:
				return v - 1<<f.shift
			}
			return v
		}
	case "set_bit":
		p.arguments(func() { operand = p.bit().mask })
	case "bit_or":
		p.arguments(func() { operand = p.value() })
	case "clear_bit":
		p.arguments(func() { operand = ^p.bit().mask })
		return func(v uint64) uint64 { return v & operand }
	case "bit_and":
		p.arguments(func() { operand = p.value() })
		return func(v uint64) uint64 { return v & operand }
	default:
		p.Failf(start, "found %q, expected a number, '_', bit_and, bit_or, clear_bit, decr, incr or set_bit", name)
	}
	return func(v uint64) uint64 { return v | operand }
}

var comparisons = map[string]func(a, b uint64) bool{
	"eq": func(a, b uint64) bool { return a == b },
	"ne": func(a, b uint64) bool { return a != b },
	"lt": func(a, b uint64) bool { return a < b },
	"le": func(a, b uint64) bool { return a <= b },
	"gt": func(a, b uint64) bool { return a > b },
	"ge": func(a, b uint64) bool { return a >= b },
}

// condition reads what follows %if.
func (p *parser) condition() condition {
	p.Skip()
	start := p.Offset()
	name := p.name("a condition")
	var f field
	var a, b condition
	switch name {
	case "true":
		return func(uint64) bool { return true }
	case "bit_set", "bit_clear":
		p.arguments(func() { f = p.bit() })
		return func(v uint64) bool { return (v&f.mask != 0) == (name == "bit_set") }
	case "is_ones":
		p.arguments(func() { f = p.field() })
		return func(v uint64) bool { return v&f.mask == f.mask }
	case "is_zeros":
		p.arguments(func() { f = p.field() })
		return func(v uint64) bool { return v&f.mask == 0 }
	case "not":
		p.arguments(func() { a = p.condition() })
		return func(v uint64) bool { return !a(v) }
	case "and":
		p.arguments(func() { a = p.condition() }, func() { b = p.condition() })
		return func(v uint64) bool { return a(v) && b(v) }
	case "or":
		p.arguments(func() { a = p.condition() }, func() { b = p.condition() })
		return func(v uint64) bool { return a(v) || b(v) }
	}
	comparison, countsBits := strings.CutPrefix(name, "bit_count_")
	compare := comparisons[comparison]
	if compare == nil {
		p.Failf(start, "found %q, expected a condition such as bit_set, is_ones, lt, bit_count_ge or and", name)
	}
	var operand uint64
	p.arguments(func() { f = p.field() }, func() { operand = p.value() })
	if countsBits {
		return func(v uint64) bool { return compare(uint64(bits.OnesCount64(f.of(v))), operand) }
	}
	return func(v uint64) bool { return compare(f.of(v), operand) }
}

// arguments reads parentheses, and within them one argument with each function.
func (p *parser) arguments(each ...func()) {
	if p.Skip(); !p.Sees("(") {
		p.Expected("'('")
		return
	}
	p.group(")", func() {
		for i, read := range each {
			if i > 0 {
				p.Need(",")
			}
			p.Skip()
			read()
			p.Skip()
		}
	})
}

// field reads _ for all bits, or [from:to] without the last.
func (p *parser) field() field {
	start := p.Offset()
	if p.Take("_") {
		return field{0, math.MaxUint64}
	}
	if !p.Take("[") {
		p.Expected("'_' or bits such as [0:3]")
	}
	p.Skip()
	from := p.Number()
	p.Skip()
	p.Need(":")
	p.Skip()
	to := p.Number()
	p.Skip()
	p.Need("]")
	return p.bitsFrom(start, from, to)
}

func (p *parser) bit() field {
	start := p.Offset()
	n := p.Number()
	return p.bitsFrom(start, n, n+1)
}

func (p *parser) bitsFrom(offset, from, to int) field {
	if from >= to || to > 64 {
		p.Failf(offset, "found %s, expected some of the bits from 0 to 63", p.Since(offset))
		return field{}
	}
	return field{from, math.MaxUint64 >> (64 - (to - from)) << from}
}

// value reads a number in decimal, or in hexadecimal after 0x.
func (p *parser) value() uint64 {
	start := p.Offset()
	base, digits := 10, notation.Digits
	if p.Take("0x") {
		base, digits = 16, digits+"abcdefABCDEF"
	}
	value, err := strconv.ParseUint(p.While(digits), base, 64)
	if err != nil {
		p.Failf(start, "expected a number of at most 64 bits")
	}
	return value
}
