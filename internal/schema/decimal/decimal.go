// Package decimal does the arithmetic of numeric bounds exactly: on sets of
// numbers, and on the question whether the start of a number can still end in one.
package decimal

import (
	"bytes"
	"cmp"
	"fmt"
	"math/big"
	"strconv"
	"strings"
)

// A Decimal is the number ±0.digits × 10^exp. The zero value is 0.
type Decimal struct {
	digits   []byte // with no zero at either end, and never changed
	exp      int
	negative bool
}

// maxExp is beyond any exponent that is worked with, and far from overflow.
const maxExp = 1 << 28

// infinity is above every number.
var infinity = Decimal{digits: []byte("1"), exp: 4 * maxExp}

// One is the number 1.
var One = Parse("1")

// Parse reads a valid JSON number. An absurd exponent is cut to one that is
// still absurd, which [Decimal.Width] shows.
func Parse(text string) Decimal { return split([]byte(text)).value(nil) }

// FromFloat returns the shortest decimal that reads back as x, which is finite.
func FromFloat(x float64) Decimal { return Parse(strconv.FormatFloat(x, 'e', -1, 64)) }

// trimmed makes a magnitude of digits whose point stands after the first exp.
func trimmed(digits []byte, exp int) Decimal {
	for len(digits) > 0 && digits[0] == '0' {
		digits, exp = digits[1:], exp-1
	}
	for len(digits) > 0 && digits[len(digits)-1] == '0' {
		digits = digits[:len(digits)-1]
	}
	if len(digits) == 0 {
		return Decimal{}
	}
	return Decimal{digits: digits, exp: exp}
}

// Sign returns -1, 0 or 1.
func (d Decimal) Sign() int {
	switch {
	case d.isZero():
		return 0
	case d.negative:
		return -1
	}
	return 1
}

func (d Decimal) isZero() bool { return len(d.digits) == 0 }

// last returns the power of ten of the last digit.
func (d Decimal) last() int { return d.exp - len(d.digits) }

// IsInteger reports whether d has no fraction.
func (d Decimal) IsInteger() bool { return d.last() >= 0 }

// Width returns how many digits d has before or after its point, whichever is more.
func (d Decimal) Width() int { return max(d.exp, -d.last()) }

// Clamp returns an integer that is not negative as an int of at most limit.
func (d Decimal) Clamp(limit int) int {
	if d.exp > 18 {
		return limit
	}
	n := int64(0)
	for i := range d.exp {
		if n *= 10; i < len(d.digits) {
			n += int64(d.digits[i] - '0')
		}
	}
	return int(min(n, int64(limit)))
}

func (d Decimal) abs() Decimal {
	d.negative = false
	return d
}

// shift multiplies by 10^n.
func (d Decimal) shift(n int) Decimal {
	if !d.isZero() {
		d.exp += n
	}
	return d
}

// compare orders magnitudes.
func compare(a, b Decimal) int {
	switch {
	case a.isZero() || b.isZero():
		return cmp.Compare(len(a.digits), len(b.digits))
	case a.exp != b.exp:
		return cmp.Compare(a.exp, b.exp)
	}
	return bytes.Compare(a.digits, b.digits)
}

// AppendKey appends a spelling that two decimals share only if they are equal.
func (d Decimal) AppendKey(key []byte) []byte {
	if d.Sign() < 0 {
		key = append(key, '-')
	}
	return strconv.AppendInt(append(append(key, d.digits...), 'e'), int64(d.exp), 10)
}

// String spells d as Python does a float, but with no ".0" on an integer.
func (d Decimal) String() string {
	text := string(d.digits)
	switch {
	case d.isZero():
		return "0"
	case d.exp < -3 || d.exp > 16:
		text = fmt.Sprintf("%se%+03d", strings.TrimSuffix(text[:1]+"."+text[1:], "."), d.exp-1)
	case d.exp <= 0:
		text = "0." + strings.Repeat("0", -d.exp) + text
	case d.IsInteger():
		text += strings.Repeat("0", d.last())
	default:
		text = text[:d.exp] + "." + text[d.exp:]
	}
	if d.negative {
		return "-" + text
	}
	return text
}

// ceiling returns the least multiple of 10^grid that is at least the magnitude d,
// or above it if strict. It builds new digits in room.
func ceiling(d Decimal, grid int, strict bool, room []byte) Decimal {
	if !strict && (d.isZero() || d.last() >= grid) {
		return d
	}
	keep := d.exp - grid
	if d.isZero() || keep <= 0 {
		return One.shift(grid)
	}
	digits := append(append(room[:0], '0'), d.digits[:min(keep, len(d.digits))]...)
	for len(digits) <= keep {
		digits = append(digits, '0')
	}
	i := keep
	for ; digits[i] == '9'; i-- {
		digits[i] = '0'
	}
	digits[i]++
	return trimmed(digits, d.exp+1)
}

// units returns the magnitude of d in units of 10^grid, of which it is a multiple.
func (d Decimal) units(grid int) *big.Int {
	n := new(big.Int)
	if !d.isZero() {
		n.SetString(string(d.digits), 10)
		n.Mul(n, new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(d.last()-grid)), nil))
	}
	return n
}

func fromUnits(n *big.Int, grid int) Decimal {
	digits := n.Append(nil, 10)
	return trimmed(digits, len(digits)+grid)
}

func lcm(a, b Decimal) Decimal {
	grid := min(a.last(), b.last())
	x, y := a.units(grid), b.units(grid)
	return fromUnits(x.Mul(x, y.Div(y, new(big.Int).GCD(nil, nil, x, y))), grid)
}

func (d Decimal) isPowerOfTen() bool { return len(d.digits) == 1 && d.digits[0] == '1' }

// leastShift returns the least n for which d × 10^n is a multiple of step, or
// maxExp if there is none. Neither number is zero.
func leastShift(d, step Decimal) int {
	n := step.last() - d.last()
	if step.isPowerOfTen() {
		return n
	}
	// Shifts bring only twos and fives, of which step has fewer than four to a digit.
	rest, divisor, ten := d.units(d.last()), step.units(step.last()), big.NewInt(10)
	for i := range 4*len(step.digits) + 1 {
		if rest.Mod(rest, divisor).Sign() == 0 {
			return n + i
		}
		rest.Mul(rest, ten)
	}
	return maxExp
}

func isMultiple(d, step Decimal) bool { return d.isZero() || leastShift(d, step) <= 0 }
