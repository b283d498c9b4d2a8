package decimal

// A Part is what the last character of a number was. It is the state of the
// automaton for JSON's number syntax.
type Part uint8

// The parts of a number. The zero value is before its first character.
const (
	Nothing Part = iota
	Minus
	Zero // a leading one, which no digit may follow
	Whole
	Point
	Fraction
	E
	ESign
	Exponent
)

// Step returns the part that b would be, or false if b cannot follow p.
func (p Part) Step(b byte) (Part, bool) {
	switch digit := b-'0' <= 9; {
	case b == '0' && p <= Minus:
		return Zero, true
	case digit && (p <= Minus || p == Whole):
		return Whole, true
	case digit && (p == Point || p == Fraction):
		return Fraction, true
	case digit && p >= E:
		return Exponent, true
	case b == '-' && p == Nothing:
		return Minus, true
	case (b == '-' || b == '+') && p == E:
		return ESign, true
	case b == '.' && (p == Zero || p == Whole):
		return Point, true
	case (b == 'e' || b == 'E') && (p == Zero || p == Whole || p == Fraction):
		return E, true
	}
	return p, false
}

// IsDigit reports whether a number may end after p.
func (p Part) IsDigit() bool { return p == Zero || p == Whole || p == Fraction || p == Exponent }

// A numeral is the start of a number, cut into its runs of digits.
type numeral struct {
	whole, fraction, exponent []byte
	last                      Part
	negative, negativeExp     bool
	hasPoint                  bool
}

// split cuts up a text that [Part.Step] would take.
func split(text []byte) (n numeral) {
	run := func() []byte {
		i := 0
		for i < len(text) && text[i]-'0' <= 9 {
			i++
		}
		digits := text[:i]
		text = text[i:]
		return digits
	}
	if len(text) > 0 && text[0] == '-' {
		n.negative, n.last, text = true, Minus, text[1:]
	}
	if n.whole = run(); len(n.whole) > 0 {
		if n.last = Whole; n.whole[0] == '0' {
			n.last = Zero
		}
	}
	if len(text) > 0 && text[0] == '.' {
		n.hasPoint, n.last, text = true, Point, text[1:]
		if n.fraction = run(); len(n.fraction) > 0 {
			n.last = Fraction
		}
	}
	if len(text) > 0 {
		if n.last, text = E, text[1:]; len(text) > 0 && text[0]-'0' > 9 {
			n.negativeExp, n.last, text = text[0] == '-', ESign, text[1:]
		}
		if n.exponent = text; len(text) > 0 {
			n.last = Exponent
		}
	}
	return n
}

// mantissa returns the magnitude without the exponent. Its digits may be in room.
func (n numeral) mantissa(room []byte) Decimal {
	digits := n.whole
	if len(n.fraction) > 0 {
		digits = append(append(room[:0], n.whole...), n.fraction...)
	}
	return trimmed(digits, len(n.whole))
}

// power returns the magnitude of the exponent.
func (n numeral) power() int {
	power := int64(0)
	for _, b := range n.exponent {
		power = min(power*10+int64(b-'0'), maxExp)
	}
	return int(power)
}

func (n numeral) value(room []byte) Decimal {
	d := n.mantissa(room)
	if d.negative = n.negative && !d.isZero(); n.negativeExp {
		return d.shift(-n.power())
	}
	return d.shift(n.power())
}

// AppendKey appends [Decimal.AppendKey] of a complete number.
func AppendKey(key, text []byte) []byte {
	var room [64]byte
	return split(text).value(room[:]).AppendKey(key)
}
